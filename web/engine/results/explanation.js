/** @file Explains a result: splits its score into named parts. */

import { Field, HEADING } from "../index/postings.js";
import { locate } from "../runtime/numbers.js";
import { expansionScore } from "../search/expansion_fields.js";
import { rounded, sectionRewards, weightOf, wordScores } from "../search/ranking.js";
import { shares, staticRank } from "../search/static_rank.js";
import { HEADING_REWARD } from "../search/term_reader.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { QueryTerm, TermStats } from "../search/term_reader.js" */

/**
 * Returns the parts of a document's score that are not 0. They add up to it.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {number} document
 * @param {number} score
 * @returns {Record<string, number>}
 */
export function explain(catalogue, words, document, score) {
  /** @param {(stats: TermStats) => number} worth */
  const weighted = (worth) => words.reduce((all, each) => all + weightOf(each) * worth(each.stats), 0);
  const {
    sums: [sum],
    titles: [title],
  } = wordScores(catalogue, words, Int32Array.of(document));
  const [section] = sectionRewards(catalogue, words, Int32Array.of(document));
  const own = sum + title + section;
  /** @type {Record<string, number>} */
  const worths = {
    title,
    headings:
      weighted(({ having, marks }) =>
        marks[locate(having, document)] & HEADING ? HEADING_REWARD : 0,
      ) + section,
    anchors: weighted(({ expansions }) => expansionScore(expansions, Field.ANCHOR, document)),
    related: weighted(({ expansions }) => expansionScore(expansions, Field.RELATED, document)),
  };
  for (const [name, share] of Object.entries(shares(catalogue, document)))
    worths[name] = own * share;
  /** @type {[string, number][]} */
  const parts = Object.entries(worths).map(([name, worth]) => [name, rounded(worth)]);
  parts.push(["passage", score - rounded(own * staticRank(catalogue, document))]);
  parts.unshift(["words", parts.reduce((rest, [, part]) => rest - part, score)]);
  return Object.fromEntries(parts.filter(([, part]) => part));
}
