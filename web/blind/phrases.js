/**
 * @file Picks the passages that may hold a phrase, from postings and their next-word masks.
 *
 * Given whole lists, it never misses a passage in which the phrase starts. It does pick some where
 * it is not, so each is checked against the text. `hushfind/phrases.py` is the same in Python.
 */

import { best, bitCount, locate, where } from "./numbers.js";
import { ANY_NEXT, COUNT, HEADING, LAST, MASK_BITS, WORD_FIELDS } from "./postings.js";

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
 * A word that is only partly read is taken to be wherever the best known word is.
 * @param {Lexicon} lexicon
 * @param {Phrase} phrase
 * @param {number} field
 * @returns {Step[]} None if the field lacks any of the words.
 */
function stepsOf(lexicon, phrase, field) {
  const lists = phrase.map((term) => lexicon.lists.postings(term, field, true));
  const whole = where(phrase.length, (index) => !lexicon.unread([phrase[index]]));
  const sizes = lists.map((list) => list?.passages.length ?? 0);
  const anchor = whole.length
    ? best(whole, (index) => -sizes[index])
    : best([...phrase.keys()], (index) => sizes[index]);
  const passages = lists[anchor]?.passages;
  if (!passages) return [];
  return phrase.map((term, index) => {
    const nextBit = index + 1 < phrase.length ? 1 << (phrase[index + 1] % MASK_BITS) : 0;
    const known = (term === phrase[anchor] || whole.includes(index)) && lists[index];
    if (known) return { ...known, nextBit };
    return {
      passages,
      values: passages.map(() => 1),
      masks: passages.map(() => ANY_NEXT),
      nextBit,
    };
  });
}

/**
 * Walks from one passage, through the next where a word ends one, and returns the best odds.
 * @param {Step[]} steps
 * @param {number} start
 */
function follow(steps, start) {
  const walks = [1]; // The odds, by how many passages ahead of the start the walk is.
  let highest = 0;
  for (const { passages, values, masks, nextBit } of steps) {
    highest = 0;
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
      highest = Math.max(highest, odds);
    }
    if (!highest) break;
  }
  return highest;
}
