/**
 * @file Words that a document is given by others: the text of links to it, and related words.
 *
 * `hushfind/search/expansion_fields.py` is the same in Python, and explains the numbers.
 */

import { COUNT, Field } from "../index/postings.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { List } from "./term_frequencies.js" */

/** @typedef {Map<number, Uint8Array>} Heard For the fields that have any, each document's count. */

export const HEARD_WORTH = { [Field.ANCHOR]: 0.3, [Field.RELATED]: 0.1 };

/**
 * Merges a family's live lists. The highest count wins, and other forms count half in link texts.
 * @param {Catalogue} catalogue
 * @param {number} typed
 * @param {List[]} lists
 * @returns {Heard}
 */
export function hear({ size, documentOf }, typed, lists) {
  const heard = new Map();
  for (const { term, field, passages, values } of lists.toSorted((a, b) => a.field - b.field)) {
    const counts = heard.get(field) ?? new Uint8Array(size);
    const share = field === Field.ANCHOR && term !== typed ? 0.5 : 1;
    for (let at = 0; at < passages.length; at++) {
      const document = documentOf[passages[at]];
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
  return HEARD_WORTH[field] * (heard.get(field)?.[document] ?? 0);
}
