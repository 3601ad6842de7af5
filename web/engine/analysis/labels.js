/**
 * @file A section's label as a term, the same for a document's label and for one that is typed.
 * `hushfind/analysis/labels.py` is the same in Python, and both pass `label-vectors.json`.
 */

import { fold } from "./terms.js";

const MOST_IN_RANGE = 50;

const RANGE = /^(.*?)(\d\S*) (?:to|and|à|et|bis|und|[-–]) (\d\S*)$/;
const PARTS = /\p{N}+|[\p{L}\p{M}]+|\(/gu;

/**
 * Returns a label's term. No word has it, since it starts with a sign.
 * Case, spaces and punctuation do not count, except for the bracket that opens a subsection.
 * @param {string} label
 */
export function labelTerm(label) {
  return ["§", ...(fold(label).match(PARTS) ?? [])].join(" ");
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
 * @param {string} label
 */
export function coveredLabels(label) {
  const [, prefix, first, last] = label.match(RANGE) ?? [];
  if (!first) return [label];
  const length = /\D/.test(first + last) ? 0 : Math.min(+last - +first - 1, MOST_IN_RANGE);
  const between = Array.from({ length }, (_, at) => +first + 1 + at);
  return [first, ...between, last].map((number) => prefix + number);
}
