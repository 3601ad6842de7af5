/**
 * @file Why this result: takes a score apart again.
 *
 * `hushfind/results/explanation.py` is the same in Python.
 */

import { heardWorth } from "../search/expansion_fields.js";
import { HEADING_REWARD } from "../search/term_reader.js";
import { locate } from "../runtime/numbers.js";
import { Field, HEADING } from "../index/postings.js";
import { rounded, weigh } from "../search/ranking.js";
import { shares, standing } from "../search/static_rank.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Entry } from "../search/term_reader.js" */
/** @import { QueryTerm } from "../search/ranking.js" */

/**
 * Returns the parts of a document's score that are not 0. They add up to it.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {number} document
 * @param {number} score
 * @returns {Record<string, number>}
 */
export function explain(catalogue, words, document, score) {
  /** @param {(entry: Entry) => number} worth */
  const weighed = (worth) => words.reduce((all, { entry }) => all + entry.idf * worth(entry), 0);
  const {
    sums: [sum],
    titles: [title],
  } = weigh(catalogue, words, Int32Array.of(document));
  const own = sum + title;
  /** @type {Record<string, number>} */
  const worths = {
    title,
    headings: weighed(({ having, marks }) =>
      marks[locate(having, document)] & HEADING ? HEADING_REWARD : 0,
    ),
    anchors: weighed(({ heard }) => heardWorth(heard, Field.ANCHOR, document)),
    related: weighed(({ heard }) => heardWorth(heard, Field.RELATED, document)),
  };
  for (const [name, share] of Object.entries(shares(catalogue, document)))
    worths[name] = own * share;
  /** @type {[string, number][]} */
  const parts = Object.entries(worths).map(([name, worth]) => [name, rounded(worth)]);
  parts.push(["passage", score - rounded(own * standing(catalogue, document))]);
  parts.unshift(["words", parts.reduce((rest, [, part]) => rest - part, score)]);
  return Object.fromEntries(parts.filter(([, part]) => part));
}
