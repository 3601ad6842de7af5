/**
 * @file Picks the passages that may hold a phrase, from the lists of its pairs of adjacent words.
 *
 * Given whole lists, no passage in which the phrase starts is missed. A phrase of three words or
 * more may be absent where all its pairs are, so it is checked against the text, unless a
 * list of its triple settles it.
 */

import { COUNT, Field, HEADING, LAST, WORD_FIELDS, pairTerm } from "../index/postings.js";
import { best, lowerBound } from "../runtime/numbers.js";

/** @import { Postings } from "../index/postings.js" */
/** @import { TermReader } from "./term_reader.js" */

/** @typedef {number[]} Phrase Its term hashes. */
/** @typedef {{ passages: Int32Array, odds: Float64Array, sure: Uint8Array }} Starts In order. */

const DESCRIBING_ODDS = 0.5; // Below any text's, which makes a better snippet than a title does.
const FEW_PASSAGES = 12; // A round of cards can check so many.
const NO_POSTINGS = { passages: new Int32Array(0), values: new Int32Array(0) };

/**
 * Returns the terms of a phrase's pairs.
 * @param {Phrase} phrase
 */
export function pairTerms(phrase) {
  return phrase.slice(1).map((second, at) => pairTerm(phrase[at], second));
}

/**
 * Returns the terms of a phrase's triples.
 * @param {Phrase} phrase
 */
export function tripleTerms(phrase) {
  return phrase.slice(2).map((third, at) => pairTerm(pairTerm(phrase[at], phrase[at + 1]), third));
}

/**
 * Returns the passages where one of the phrases may start, how likely that is, and if it is sure.
 *
 * The odds come from the words' counts alone, so that both modes show the same passage. A common
 * word has no part in them, as its list is not read.
 * @param {TermReader} termReader
 * @param {Phrase[]} phrases
 * @param {readonly number[]} fields
 */
export function candidates(termReader, phrases, fields = WORD_FIELDS) {
  return fields.map((field) => inField(termReader, phrases, field)).reduce(either);
}

/**
 * @param {TermReader} termReader
 * @param {Phrase[]} phrases
 * @param {number} field
 * @returns {Starts}
 */
function inField(termReader, phrases, field) {
  const terms = [...new Set(phrases.flat())].filter((term) => !termReader.isCommon(term));
  const words = new Map(listsOf(termReader, terms, field).map((list, at) => [terms[at], list]));
  const { passages, odds, sure } = phrases
    .map((phrase) => startsOf(termReader, phrase, field, words))
    .reduce(either);
  // Which of the phrases may start there differs between the modes.
  for (const phrase of field === Field.TEXT ? phrases : []) {
    const own = phrase.flatMap((term) => words.get(term) ?? []).map((list) => new Cursor(list));
    for (let at = 0; at < passages.length; at++) {
      odds[at] = Math.max(odds[at], oddsOf(own, passages[at]));
    }
  }
  return { passages, odds, sure };
}

/**
 * Returns where a phrase may start in one field, with the lowest odds.
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 * @param {Map<number, Postings>} words The lists of those that are read.
 * @returns {Starts}
 */
function startsOf(termReader, phrase, field, words) {
  const { steps, sureEnd } = stepsOf(termReader, phrase, field);
  // The term of a pair is a short hash, so the words must be there too.
  const [first, last] = [phrase[0], phrase[phrase.length - 1]].map((term) => {
    const list = steps.length ? words.get(term) : null;
    return list && !termReader.unread([term]) ? new Cursor(list) : null;
  });
  const [cursors, walks] = [steps.map((list) => new Cursor(list)), new Uint8Array(phrase.length)];
  const passages = (steps[0] ?? listsOf(termReader, phrase, field)[0]).passages.filter(
    (start) => (!first || first.value(start)) && follow(cursors, last, start, walks),
  );
  const odds = new Float64Array(passages.length).fill(DESCRIBING_ODDS);
  const sure = new Uint8Array(passages.length).fill(1, 0, lowerBound(passages, sureEnd));
  return { passages, odds, sure };
}

/**
 * Returns the passages of both, each with its better odds.
 * @param {Starts} one
 * @param {Starts} other
 * @returns {Starts}
 */
function either(one, other) {
  const [ours, theirs] = [one.passages, other.passages];
  if (!theirs.length) return one;
  const passages = new Int32Array(ours.length + theirs.length);
  const odds = new Float64Array(passages.length);
  const sure = new Uint8Array(passages.length);
  let length = 0;
  for (let here = 0, there = 0; here < ours.length || there < theirs.length; length++) {
    const isOurs = there === theirs.length || (here < ours.length && ours[here] <= theirs[there]);
    passages[length] = isOurs ? ours[here] : theirs[there];
    if (isOurs) {
      sure[length] = one.sure[here];
      odds[length] = one.odds[here++];
    }
    if (there < theirs.length && theirs[there] === passages[length]) {
      sure[length] |= other.sure[there];
      odds[length] = Math.max(odds[length], other.odds[there++]);
    }
  }
  return {
    passages: passages.subarray(0, length),
    odds: odds.subarray(0, length),
    sure: sure.subarray(0, length),
  };
}

