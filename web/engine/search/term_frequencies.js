/**
 * @file Adds up the lists of a word's family, by document and by passage.
 *
 * The result is as large as the lists, however large the collection.
 */

import { COUNT, Field, HEADING } from "../index/postings.js";
import { lowerBound } from "../runtime/numbers.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Postings } from "../index/postings.js" */

/** @typedef {Postings & { term: number, field: number }} List */

// What one occurrence counts as. Eighths add up exactly, in any order.
const RELATIVE = 0.875;
export const FIELD_WEIGHTS = [1.0, 1.5, 1.5];

// A word's score in a passage: mostly for being there, then for a heading, then for repeats.
export const CELL_SCORES = Float64Array.from({ length: 2 * HEADING }, (_, cell) => {
  const count = cell & COUNT;
  return (count ? 1 : 0) + count / (count + 3) + (cell >= HEADING ? 0.5 : 0);
});

/** @type {?[Float32Array, Uint8Array]} The accumulators, by document, reused for each word. */
let scratch = null;

/**
 * Returns the documents that have a word, in order. For each it gives a weighted frequency, and a
 * mark: the count in the title, and the heading flag.
 * @param {Catalogue} catalogue
 * @param {number} typed The member that outweighs the others.
 * @param {List[]} lists
 */
export function sumPostings({ size, documentOf }, typed, lists) {
  const [frequencies, marks] =
    scratch?.[0].length === size ? scratch : [new Float32Array(size), new Uint8Array(size)];
  scratch = null; // After a failure it would not be all zeros.
  let seen = 0;
  for (const list of lists) {
    const weight = FIELD_WEIGHTS[list.field] * (list.term === typed ? 1 : RELATIVE);
    seen += add(list, weight, documentOf, frequencies, marks);
  }
  const result = takeOut(seen, frequencies, marks);
  scratch = [frequencies, marks];
  return result;
}

/**
 * Returns a count and the heading flag for each of a document's passages.
 * @param {Catalogue} catalogue
 * @param {Postings[]} lists Those of the text.
 * @param {number} document
 */
export function cellsOf(catalogue, lists, document) {
  const [start, end] = catalogue.bounds(document);
  const cells = new Uint8Array(end - start);
  for (const { passages, values } of lists) {
    for (let at = lowerBound(passages, start); at < passages.length && passages[at] < end; at++) {
      const own = passages[at] - start;
      cells[own] = combined(cells[own], values[at]);
    }
  }
  return cells;
}

/**
 * Adds two counts, and keeps the heading flag of either.
 * @param {number} one
 * @param {number} other
 */
function combined(one, other) {
  return Math.min((one & COUNT) + (other & COUNT), COUNT) | ((one | other) & HEADING);
}

/**
 * Returns how many of the list's documents are new.
 * @param {List} list
 * @param {number} weight
 * @param {Int32Array} documentOf
 * @param {Float32Array} frequencies
 * @param {Uint8Array} marks
 */
function add({ field, passages, values }, weight, documentOf, frequencies, marks) {
  const marked = field === Field.TITLE ? COUNT : field === Field.TEXT ? HEADING : 0;
  let fresh = 0;
  for (let at = 0; at < passages.length; at++) {
    const document = documentOf[passages[at]];
    const value = values[at];
    if (!(value & COUNT)) continue;
    if (!frequencies[document]) fresh++;
    frequencies[document] += weight * (value & COUNT);
    if (value & marked) marks[document] = combined(marks[document], value & marked);
  }
  return fresh;
}

/**
 * Returns what has been added up, and leaves zeros for the next word.
 * @param {number} seen
 * @param {Float32Array} everyFrequency
 * @param {Uint8Array} everyMark
 */
function takeOut(seen, everyFrequency, everyMark) {
  const having = new Int32Array(seen);
  const frequencies = new Float64Array(seen);
  const marks = new Uint8Array(seen);
  for (let document = 0, at = 0; at < seen; document++) {
    if (!everyFrequency[document]) continue;
    having[at] = document;
    frequencies[at] = everyFrequency[document];
    marks[at++] = everyMark[document];
    everyFrequency[document] = everyMark[document] = 0;
  }
  return { having, frequencies, marks };
}
