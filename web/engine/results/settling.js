/**
 * @file Settles a tree of conditions against the text of cards, and finds where it holds.
 *
 * What it says depends only on the cards that it is given. It keeps what each text showed.
 */

import { coveredLabels, labelTerm } from "../analysis/labels.js";
import { readToken } from "../analysis/raw_tokens.js";
import { codePointCount, narrowed, termHash } from "../analysis/terms.js";
import { cardSections } from "../index/card_sections.js";
import { about } from "../index/cards.js";
import { COUNT } from "../index/postings.js";
import { locate, lowerBound } from "../runtime/numbers.js";
import { Level } from "../search/connectors.js";
import { chains } from "../search/proximity.js";
import { RUNS_ON, listed } from "../search/windows.js";
import { find, occurrences } from "./highlighter.js";

/** @import { HashedTerm } from "../analysis/raw_tokens.js" */
/** @import { Card } from "../index/cards.js" */
/** @import { Condition, Conditions, TextCheck } from "../search/connectors.js" */
/** @import { Place } from "../search/proximity.js" */
/** @import { TermReader } from "../search/term_reader.js" */

/** @typedef {Map<number, Card>} Cards */
/** @typedef {{ passage: number, offset: ?number }} Spot Where a match starts, or a title's. */
/**
 * @typedef {object} Window A run of passages to read as one text, or else a title.
 * @property {number[]} passages
 * @property {boolean} [isTitle]
 * @property {?Spot} [spot] What it showed, once it has been read.
 */

/** What one card's text shows. Every check shares it, so that many take little more than one. */
class Scan {
  #words = 0;
  #found;
  #breaks;
  #counts;

  /**
   * @param {Card} card
   * @param {Conditions} conditions
   */
  constructor(card, { terms, wantedLabels, excludedLabels }) {
    this.text = card.text;
    this.length = codePointCount(card.text);
    this.#found = find(`${card.text} ${card.tail}`, terms);
    const sections = [wantedLabels, excludedLabels].map((labels) => labelled(card, labels));
    /** A wanted section does. */
    this.goesOn = sections[0].some(({ end }) => end === null);
    this.#breaks = Int32Array.from(narrowed(card.text).matchAll(/\n/g), ({ index }) => index);
    this.#counts = new Uint8Array(this.#breaks.length + 1).fill(Number(!wantedLabels.length));
    for (const [isExcluded, own] of sections.entries()) {
      for (const { first, end } of own) {
        this.#counts.fill(1 - isExcluded, Math.max(0, first), end ?? undefined);
      }
    }
  }

