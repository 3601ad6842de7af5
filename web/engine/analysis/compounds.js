/**
 * @file Finds, with no dictionary, the term that the hub gives a compound for one of its parts.
 *
 * That is the part's hash, with a tag and the part's length as its last 16 bits.
 */

import { fold, otherSpelling, termHash } from "./terms.js";

export const SHORTEST_COMPOUND = 7;

/** @param {number} term */
export function isPartTerm(term) {
  return term % 0x10000 >= 0xffe0;
}

/**
 * Says whether the letters of a part's term stand within a word. Three count only near an end.
 * @param {string} word As it is written.
 * @param {number} term
 */
export function hasPart(word, term) {
  const length = term % 32;
  return [fold(word), otherSpelling(word)].some((text) => {
    const last = text.length - length;
    for (let at = 0; last > 2 && at <= last; at++) {
      if (length < 4 && at && at < last - 2) continue;
      const hash = termHash(text.slice(at, at + length));
      if (hash - (hash % 0x10000) + 0xffe0 + length === term) return true;
    }
    return false;
  });
}
