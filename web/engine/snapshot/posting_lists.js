/** @file Decodes a snapshot's posting lists, whose passages are stored as gaps. */

import { Families } from "../index/families.js";
import { accumulate, locate } from "../runtime/numbers.js";
import { ensure } from "./columns.js";

/** @import { Postings } from "../index/postings.js" */
/** @import { Column } from "./columns.js" */

export const MAX_POSTINGS_PER_PASSAGE = 6000;
const MAX_STEMS_PER_KEY = 64; // More than there are stemmers.

/** The lists and families of a file, or of one record of a table. */
export class PostingLists {
  #keys;
  #ends;
  #gaps;
  #values;

  /**
   * @param {Record<string, Column>} columns
   * @param {number} passageCount
   */
  constructor({ key_steps, counts, gaps, values, word_steps, stems }, passageCount) {
    ensure(key_steps.length === counts.length);
    ensure(gaps.length <= MAX_POSTINGS_PER_PASSAGE * passageCount);
    this.#keys = accumulate(key_steps.numbers());
    const lengths = counts.numbers();
    ensure(lengths.every((length) => length <= passageCount));
    this.#ends = accumulate(lengths);
    ensure((this.#ends.at(-1) ?? 0) === gaps.length && gaps.length === values.length);
    this.#gaps = gaps;
    this.#values = values;
    this.passageCount = passageCount;
    this.families = stems ? familiesOf(this.#keys, word_steps, stems) : new Families();
  }

  /** Returns the term of each list that is not empty. */
  terms() {
    const keys = this.#keys.filter((_, at) => this.#ends[at] > (at && this.#ends[at - 1]));
    return Array.from(keys, (key) => Math.floor(key / 16));
  }

  /**
   * @param {number} term
   * @param {number} field
   */
  has(term, field) {
    const index = locate(this.#keys, term * 16 + field);
    return index >= 0 && this.#ends[index] > (index && this.#ends[index - 1]);
  }

  /**
   * @param {number} term
   * @param {number} field
   * @param {number} shift To add to each passage.
   * @returns {?Postings}
   */
  postings(term, field, shift) {
    const index = locate(this.#keys, term * 16 + field);
    if (index < 0) return null;
    const start = index && this.#ends[index - 1];
    const passages = this.#gaps.stretch(start, this.#ends[index], 3);
    let length = 0;
    for (let passage = 0; length < passages.length; length++) {
      passages[length] = shift + (passage += passages[length] + 1);
      if (passage >= this.passageCount) break;
    }
    return {
      passages: passages.subarray(0, length),
      values: this.#values.stretch(start, start + length, 1),
    };
  }
}

/**
 * Returns the pairs of a word and its stem, which name their terms by the places of their keys.
 * @param {Float64Array} keys
 * @param {Column} wordSteps
 * @param {Column} stems
 */
function familiesOf(keys, wordSteps, stems) {
  ensure(wordSteps.length === stems.length && stems.length <= MAX_STEMS_PER_KEY * keys.length);
  /** @param {number} place */
  const termAt = (place) => {
    ensure(place < keys.length);
    return Math.floor(keys[place] / 16);
  };
  return Families.of(accumulate(wordSteps.numbers()).map(termAt), stems.numbers().map(termAt));
}