  get words() {
    return (this.#words ||= this.text.split(/[ \n]/).reduce((n, e) => n + readToken(e).words, 0));
  }

  /**
   * Returns each operand's occurrences that start in the text, in the sections that count.
   * @param {TextCheck} check
   */
  places(check) {
    return placesOf(check, this.#found).map((own) =>
      own.filter(({ start }) => start < this.length && this.#counts[lowerBound(this.#breaks, start)]),
    );
  }
}

/** Reads cards for the conditions of one request. */
export class Settler {
  /** @type {Map<TextCheck, Map<number, Window[]>>} By document. */
  #windows = new Map();
  /** @type {Map<number, Scan>} By passage. */
  #scans = new Map();
  /** @type {?Int32Array} */
  #runningOn = null;
  #termReader;
  #conditions;

  /**
   * @param {TermReader} termReader
   * @param {Conditions} conditions
   */
  constructor(termReader, conditions) {
    this.#termReader = termReader;
    this.#conditions = conditions;
  }

  /**
   * Says whether a document satisfies a condition. In doubt, it returns the passages to read.
   * @param {Condition} condition
   * @param {number} document
   * @param {Cards} cards
   * @returns {boolean | number[]}
   */
  verdict({ levels, parts, needsAll = true, check, negated = false }, document, cards) {
    if (levels[document] !== Level.IN_DOUBT) return levels[document] > Level.IN_DOUBT;
    if (check) {
      for (const window of this.#allWindows(check, document)) {
        const isRead = window.passages.every((each) => cards.has(each));
        if (isRead && this.#spot(check, window, cards)) return !negated;
      }
      const open = this.#openWindows(check, document, cards).flatMap(({ passages }) => passages);
      const lacking = [...new Set(open)].filter((each) => !cards.has(each));
      return lacking.length ? lacking : negated;
    }
    for (const part of parts) {
      const verdict = this.verdict(part, document, cards);
      if (verdict !== needsAll) return verdict;
    }
    return needsAll;
  }

  /**
   * Returns the likeliest spot where a satisfied condition holds, or a passage to read first.
   * @param {Condition} condition
   * @param {number} document
   * @param {Cards} cards
   * @returns {Spot | number | null}
   */
  toShow({ levels, parts, needsAll, check, negated }, document, cards) {
    if (negated || levels[document] === Level.HAS_WORDS) return null;
    if (check) {
      for (const window of this.#openWindows(check, document, cards)) {
        const found = window.passages.find((e) => !cards.has(e)) ?? this.#spot(check, window, cards);
        if (found) return found;
      }
    }
    let inTitle = null;
    for (const part of parts) {
      const verdict = needsAll || this.verdict(part, document, cards);
      if (Array.isArray(verdict)) return verdict[0];
      const found = verdict ? this.toShow(part, document, cards) : null;
      if (typeof found === "number" || (found && found.offset !== null)) return found;
      inTitle = found ?? inTitle;
      if (verdict && !needsAll) break;
    }
    return inTitle;
  }

  /**
   * @param {TextCheck} check
   * @param {number} document
   * @returns {Window[]}
   */
  #allWindows(check, document) {
    const known = kept(this.#windows, check, () => new Map());
    return kept(known, document, () => this.#ordered(check, document));
  }

  /**
   * Returns a document's windows, but those that start after every wanted section's end.
   * @param {TextCheck} check
   * @param {number} document
   * @param {Cards} cards
   */
  #openWindows(check, document, cards) {
    const all = this.#allWindows(check, document);
    const { wantedLabels, openings } = this.#conditions;
    if (!wantedLabels.length) return all;
    const [first, end] = this.#termReader.catalogue.bounds(document);
    const inside = new Set();
    for (let passage = first, isInside = false; passage < end; passage++) {
      if (!(isInside ||= locate(openings, passage) >= 0)) continue;
      inside.add(passage);
      const card = cards.get(passage);
      if (card) isInside = this.#scan(passage, card).goesOn;
    }
    return all.filter(({ isTitle, passages }) => isTitle || passages.some((e) => inside.has(e)));
  }

  /**
   * Single passages come first, the likeliest first, by counts that both modes share.
   * A section's come in order, so that the first past its end rules out the rest.
   * @param {TextCheck} check
   * @param {number} document
   * @returns {Window[]}
   */
  #ordered({ operands, firsts, lasts, titled }, document) {
    const [start, stop] = this.#termReader.catalogue.bounds(document);
    const cells = operands.map(({ words }) => words.map((word) => word.cellsOf(document)));
    const found = [];
    for (let at = lowerBound(firsts, start); firsts[at] < stop; at++) {
      const passages = Array.from({ length: lasts[at] - firsts[at] + 1 }, (_, n) => firsts[at] + n);
      let odds = Number(passages.length === 1);
      for (const rows of this.#conditions.wantedLabels.length ? [] : cells) {
        odds *= rows.reduce((sum, row) => sum + (row[firsts[at] - start] & COUNT), 1);
      }
      found.push({ passages, odds });
    }
    found.sort((a, b) => b.odds - a.odds);
    return locate(titled, start) < 0 ? found : [...found, { passages: [start], isTitle: true }];
  }

  /**
   * @param {TextCheck} check
   * @param {Window} window
   * @param {Cards} cards They have all of its passages.
   */
  #spot(check, window, cards) {
    if (window.spot !== undefined) return window.spot;
    const [passage] = window.passages;
    const own = window.passages.flatMap((each) => cards.get(each) ?? []);
    if (window.isTitle) window.spot = this.#inTitle(check, own[0]) ? { passage, offset: null } : null;
    else if (check.operands.length) window.spot = this.#inText(check, passage, own);
    else window.spot = this.#opening(passage, own[0]);
    return window.spot;
  }

  /**
   * @param {number} passage
   * @param {Card} card
   */
  #opening(passage, card) {
    const { wantedLabels, excludedLabels } = this.#conditions;
    const [section] = labelled(card, wantedLabels.length ? wantedLabels : excludedLabels);
    if (!section) return null;
    const above = card.text.split("\n").slice(0, Math.max(0, section.first));
    return { passage, offset: codePointCount(above.join("")) + above.length };
  }

