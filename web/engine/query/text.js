/** @file Typed text, and the values of filters, in the form in which they are compared. */

import { fold, withoutNoteMarks } from "../analysis/terms.js";

/** @import { Facet } from "../wire/search.js" */

const QUOTES = /["“”„‟«»「」]/g;
const SPACES = /[\x00-\x20\x85\u1680\u2028\u2029]+/g;
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });
const CITING = /^(?:(?:sub)?section|sec|ss?|art(?:icle)?|para(?:graph)?|§+)\.? ?(?=[a-z]?[0-9])/;

/**
 * Returns typed text normalised, with one kind of quote and single spaces.
 * @param {string} text
 */
export function tidy(text) {
  return withoutNoteMarks(text).replace(QUOTES, '"').replace(SPACES, " ");
}

/**
 * Returns a filter's value as it is hashed, the same for a query and for a document.
 * @param {Facet | "section"} facet
 * @param {string} text
 */
export function filterValue(facet, text) {
  const value = fold(text).replace(QUOTES, " ").replace(SPACES, " ").trim();
  if (facet === "lang") return value.split(/[-_]/)[0];
  if (facet === "type") return value.replace(/^\./, "");
  const bare = facet === "site" ? value.replace(/^(?:https?:\/\/)?(?:www\.)?/, "") : value;
  return bare.replace(/(?<!\/)\/+$/, "");
}

/**
 * Returns a label or heading folded, and without an `s.` or `Article` before its number.
 * @param {string} text
 */
export function sectionName(text) {
  const plain = filterValue("section", text).replaceAll("’", "'").replaceAll(" (", "(");
  return plain.replace(CITING, "").replace(/(?<![.:,])[.:,]+$/, "");
}

/**
 * As Python's `unquote`: a byte that is not UTF-8 becomes U+FFFD, and a stray `%` stays.
 * @param {string} text
 */
export function percentDecoded(text) {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) =>
    UTF8.decode(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16))),
  );
}
