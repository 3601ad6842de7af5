/** @file Families: the term hashes that share a stem, the stem's own hash among them. */

import { accumulate, lowerBound } from "../runtime/numbers.js";
import { ensure } from "../snapshot/columns.js";

/** @import { Column } from "../snapshot/columns.js" */

const CHAINS = 1 << 16;

export class Families {
  #stems;
  /** @type {Float64Array} */
  #words;
  // Chaining the pairs by their words' low bits costs far less than sorting them on every visit.
  #firstInChain = new Int32Array(CHAINS).fill(-1);
  #nextInChain;

  /** @param {Record<string, Column>} columns Pairs of a stem and a word that has it. */
  constructor({ stem_steps, words }) {
    ensure(stem_steps.length === words.length);
    this.#stems = accumulate(stem_steps.numbers());
    this.#words = words.numbers();
    this.#nextInChain = new Int32Array(words.length);
    for (let at = words.length - 1; at >= 0; at--) {
      const chain = this.#words[at] & (CHAINS - 1);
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
    for (let at = this.#firstInChain[word & (CHAINS - 1)]; at >= 0; at = this.#nextInChain[at]) {
      if (this.#words[at] === word) found.push(this.#stems[at]);
    }
    return found;
  }

  /**
   * Returns a stem and the words that have it.
   * @param {number} stem
   */
  members(stem) {
    const found = [stem];
    for (let at = lowerBound(this.#stems, stem); this.#stems[at] === stem; at++) {
      found.push(this.#words[at]);
    }
    return found;
  }
}
