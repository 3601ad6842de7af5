/** @file Families: the term hashes that share a stem, the stem's own hash among them. */

import { accumulate, lowerBound } from "../runtime/numbers.js";
import { ensure } from "../snapshot/columns.js";

/** @import { Column } from "../snapshot/columns.js" */

const CHAINS = 1 << 16;

export class Families {
  #words;
  /** @type {Float64Array} */
  #stems;
  // Chaining the pairs by their stems' low bits costs far less than sorting them on every visit.
  #firstInChain = new Int32Array(CHAINS).fill(-1);
  #nextInChain;

  /** @param {Record<string, Column>} columns Pairs of a word and its stem. */
  constructor({ word_steps, stems }) {
    ensure(word_steps.length === stems.length);
    this.#words = accumulate(word_steps.numbers());
    this.#stems = stems.numbers();
    this.#nextInChain = new Int32Array(stems.length);
    for (let at = stems.length - 1; at >= 0; at--) {
      const chain = this.#stems[at] & (CHAINS - 1);
      this.#nextInChain[at] = this.#firstInChain[chain];
      this.#firstInChain[chain] = at;
    }
  }

  /**
   * Returns a word's stems, lowest first: several if languages disagree, none if it is its own.
   * @param {number} word
   */
  stems(word) {
    const found = [];
    for (let at = lowerBound(this.#words, word); this.#words[at] === word; at++) {
      found.push(this.#stems[at]);
    }
    return found;
  }

  /**
   * Returns a stem and the words that have it.
   * @param {number} stem
   */
  members(stem) {
    const found = [stem];
    for (let at = this.#firstInChain[stem & (CHAINS - 1)]; at >= 0; at = this.#nextInChain[at]) {
      if (this.#stems[at] === stem) found.push(this.#words[at]);
    }
    return found;
  }
}