  /**
   * @param {TextCheck} check
   * @param {number} opening The passage of the first card.
   * @param {Card[]} cards
   */
  #inText(check, opening, cards) {
    let [text, words, shift] = ["", 0, 0];
    /** @type {(Place & Spot)[][]} */
    const operands = check.operands.map(() => []);
    for (const [step, card] of cards.entries()) {
      const passage = opening + step;
      const scan = this.#scan(passage, card);
      for (const [at, own] of scan.places(check).entries()) {
        for (const { first, last, start, end } of own) {
          const place = { first: first + words, last: last + words, start: start + shift };
          operands[at].push({ ...place, end: end + shift, passage, offset: start });
        }
      }
      text += card.text;
      if (step === cards.length - 1) break;
      words += scan.words;
      shift += scan.length + 1;
      text += this.#runsOn(check, passage) ? " " : "\n";
    }
    const found = chains(text, operands, check.distances).flat();
    return found.sort((a, b) => a.start - b.start).at(0) ?? null;
  }

  /**
   * @param {TextCheck} check
   * @param {number} passage
   */
  #runsOn({ distances }, passage) {
    if (distances.every((each) => typeof each === "number")) return false;
    return locate((this.#runningOn ??= listed(this.#termReader, termHash(RUNS_ON))), passage) >= 0;
  }

  /**
   * @param {TextCheck} check
   * @param {Card} card
   */
  #inTitle(check, card) {
    return (check.described ? [card.title, ...about(card)] : [card.title]).some((text) => {
      const places = placesOf(check, find(text, this.#conditions.terms));
      return chains(text, places, check.distances)[0].length;
    });
  }

  /**
   * @param {number} passage
   * @param {Card} card
   */
  #scan(passage, card) {
    return kept(this.#scans, passage, () => new Scan(card, this.#conditions));
  }
}

/**
 * Returns each operand's occurrences among the terms of a text.
 * @param {TextCheck} check
 * @param {HashedTerm[]} found
 * @returns {Place[][]}
 */
function placesOf({ operands }, found) {
  return operands.map(({ words, phrases }) =>
    found
      .filter(({ term }) => words.some(({ terms }) => terms.includes(term)))
      .map((each) => [each])
      .concat(phrases.length ? occurrences(found, phrases) : [])
      .map((terms) => {
        const [{ position: first, start }, final] = [terms[0], terms[terms.length - 1]];
        return { first, last: final.position + final.width - 1, start, end: final.end };
      }),
  );
}

/**
 * Returns a card's sections that have one of the labels.
 * @param {Card} card
 * @param {number[]} labels
 */
function labelled(card, labels) {
  return (labels.length ? cardSections(card) : []).filter(
    ({ label }) => label && coveredLabels(label).some((e) => labels.includes(termHash(labelTerm(e)))),
  );
}

/**
 * Returns what a map has for a key, after making it if need be.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => NoInfer<V>} make
 */
function kept(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return /** @type {V} */ (map.get(key));
}
