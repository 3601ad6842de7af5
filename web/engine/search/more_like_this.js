/** @file `like:` finds the documents whose SimHash signatures are nearest in Hamming distance. */

import { SIGNATURE } from "../index/catalogue.js";
import { bitCount, where } from "../runtime/numbers.js";

/** @import { Catalogue } from "../index/catalogue.js" */

const WORD_BITS = 31;
const CANDIDATES = 400;
const CANDIDATE_SHARE = 50;
const MIN_SIMILARITY = 24;
const MIN_IMAGE_SIMILARITY = 17;

/**
 * Returns what names a document after `like:`, if it has a signature.
 * @param {Catalogue} catalogue
 * @param {number} document
 */
export function handle({ columns }, document) {
  const words = SIGNATURE.slice(0, 2).map((name) => columns[name][document]);
  return words[0] ? words.map((word) => word.toString(16).padStart(8, "0")).join("") : null;
}

/**
 * Returns a number for each document: higher for the closer, and 0 unless it is a candidate.
 * @param {Catalogue} catalogue
 * @param {string} like
 */
export function likeness(catalogue, like) {
  const { columns, live, size, liveCount } = catalogue;
  const [first, second] = [like.slice(0, 8), like.slice(8)].map((word) => parseInt(word, 16));
  const [firsts, seconds] = SIGNATURE.map((name) => columns[name]);
  const [target] = where(size, (d) => live[d] && firsts[d] === first && seconds[d] === second);
  const similarity = new Int32Array(size);
  if (!first || !target) return similarity;
  const words = SIGNATURE.map((name) => columns[name]).filter((column) => column[target]);
  const tab = catalogue.isOfKind("images", target) ? "images" : "all";
  for (let each = 0; each < size; each++) {
    if (!catalogue.isOfKind(tab, each)) continue;
    if (catalogue.original(each) === catalogue.original(target)) continue;
    for (const column of words) {
      if (column[each]) similarity[each] += WORD_BITS - 2 * bitCount(column[each] ^ column[target]);
    }
  }
  const place = Math.max(0, size - Math.max(CANDIDATES, Math.floor(liveCount / CANDIDATE_SHARE)));
  const floor = tab === "images" ? MIN_IMAGE_SIMILARITY * words.length : MIN_SIMILARITY;
  const least = Math.max(floor, similarity.toSorted()[place]);
  return similarity.map((each) => (each < least ? 0 : each));
}
