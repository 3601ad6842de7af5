/**
 * @file Picks the passages that may hold a phrase, from postings and their next-word masks.
 *
 * It never misses a passage in which the phrase starts, but it does pick some where it is not, so
 * each is checked against the text. `hushfind/phrases.py` is the same in Python.
 */

import { bitCount, locate } from "./numbers.js";
import { COUNT, HEADING, LAST, MASK_BITS, WORD_FIELDS } from "./postings.js";

/** @import { Lexicon } from "./lexicon.js" */

/** @typedef {number[]} Phrase Its term hashes. */
/**
 * @typedef {object} Step One word of a phrase.
 * @property {Float64Array} passages
 * @property {Float64Array} values
 * @property {Float64Array} masks
 * @property {number} nextBit What the next word sets in a mask, or 0 if this is the last.
 */

/**
 * Returns, for each passage, how likely it is that one of the phrases starts there. 0 is never.
 * @param {Lexicon} lexicon
 * @param {Phrase[]} phrases
 */
export function startingOdds(lexicon, phrases) {
  const odds = new Float64Array(lexicon.catalogue.pages.length);
  for (const phrase of phrases) {
    for (const field of WORD_FIELDS) {
      const steps = stepsOf(lexicon, phrase, field);
      const starts = steps[0]?.passages ?? [];
      for (let at = 0; at < starts.length; at++) {
        const start = starts[at] | 0;
        // The text makes a better snippet than the title or description.
        odds[start] = Math.max(odds[start], follow(steps, start) / (1 + 15 * field));
      }
    }
  }
  return odds;
}

/**
 * @param {Lexicon} lexicon
 * @param {Phrase} phrase
 * @param {number} field
 * @returns {Step[]} None if the field lacks any of the words.
 */
function stepsOf(lexicon, phrase, field) {
  const steps = [];
  for (const [index, term] of phrase.entries()) {
    const list = lexicon.lists.postings(term, field);
    if (!list) return [];
    const nextBit = index + 1 < phrase.length ? 1 << (phrase[index + 1] % MASK_BITS) : 0;
    steps.push({ passages: list.passages, values: list.values, masks: list.masks(), nextBit });
  }
  return steps;
}

/**
 * Walks from one passage, through the next where a word ends one, and returns the best odds.
 * @param {Step[]} steps
 * @param {number} start
 */
function follow(steps, start) {
  const walks = [1]; // The odds, by how many passages ahead of the start the walk is.
  let best = 0;
  for (const { passages, values, masks, nextBit } of steps) {
    best = 0;
    for (let ahead = walks.length - 1; ahead >= 0; ahead--) {
      const at = walks[ahead] ? locate(passages, start + ahead) : -1;
      if (at < 0 || (nextBit && !(masks[at] & nextBit))) {
        walks[ahead] = 0;
        continue;
      }
      let odds = walks[ahead] * (values[at] & COUNT) * (values[at] & HEADING ? 2 : 1);
      if (nextBit) {
        // The more bits a mask has, the less it means that the right one is among them.
        odds /= bitCount(masks[at]);
        if (values[at] & LAST) walks[ahead + 1] = Math.max(walks[ahead + 1] ?? 0, odds / 16);
      }
      walks[ahead] = odds;
      best = Math.max(best, odds);
    }
    if (!best) break;
  }
  return best;
}