/**
 * Returns each term's list, and decodes a repeated one once.
 * @param {TermReader} termReader
 * @param {number[]} terms
 * @param {number} field
 * @returns {Postings[]}
 */
function listsOf({ lists }, terms, field) {
  const distinct = [...new Set(terms)];
  const found = distinct.map((term) => lists.postings(term, field) ?? NO_POSTINGS);
  return terms.map((term) => found[distinct.indexOf(term)]);
}

/**
 * Returns a list for each pair, and the passage before which they leave no doubt.
 *
 * Where little or nothing else is left, a partly read one is taken to be wherever the best known is.
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 */
function stepsOf(termReader, phrase, field) {
  const terms = pairTerms(phrase);
  const steps = listsOf(termReader, terms, field);
  let sureEnd = steps.length === 1 ? Infinity : 0;
  for (const [at, term] of (field === Field.TEXT ? tripleTerms(phrase) : []).entries()) {
    const triple = termReader.lists.triple(term);
    if (!triple) continue;
    steps[at] = narrowed(steps[at], triple.postings ?? NO_POSTINGS, triple.end);
    if (steps.length === 2) sureEnd = triple.end;
  }
  const whole = [...terms.keys()].filter((at) => !termReader.unread([terms[at]]));
  if (whole.length === steps.length) return { steps, sureEnd };
  /** @param {number} at */
  const size = (at) => steps[at].passages.length;
  const anchor = whole.length ? best(whole, (at) => -size(at)) : best([...terms.keys()], size);
  const [cursors, walks] = [steps.map((list) => new Cursor(list)), new Uint8Array(phrase.length)];
  /** @param {number} start */
  const leadsOn = (start) => follow(cursors, null, start, walks);
  if (size(anchor) > FEW_PASSAGES && steps[0].passages.some(leadsOn)) return { steps, sureEnd };
  const anywhere = { ...steps[anchor], values: new Int32Array(size(anchor)).fill(1) };
  return {
    steps: steps.map((step, at) => (at === anchor || whole.includes(at) ? step : anywhere)),
    sureEnd: anchor ? 0 : sureEnd,
  };
}

/**
 * Returns a pair's postings without those before `end` where a triple does not start.
 * @param {Postings} pair
 * @param {Postings} triple
 * @param {number} end
 */
function narrowed({ passages, values }, triple, end) {
  const cursor = new Cursor(triple);
  const kept = passages.map((passage) => Number(passage >= end || cursor.value(passage) > 0));
  /** @param {Int32Array} column */
  const part = (column) => column.filter((_, at) => kept[at]);
  return { passages: part(passages), values: part(values) };
}

/**
 * Walks from one passage, through the next where a word ends one, and says if the phrase may end.
 * @param {Cursor[]} steps
 * @param {?Cursor} last The last word, unless it is only partly read.
 * @param {number} start
 * @param {Uint8Array} walks Room for flags, by how many passages ahead of the start a walk is.
 */
function follow(steps, last, start, walks) {
  let furthest = 0;
  walks[0] = 1;
  for (const step of steps) {
    let goesOn = false;
    walks[furthest + 1] = 0;
    for (let ahead = furthest; ahead >= 0; ahead--) {
      const value = walks[ahead] && step.value(start, ahead);
      if (value) goesOn = true;
      else walks[ahead] = 0;
      if (value & LAST) walks[ahead + 1] = 1;
    }
    if (!goesOn) return false;
    furthest += walks[furthest + 1];
  }
  for (let ahead = 0; ahead <= furthest; ahead++) {
    if (walks[ahead] && (!last || last.value(start, ahead))) return true;
  }
  return false;
}

/**
 * @param {Cursor[]} words
 * @param {number} start
 */
function oddsOf(words, start) {
  let odds = 1;
  for (const word of words) {
    const value = word.value(start);
    odds *= Math.max(value & COUNT, 1) * (value & HEADING ? 2 : 1);
  }
  return odds;
}

/** Looks up a list's values in one pass over it. */
class Cursor {
  #reached = 0; // How many of the passages lie before the latest start.

  /** @param {Postings} postings */
  constructor({ passages, values }) {
    this.passages = passages;
    this.values = values;
  }

  /**
   * Returns the value in a passage, or 0.
   * @param {number} start No lower than the one before.
   * @param {number} ahead How far the passage is after it.
   */
  value(start, ahead = 0) {
    const { passages } = this;
    while (this.#reached < passages.length && passages[this.#reached] < start) this.#reached++;
    let at = this.#reached;
    while (at < passages.length && passages[at] < start + ahead) at++;
    return at < passages.length && passages[at] === start + ahead ? this.values[at] : 0;
  }
}
