/** @file Families: the term hashes that share a stem, the stem's own hash among them. */

import { lowerBound } from "../runtime/numbers.js";

/** @typedef {[Float64Array, Float64Array]} Table Terms in order, and the partner of each. */

/** An immutable set of (word, stem) pairs. */
export class Families {
  /** @type {Table[]} */
  #byWord = [];
  /** @type {Table[]} */
  #byStem = [];

  /**
   * @param {Float64Array} words In order.
   * @param {Float64Array} stems For each of them.
   */
  static of(words, stems) {
    const order = Int32Array.from(stems.keys()).sort((a, b) => stems[a] - stems[b]);
    /** @param {Float64Array} terms */
    const sorted = (terms) => terms.map((_, at) => terms[order[at]]);
    const families = new Families();
    if (!words.length) return families;
    families.#byWord.push([words, stems]);
    families.#byStem.push([sorted(stems), sorted(words)]);
    return families;
  }

  /**
   * Returns a set with the pairs of these too.
   * @param {Families[]} others
   */
  extended(others) {
    const all = new Families();
    all.#byWord = [this, ...others].flatMap((each) => each.#byWord);
    all.#byStem = [this, ...others].flatMap((each) => each.#byStem);
    return all;
  }

  /**
   * Returns a word's stems: several if languages disagree, none if it is its own.
   * @param {number} word
   */
  stems(word) {
    return partners(this.#byWord, word);
  }

  /**
   * Returns a stem and the words that have it.
   * @param {number} stem
   */
  members(stem) {
    return [stem, ...partners(this.#byStem, stem)];
  }

  /**
   * Returns a word, its stems, and the words whose stem is any of those.
   * @param {number} word
   */
  family(word) {
    return [...new Set([word, ...this.stems(word)].flatMap((stem) => this.members(stem)))];
  }

  /**
   * Says whether a term is in any pair.
   * @param {number} term
   */
  has(term) {
    return this.stems(term).length > 0 || this.members(term).length > 1;
  }
}

/**
 * @param {Table[]} tables
 * @param {number} term
 */
function partners(tables, term) {
  /** @type {Set<number>} */
  const found = new Set();
  for (const [terms, others] of tables) {
    for (let at = lowerBound(terms, term); terms[at] === term; at++) found.add(others[at]);
  }
  return [...found];
}
