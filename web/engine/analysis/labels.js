/**
 * @file A section's label as a term, the same for a document's label and for one that is typed.
 * `hushfind/analysis/labels.py` is the same in Python, and both pass `label-vectors.json`.
 */

import { fold } from "./terms.js";

const MOST_IN_RANGE = 50;

const RANGE = /^(.*?)(\d\S*) (?:to|and|à|et|bis|und|[-–]) (\d\S*)$/;
const PARTS = /\p{N}+|[\p{L}\p{M}]+|\(/gu;
const ROMAN = /^C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})$/;
// Alone, `L` and `C` are letters, as any is after a number or in brackets.
const NUMERAL = /(?<![^ ]|\d )(?:[ivx]|[ivxlc]{2,})(?![^ ,.(])/g;
const LETTERED = /(?<=, )[A-Z]\.[\d.]+$/;

/**
 * Returns the value of a Roman numeral in capitals, or else 0.
 * @param {string} text
 */
export function roman(text) {
  if (!ROMAN.test(text)) return 0;
  const values = [...text].map((letter) => [1, 5, 10, 50, 100]["IVXLC".indexOf(letter)]);
  return values.reduce((sum, value, at) => sum + (value < values[at + 1] ? -value : value), 0);
}

/**
 * Returns a label's term. No word has it, since it starts with a sign.
 * Case, spaces and punctuation do not count, except for the bracket that opens a subsection.
 * `IV` is `4`.
 * @param {string} label
 */
export function labelTerm(label) {
  const plain = fold(label).replace(NUMERAL, (word) => `${roman(word.toUpperCase()) || word}`);
  return ["§", ...(plain.match(PARTS) ?? [])].join(" ");
}

/**
 * Returns the terms of a label and of those that it is within, the narrowest first.
 * The first of them that a document has names the passage where the section would open.
 * @param {string} label
 */
export function labelTerms(label) {
  const parts = labelTerm(label).split(" (");
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join(" ("));
}

/**
 * Returns a label, or those of the sections in a range such as `5 to 8`.
 * `Annex A, A.2` is also `A.2`, since its letter names the annex.
 * @param {string} label
 */
export function coveredLabels(label) {
  const [, prefix, first, last] = label.match(RANGE) ?? [];
  if (!first) return [label, ...(label.match(LETTERED) ?? [])];
  const length = /\D/.test(first + last) ? 0 : Math.min(+last - +first - 1, MOST_IN_RANGE);
  const between = Array.from({ length }, (_, at) => +first + 1 + at);
  return [first, ...between, last].map((number) => prefix + number);
}
