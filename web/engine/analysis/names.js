/** @file A document's name as one term, the same for a title and for a name that is typed. */

import { fold } from "./terms.js";

// Articles, conjunctions and prepositions of English, French and German.
const SMALL = `a an and at by for from in of on or the to under with
au aux d dans de des du en et l la le les pour selon sur un une
das dem den der die fur im nach uber und vom von zum zur`;
export const SMALL_WORDS = new Set(SMALL.split(/\s/));

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const DOTTED = /(?<![\p{L}\p{N}])\p{L}(?:\.\p{L})+(?![\p{L}\p{N}])/gu;

/** Of the strengths that `hushfind/analysis/names.py` lists, the least that is a title. */
export const SHORT_TITLE = 4;

/**
 * Returns a name's term, or "" if it has no word. Small words count only where all are.
 * @param {string} name
 */
export function nameTerm(name) {
  const joined = fold(name).replace(DOTTED, (letters) => letters.replaceAll(".", ""));
  const words = [...(joined.match(WORD) ?? [])];
  const kept = words.filter((word) => !SMALL_WORDS.has(word));
  return words.length ? ["¶", ...(kept.length ? kept : words)].join(" ") : "";
}
