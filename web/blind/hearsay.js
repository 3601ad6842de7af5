/**
 * @file Words that a document is given by others: the text of links to it, and related words.
 *
 * `hushfind/hearsay.py` is the same in Python, and explains the numbers.
 */

import { COUNT, Field } from "./postings.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Postings } from "./postings.js" */

/** @typedef {Map<number, Uint8Array>} Heard For the fields that have any, each document's count. */

const WORTH = { [Field.ANCHOR]: 0.3, [Field.RELATED]: 0.1 };

/**
 * Merges a family's live lists. The highest count wins, and other forms count half in link texts.
 * @param {Catalogue} catalogue
 * @param {number} typed
 * @param {(Postings & { term: number, field: number })[]} lists
 * @returns {Heard}
 */
export function hear({ size, documentOf }, typed, lists) {
  const heard = new Map();
  for (const { term, field, passages, values } of lists.toSorted((a, b) => a.field - b.field)) {
    const counts = heard.get(field) ?? new Uint8Array(size);
    const share = field === Field.ANCHOR && term !== typed ? 0.5 : 1;
    for (const [at, passage] of passages.entries()) {
      const document = documentOf[passage];
      counts[document] = Math.max(counts[document], Math.ceil(share * (values[at] & COUNT)));
    }
    heard.set(field, counts);
  }
  return heard;
}

/**
 * Returns what a word gives a document through one field, before its weight.
 * @param {Heard} heard
 * @param {number} field
 * @param {number} document
 */
export function heardWorth(heard, field, document) {
  return WORTH[field] * (heard.get(field)?.[document] ?? 0);
}

/**
 * Marks the documents that any of the words is given in a field too.
 * @param {Uint8Array} having
 * @param {Heard[]} words
 * @param {number} field
 */
export function including(having, words, field) {
  return words
    .flatMap((heard) => heard.get(field) ?? [])
    .reduce((all, counts) => all.map((flag, each) => (flag || counts[each] ? 1 : 0)), having);
}
