/** @file The shapes of reading a document. `hushfind/wire/reading.py` describes every field. */

import { labelTerms } from "../analysis/labels.js";
import { termHash } from "../analysis/terms.js";
import { parse } from "../query/parser.js";

/** @import { Passage, Place, Sent } from "./results.js" */
/** @import { SearchRequest } from "./search.js" */

/** @typedef {"next" | "previous" | "all"} Seek */
/** @typedef {{ passage: number, seek?: Seek, quote?: SearchRequest, labels: string[] }} Aim */
/**
 * @typedef {object} PassageSection
 * @property {number} first
 * @property {?number} end
 * @property {string} label
 * @property {string} heading
 * @property {boolean} subsection
 */
/** @typedef {Passage & { sections: PassageSection[] }} SectionedPassage */
/** @typedef {{ passages: SectionedPassage[], target: ?number, resume: ?number }} Excerpt */
/** @typedef {{ depth: number, label: ?string, heading: ?string, passage: number }} OutlineEntry */
/** @typedef {{ entries: OutlineEntry[], unlisted: number, passages: number }} Outline */

// The rest never travel.

/**
 * @typedef {object} Source A document, and the query whose words to mark in it.
 * @property {string} [url]
 * @property {string} [query]
 * @property {Place} [place] In blind mode it stands for both, and saves the round of postings.
 */
/** @typedef {{ passage?: number, seek?: Seek, quote?: string, label?: string }} Position */
/** @typedef {Excerpt & { place?: Place, requests: Sent[] }} Browsed */
/** @typedef {{ outline: ?Outline, requests: Sent[] }} Contents Null until all of it is read. */

const MAX_LABEL_TERMS = 8;
const QUOTE_WORDS = 8;

/**
 * Returns a position with hashes in place of its words.
 * @param {Position} position
 * @returns {Aim}
 */
export function aimAt({ passage = 0, seek, quote = "", label }) {
  const words = quote.match(/\S*[\p{L}\p{N}]\S*/gu)?.slice(0, QUOTE_WORDS) ?? [];
  const phrase = words.join(" ").replace(/["“”„«»*]/g, " ");
  const terms = label ? labelTerms(label).slice(-MAX_LABEL_TERMS) : [];
  const labels = terms.map((term) => termHash(term).toString(16).padStart(12, "0"));
  const quoted = parse(`"${phrase}"`).request;
  return { passage, seek, labels, quote: quoted.clauses.length ? quoted : undefined };
}
