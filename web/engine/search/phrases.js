/**
 * @file Picks the passages that may hold a phrase, from the lists of its pairs of adjacent words.
 *
 * Given whole lists, no passage in which the phrase starts is missed. A phrase of three words or
 * more may be absent where all its pairs are, so it is checked against the text.
 */

import { COUNT, HEADING, LAST, WORD_FIELDS, pairTerm } from "../index/postings.js";
import { best } from "../runtime/numbers.js";

/** @import { Postings } from "../index/postings.js" */
/** @import { TermReader } from "./term_reader.js" */

/** @typedef {number[]} Phrase Its term hashes. */
/** @typedef {{ passages: Int32Array, odds: Float64Array }} Starts In order. */

const FIELD_PENALTY = 15; // The text makes a better snippet than the title or description.
const NO_POSTINGS = { passages: new Int32Array(0), values: new Int32Array(0) };

/**
 * Returns the terms of a phrase's pairs.
 * @param {Phrase} phrase
 */
export function pairTerms(phrase) {
  return phrase.slice(1).map((second, at) => pairTerm(phrase[at], second));
}

/**
 * Returns the passages where one of the phrases may start, and how likely that is.
 *
 * The odds come from the words' counts alone, so that both modes show the same passage.
 * @param {TermReader} termReader
 * @param {Phrase[]} phrases
 */
export function candidates(termReader, phrases) {
  return WORD_FIELDS.map((field) => inField(termReader, phrases, field)).reduce(either);
}

/**
 * @param {TermReader} termReader
 * @param {Phrase[]} phrases
 * @param {number} field
 * @returns {Starts}
 */
function inField(termReader, phrases, field) {
  const lists = phrases.map((phrase) => listsOf(termReader, phrase, field));
  const { passages, odds } = phrases
    .map((phrase, at) => startsOf(termReader, phrase, field, lists[at]))
    .reduce(either);
  // Which of the phrases may start there differs between the modes.
  for (const own of lists) {
    const words = own.map((list) => new Cursor(list));
    for (let at = 0; at < passages.length; at++) {
      odds[at] = Math.max(odds[at], oddsOf(words, passages[at]) / (1 + FIELD_PENALTY * field));
    }
  }
  return { passages, odds };
}

/**
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 * @param {Postings[]} words
 * @returns {Starts} With the odds still 0.
 */
function startsOf(termReader, phrase, field, words) {
  const steps = stepsOf(termReader, phrase, field).map((list) => new Cursor(list));
  // The term of a pair is a short hash, so the words must be there too.
  const [first, last] = [0, phrase.length - 1].map((at) =>
    termReader.unread([phrase[at]]) ? null : new Cursor(words[at]),
  );
  const walks = new Uint8Array(phrase.length);
  const passages = (steps[0] ?? words[0]).passages.filter(
    (start) => (!first || first.value(start)) && follow(steps, last, start, walks),
  );
  return { passages, odds: new Float64Array(passages.length) };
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
  let length = 0;
  for (let here = 0, there = 0; here < ours.length || there < theirs.length; length++) {
    const isOurs = there === theirs.length || (here < ours.length && ours[here] <= theirs[there]);
    passages[length] = isOurs ? ours[here] : theirs[there];
    if (isOurs) odds[length] = one.odds[here++];
    if (there < theirs.length && theirs[there] === passages[length]) {
      odds[length] = Math.max(odds[length], other.odds[there++]);
    }
  }
  return { passages: passages.subarray(0, length), odds: odds.subarray(0, length) };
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
 * Returns a list for each pair. A partly read one is taken to be wherever the best known is.
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 */
function stepsOf(termReader, phrase, field) {
  const terms = pairTerms(phrase);
  const steps = listsOf(termReader, terms, field);
  const whole = [...terms.keys()].filter((at) => !termReader.unread([terms[at]]));
  if (whole.length === steps.length) return steps;
  /** @param {number} at */
  const size = (at) => steps[at].passages.length;
  const anchor = whole.length ? best(whole, (at) => -size(at)) : best([...terms.keys()], size);
  const anywhere = { ...steps[anchor], values: new Int32Array(size(anchor)).fill(1) };
  return steps.map((step, at) => (at === anchor || whole.includes(at) ? step : anywhere));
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
