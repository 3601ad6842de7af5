/** @file Finds the sections whose heading is the whole query. The index has a term for each. */

import { UNMARKED_TERMS } from "../analysis/stop_words.js";
import { hexHash, termHash } from "../analysis/terms.js";
import { Field } from "../index/postings.js";

/** @import { SearchRequest } from "../wire/search.js" */
/** @import { QueryTerm, TermReader } from "./term_reader.js" */

const MAX_HEADING_TERMS = 8;

/**
 * Returns the term of the heading that a query spells out, if it is just words and phrases.
 * @param {SearchRequest} request
 */
export function headingTerms({ clauses, pinpoint, subject, question }) {
  const wanted = clauses.filter(({ occur }) => occur !== "not").map(({ any }) => any);
  const hasSyntax = wanted.some(
    ([one, other]) => other || one.title || (one.exact && one.forms?.length) || !one.terms.length,
  );
  if (hasSyntax || pinpoint?.length) return [];
  const digits = wanted
    .flatMap(([one]) => one.terms)
    .filter((term) => !UNMARKED_TERMS.has(parseInt(term, 16)));
  // The parser takes `definition of` off a query, but a heading keeps it.
  if (subject?.length && !question) digits.unshift(hexHash("definition"));
  const isHeading = digits.length && digits.length <= MAX_HEADING_TERMS;
  return isHeading ? [termHash(["¶", ...digits].join(" "))] : [];
}

/**
 * Tells the query's words in which passages they make up a heading.
 * @param {TermReader} termReader
 * @param {SearchRequest} request
 * @param {QueryTerm[]} words
 */
export function findHeadings(termReader, request, words) {
  for (const term of headingTerms(request)) {
    termReader.unread([term]); // The result is partial until this list is read.
    const passages = termReader.lists.postings(term, Field.LABEL)?.passages;
    for (const word of words) word.headings = passages;
  }
}
