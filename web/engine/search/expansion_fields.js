/** @file Document expansion: the anchor text of links to a document, and related words. */

import { COUNT, Field, HEADING } from "../index/postings.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { List } from "./term_frequencies.js" */

/** @typedef {Map<number, Uint8Array>} Expansions By field, each document's count. */

export const WEIGHTS = { [Field.ANCHOR]: 0.3, [Field.RELATED]: 0.1 };
const HINT = HEADING; // The flag of a related word that adds to a score, and makes no result.
/** The key of all related words' counts. Under `Field.RELATED` the hints are left out. */
export const WITH_HINTS = -1;

/**
 * Merges a family's live lists. The highest count wins, and other forms count half in link texts.
 * @param {Catalogue} catalogue
 * @param {number} typed
 * @param {List[]} lists
 * @returns {Expansions}
 */
export function expansionsOf({ size, documentOf }, typed, lists) {
  const expansions = new Map();
  for (const { term, field, passages, values } of lists.toSorted((a, b) => a.field - b.field)) {
    const share = field === Field.ANCHOR && term !== typed ? 0.5 : 1;
    for (const key of field === Field.RELATED ? [field, WITH_HINTS] : [field]) {
      const counts = expansions.get(key) ?? new Uint8Array(size);
      for (let at = 0; at < passages.length; at++) {
        if (key === field && values[at] & HINT) continue;
        const document = documentOf[passages[at]];
        counts[document] = Math.max(counts[document], Math.ceil(share * (values[at] & COUNT)));
      }
      expansions.set(key, counts);
    }
  }
  return expansions;
}

/**
 * Returns what a word gives a document through one field, before its weight.
 * @param {Expansions} expansions
 * @param {number} field
 * @param {number} document
 */
export function expansionScore(expansions, field, document) {
  const counts = expansions.get(field === Field.RELATED ? WITH_HINTS : field);
  return WEIGHTS[field] * (counts?.[document] ?? 0);
}
