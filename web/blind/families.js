/**
 * @file Families: the term hashes that share a stem, the stem's own hash among them.
 *
 * `hushfind/families.py` is the same in Python.
 */

import { ensure } from "./columns.js";
import { accumulate } from "./numbers.js";

/** @import { Column } from "./columns.js" */

export class Families {
  #words;
  #stems;

  /** @param {Record<string, Column>} columns Pairs of a word and its stem. */
  constructor({ word_steps, stems }) {
    ensure(word_steps.length === stems.length);
    this.#words = accumulate(word_steps.numbers());
    this.#stems = stems.numbers();
  }

  /**
   * Returns a word's stems, lowest first: several if languages disagree, none if it is its own.
   * @param {number} word
   */
  stems(word) {
    return partners(this.#words, this.#stems, word);
  }

  /**
   * Returns a stem and the words that have it.
   * @param {number} stem
   */
  members(stem) {
    return [stem, ...partners(this.#stems, this.#words, stem)];
  }
}

/**
 * A native scan for each word of a query costs less than sorting the pairs on every visit.
 * @param {Float64Array} keys
 * @param {Float64Array} values
 * @param {number} key
 */
function partners(keys, values, key) {
  const found = [];
  for (let at = keys.indexOf(key); at >= 0; at = keys.indexOf(key, at + 1)) found.push(values[at]);
  return found;
}
