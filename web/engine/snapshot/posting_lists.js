/** @file Decodes a snapshot's posting lists, whose passages are stored as gaps. */

import { accumulate, locate } from "../runtime/numbers.js";
import { ensure } from "./columns.js";

/** @import { Postings } from "../index/postings.js" */
/** @import { Column } from "./columns.js" */

export const MAX_POSTINGS_PER_PASSAGE = 6000;

/** All the lists of a segment, or those of one record of its table. */
export class PostingLists {
  #keys;
  #ends;
  #gaps;
  #values;

  /**
   * @param {Record<string, Column>} columns
   * @param {number} passageCount
   */
  constructor({ key_steps, counts, gaps, values }, passageCount) {
    ensure(key_steps.length === counts.length && counts.length <= gaps.length);
    ensure(gaps.length <= MAX_POSTINGS_PER_PASSAGE * passageCount);
    this.#keys = accumulate(key_steps.numbers());
    const lengths = counts.numbers();
    ensure(lengths.every((length) => length <= passageCount));
    this.#ends = accumulate(lengths);
    ensure((this.#ends.at(-1) ?? 0) === gaps.length && gaps.length === values.length);
    this.#gaps = gaps;
    this.#values = values;
    this.passageCount = passageCount;
  }

  /**
   * @param {number} term
   * @param {number} field
   */
  has(term, field) {
    return locate(this.#keys, term * 16 + field) >= 0;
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
