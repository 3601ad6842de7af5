/**
 * @file Postings: for one term hash in one field, the passages that hold it.
 *
 * `hushfind/index/postings.py` says what the values and fields mean.
 */

import { joined, release } from "../runtime/numbers.js";

/** @typedef {{ passages: Int32Array, values: Int32Array }} Postings */

export const COUNT = 15;
export const HEADING = 16;
export const LAST = 32;
const PAIR_BITS = 37;
export const FIRST_PAIR = 2 ** 48; // The terms of pairs come after every word's hash.
export const MAX_TRIPLE_PASSAGES = 100_000; // A larger base has no lists of triples.

export const Field = { TEXT: 0, TITLE: 1, ABOUT: 2, PLACE: 3, ANCHOR: 4, RELATED: 5, LABEL: 6, TRIPLE: 7 };
export const WORD_FIELDS = [Field.TEXT, Field.TITLE, Field.ABOUT];
export const EXPANSION_FIELDS = [Field.ANCHOR, Field.RELATED];

/**
 * Returns the term under which a snapshot lists the places where one term follows another.
 * @param {number} first
 * @param {number} second
 */
export function pairTerm(first, second) {
  return FIRST_PAIR + ((3 * first + second) % 2 ** PAIR_BITS);
}

/**
 * Returns the live postings of a list's pieces in order, if there are any. It uses the pieces up.
 * @param {Postings[]} pieces
 * @param {Int32Array} documentOf
 * @returns {?Postings}
 */
export function merged(pieces, documentOf) {
  if (!pieces.length) return null;
  /** @param {keyof Postings} name */
  const all = (name) =>
    pieces.length > 1
      ? new Int32Array(joined(pieces.map((own) => own[name])).buffer)
      : pieces[0][name];
  const [passages, values] = [all("passages"), all("values")];
  if (pieces.length > 1) pieces.forEach(discard);
  let [length, isInOrder] = [0, true];
  for (let at = 0; at < passages.length; at++) {
    if (!documentOf[passages[at]]) continue;
    if (length && passages[at] < passages[length - 1]) isInOrder = false;
    passages[length] = passages[at];
    values[length] = values[at];
    length++;
  }
  if (!length) return null;
  const live = { passages: passages.subarray(0, length), values: values.subarray(0, length) };
  return isInOrder ? live : inOrder(live);
}

/** @param {Postings} postings Nothing will read them again. */
export function discard({ passages, values }) {
  release(passages, values);
}

/** @param {Postings} postings They are used up. */
function inOrder({ passages, values }) {
  // With its place in one number, a passage sorts natively.
  const places = 2 ** 26;
  const keys = new Float64Array(passages.length);
  for (let at = 0; at < keys.length; at++) keys[at] = passages[at] * places + at;
  keys.sort();
  /** @param {Int32Array} column */
  const sorted = (column) => column.map((_, at) => column[keys[at] & (places - 1)]);
  const ordered = { passages: sorted(passages), values: sorted(values) };
  release(keys, passages, values);
  return ordered;
}
