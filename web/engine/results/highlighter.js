/** @file Finds a query's words and phrases in text, knowing only their hashes. */

import { SHORTEST_COMPOUND, hasPart, isPartTerm } from "../analysis/compounds.js";
import { BETWEEN_TOKENS, readToken } from "../analysis/raw_tokens.js";
import { UNMARKED_TERMS } from "../analysis/stop_words.js";
import { codePointCount, narrowed } from "../analysis/terms.js";
import { about } from "../index/cards.js";

/** @import { HashedTerm } from "../analysis/raw_tokens.js" */
/** @import { Card } from "../index/cards.js" */
/** @import { Phrase } from "../search/phrases.js" */
/** @import { QueryTerm } from "../search/term_reader.js" */

/** @typedef {{ start: number, end: number, word: number }} Span In code points. */

const NAME = /(?:[A-Z]{2,}|(?<=[A-Za-zé] )[A-Z])$/y; // As in `UN` and `vitamin D`.

/** Marks what one query looks for. */
export class Highlighter {
  #phrases;
  #exact;
  #unmarked;
  /** @type {Map<number, number[]>} For each wanted term, the words that it matches by itself. */
  #alone;

  /**
   * @param {QueryTerm[]} words
   * @param {Phrase[]} phrases
   */
  constructor(words, phrases) {
    this.#phrases = phrases;
    this.#exact = new Map(words.map(({ term }, index) => [term, index]));
    this.#alone = new Map(phrases.flat().map((term) => [term, []]));
    const isStopWord = words.map(
      ({ term, quoted }) => UNMARKED_TERMS.has(term) && !quoted && !this.#alone.has(term),
    );
    const saysMore = words.some(({ stats }, index) => stats.documents && !isStopWord[index]);
    this.#unmarked = saysMore ? isStopWord : [];
    for (const [index, { alone, stats }] of words.entries()) {
      for (const term of alone ? stats.terms : []) {
        this.#alone.set(term, [...(this.#alone.get(term) ?? []), index]);
      }
    }
  }

  /**
   * Returns every match in order. A phrase's words count only where all of it stands.
   * @param {string} text
   * @returns {Span[]}
   */
  spans(text) {
    const found = find(text, this.#alone);
    const spans = found.flatMap(({ term, start, end }) =>
      (this.#alone.get(term) ?? []).map((word) => ({ start, end, word })),
    );
    for (const { term, start, end } of occurrences(found, this.#phrases).flat()) {
      spans.push({ start, end, word: Number(this.#exact.get(term)) });
    }
    spans.sort(compare);
    return spans.filter((span, index) => !index || compare(spans[index - 1], span));
  }

  /**
   * Leaves out stop words, unless they are names, were quoted or are all that was found.
   * @param {string} text
   * @param {Span[]} spans
   */
  withoutStopWords(text, spans) {
    const narrow = narrowed(text);
    return spans.filter(({ start, end, word }) => {
      NAME.lastIndex = start;
      return !this.#unmarked[word] || NAME.test(narrow.slice(0, end));
    });
  }
}

/**
 * Says whether any of the phrases starts in the passage.
 * @param {Card} card
 * @param {Phrase[]} phrases
 */
export function holds({ text, tail }, phrases) {
  return startsIn(text, tail, phrases);
}

/**
 * Says whether any of the phrases stands in the title, or in what describes the document.
 * @param {Card} card
 * @param {Phrase[]} phrases
 */
export function describes(card, phrases) {
  return [card.title, ...about(card)].some((text) => startsIn(text, "", phrases));
}

/**
 * @param {string} text
 * @param {string} tail
 * @param {Phrase[]} phrases
 */
function startsIn(text, tail, phrases) {
  const found = occurrences(find(`${text} ${tail}`, new Set(phrases.flat())), phrases);
  return found.some(([first]) => first.start < codePointCount(text));
}

/**
 * Returns the wanted terms of the text, in order.
 * @param {string} text
 * @param {Set<number> | Map<number, unknown>} wanted
 * @returns {HashedTerm[]}
 */
export function find(text, wanted) {
  const found = [];
  const parts = [...wanted.keys()].filter(isPartTerm);
  let words = 0;
  let offset = 0;
  for (const written of text.split(BETWEEN_TOKENS)) {
    const chunk = readToken(written);
    for (const { term, position, width, start, end } of chunk.terms) {
      const mayHaveParts = parts.length && end - start >= SHORTEST_COMPOUND;
      if (!(mayHaveParts || wanted.has(term))) continue;
      const place = { position: words + position, start: offset + start, end: offset + end };
      if (wanted.has(term)) found.push({ term, width, ...place });
      for (const part of mayHaveParts ? parts : []) {
        const word = [...written].slice(start, end).join("");
        if (hasPart(word, part)) found.push({ term: part, width, ...place });
      }
    }
    words += chunk.words;
    offset += chunk.length + 1;
  }
  return found;
}

/**
 * Returns the terms of each place where one of the phrases stands.
 * @param {HashedTerm[]} found
 * @param {Phrase[]} phrases
 */
export function occurrences(found, phrases) {
  /** @type {HashedTerm[][]} */
  const byPosition = [];
  for (const term of found) (byPosition[term.position] ??= []).push(term);
  const whole = [];
  for (const phrase of phrases) {
    for (let { position } of found.filter(({ term }) => term === phrase[0])) {
      const terms = [];
      for (const wanted of phrase) {
        const next = byPosition[position]?.findLast(({ term }) => term === wanted);
        if (!next) break;
        terms.push(next);
        position += next.width;
      }
      if (terms.length === phrase.length) whole.push(terms);
    }
  }
  return whole;
}

/**
 * @param {Span} a
 * @param {Span} b
 */
function compare(a, b) {
  return a.start - b.start || a.end - b.end || a.word - b.word;
}
