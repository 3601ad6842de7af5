/**
 * @file Picks the passages that may hold a phrase, from postings and their next-word masks.
 *
 * Given whole lists, it never misses a passage in which the phrase starts. It does pick some where
 * it is not, so each is checked against the text.
 */

import { ANY_NEXT, COUNT, HEADING, LAST, MASK_BITS, WORD_FIELDS } from "../index/postings.js";
import { best, bitCount } from "../runtime/numbers.js";

/** @import { TermReader } from "./term_reader.js" */

/** @typedef {number[]} Phrase Its term hashes. */
/** @typedef {{ passages: Int32Array, odds: Float64Array }} Starts In order, with odds above 0. */
/**
 * @typedef {object} Step One word of a phrase.
 * @property {Int32Array} passages
 * @property {Int32Array} values
 * @property {Int32Array} masks
 * @property {number} reached How many of the passages lie before the latest start.
 * @property {number} nextBit What the next word sets in a mask, or 0 if this is the last.
 */

const FIELD_PENALTY = 15; // The text makes a better snippet than the title or description.

/**
 * Returns the passages where one of the phrases may start, and how likely that is.
 * @param {TermReader} termReader
 * @param {Phrase[]} phrases
 */
export function candidates(termReader, phrases) {
  return phrases
    .flatMap((phrase) => WORD_FIELDS.map((field) => startsIn(termReader, phrase, field)))
    .reduce(either);
}

/**
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 * @returns {Starts}
 */
function startsIn(termReader, phrase, field) {
  const steps = stepsOf(termReader, phrase, field);
  const passages = steps[0]?.passages.slice() ?? new Int32Array(0);
  const odds = new Float64Array(passages.length);
  const walks = new Float64Array(steps.length + 1);
  let length = 0;
  for (let at = 0; at < passages.length; at++) {
    odds[length] = follow(steps, passages[at], walks) / (1 + FIELD_PENALTY * field);
    if (odds[length]) passages[length++] = passages[at];
  }
  return { passages: passages.subarray(0, length), odds: odds.subarray(0, length) };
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
 * A word that is only partly read is taken to be wherever the best known word is.
 * @param {TermReader} termReader
 * @param {Phrase} phrase
 * @param {number} field
 * @returns {Step[]} None if the field lacks any of the words.
 */
function stepsOf(termReader, phrase, field) {
  const terms = [...new Set(phrase)];
  const found = terms.map((term) => termReader.lists.postings(term, field, true));
  const lists = phrase.map((term) => found[terms.indexOf(term)]);
  const whole = [...phrase.keys()].filter((index) => !termReader.unread([phrase[index]]));
  const sizes = lists.map((list) => list?.passages.length ?? 0);
  const anchor = whole.length
    ? best(whole, (index) => -sizes[index])
    : best([...phrase.keys()], (index) => sizes[index]);
  const passages = lists[anchor]?.passages;
  if (!passages) return [];
  return phrase.map((term, index) => {
    const nextBit = index + 1 < phrase.length ? 1 << (phrase[index + 1] % MASK_BITS) : 0;
    const known = (term === phrase[anchor] || whole.includes(index)) && lists[index];
    const own = known || {
      passages,
      values: new Int32Array(passages.length).fill(1),
      masks: new Int32Array(passages.length).fill(ANY_NEXT),
    };
    return { passages: own.passages, values: own.values, masks: own.masks, reached: 0, nextBit };
  });
}

/**
 * Walks from one passage, through the next where a word ends one, and returns the best odds.
 * @param {Step[]} steps
 * @param {number} start No lower than the one before.
 * @param {Float64Array} walks Room for the odds, by how many passages ahead of the start a walk is.
 */
function follow(steps, start, walks) {
  let highest = (walks[0] = 1);
  for (let index = 0, furthest = 0; highest && index < steps.length; index++) {
    const step = steps[index];
    const { passages, values, masks, nextBit } = step;
    while (step.reached < passages.length && passages[step.reached] < start) step.reached++;
    highest = walks[furthest + 1] = 0;
    for (let ahead = furthest; ahead >= 0; ahead--) {
      let at = step.reached;
      while (at < passages.length && passages[at] < start + ahead) at++;
      const isThere = at < passages.length && passages[at] === start + ahead;
      if (!isThere || (nextBit && !(masks[at] & nextBit))) {
        walks[ahead] = 0;
        continue;
      }
      let odds = walks[ahead] * (values[at] & COUNT) * (values[at] & HEADING ? 2 : 1);
      if (nextBit) {
        // The more bits a mask has, the less it means that the right one is among them.
        odds /= bitCount(masks[at]);
        if (values[at] & LAST) walks[ahead + 1] = Math.max(walks[ahead + 1], odds / 16);
      }
      walks[ahead] = odds;
      highest = Math.max(highest, odds);
    }
    if (walks[furthest + 1]) furthest++;
  }
  return highest;
}
