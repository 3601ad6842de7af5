/**
 * @file Postings: for one term hash in one field, the passages that hold it.
 *
 * `hushfind/postings.py` says what the values, masks and fields mean.
 */

import { ensure } from "./columns.js";
import { accumulate, locate } from "./numbers.js";

/** @import { Column } from "./columns.js" */

/** @typedef {{ passages: Float64Array, values: Float64Array, masks(): Float64Array }} Postings */

export const COUNT = 15;
export const HEADING = 16;
export const LAST = 32;
export const MASK_BITS = 16;

export const Field = { TEXT: 0, TITLE: 1, ABOUT: 2, PLACE: 3 };
export const WORD_FIELDS = [Field.TEXT, Field.TITLE, Field.ABOUT];

const MAX_POSTINGS_PER_PASSAGE = 2000;

/** All the lists of a snapshot. */
export class Lists {
  #keys;
  #ends;
  #gaps;
  #values;
  #passageCount;
  /** @type {?Column} */
  #masks = null;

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
    this.#passageCount = passageCount;
  }

  get hasMasks() {
    return Boolean(this.#masks);
  }

  /**
   * Takes the next-word masks. Until then, any word may follow any other.
   * @param {Column} masks
   */
  addMasks(masks) {
    ensure(masks.length === this.#gaps.length);
    this.#masks = masks;
  }

  /**
   * @param {number} term
   * @param {number} field
   * @returns {?Postings}
   */
  postings(term, field) {
    const index = locate(this.#keys, term * 16 + field);
    if (index < 0) return null;
    const start = index && this.#ends[index - 1];
    const passages = this.#gaps.numbers(start, this.#ends[index]);
    let length = 0;
    for (let passage = 0; length < passages.length; length++) {
      passages[length] = passage += passages[length] + 1;
      if (passage >= this.#passageCount) break;
    }
    return {
      passages: passages.subarray(0, length),
      values: this.#values.numbers(start, start + length),
      masks: () =>
        this.#masks?.numbers(start, start + length) ??
        new Float64Array(length).fill(2 ** MASK_BITS - 1),
    };
  }
}
