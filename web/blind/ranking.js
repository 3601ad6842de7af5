/**
 * @file Ranking: puts documents in order, given the weighed words of a query.
 *
 * A score is BM25 over the whole document, plus rewards for covering the title and for words that
 * share a passage, times a small prior. `hushfind/ranking.py` is the same in Python; keep the
 * arithmetic in the same order.
 */

import { MAX_PASSAGES } from "./catalogue.js";
import { best } from "./numbers.js";
import { COUNT, HEADING } from "./postings.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Entry } from "./lexicon.js" */
/** @import { Flags } from "./numbers.js" */

/**
 * @typedef {object} Sought A word that counts towards the score.
 * @property {number} term
 * @property {Entry} entry
 * @property {number} shortenedBy
 * @property {boolean} alone False if it stands only in phrases.
 * @property {number} repeats
 */

const TITLE_COVERAGE = 0.5;
const EXACT_TITLE = 3.0;
const SHARED_PASSAGE = 0.25;
const PRIOR = 0.03 / 255;
const RERANKED = 30; // How many of the best documents are looked at passage by passage.
const SCORE_SCALE = 10_000;
const ABOVE_ANY_SCORE = 2 ** 28;
const ABOVE_ANY_RANK = 2 * MAX_PASSAGES; // There may be two segments.

// What a word gives a passage: mostly for being there, then for a heading, then for repeats.
const CELL_WORTH = Float64Array.from({ length: 2 * HEADING }, (_, cell) => {
  const count = cell & COUNT;
  return (count ? 1 : 0) + count / (count + 3) + (cell >= HEADING ? 0.5 : 0);
});

/**
 * Returns the documents best first, and scores by document. Those marked `firstClass` lead.
 * @param {Catalogue} catalogue
 * @param {Sought[]} words
 * @param {number[]} documents
 * @param {Flags} firstClass
 */
export function rank(catalogue, words, documents, firstClass) {
  const scores = new Int32Array(catalogue.size);
  for (const document of documents) scores[document] = documentScore(catalogue, words, document);
  const order = sorted(catalogue, documents, scores, firstClass);
  if (words.length > 1) {
    // The reward is never negative, so these stay ahead of all the rest.
    const top = order.slice(0, RERANKED);
    for (const document of top) {
      const worth = passageScore(words, bestPassage(catalogue, words, document));
      scores[document] += rounded(SHARED_PASSAGE * worth);
    }
    order.splice(0, RERANKED, ...sorted(catalogue, top, scores, firstClass));
  }
  return { order, scores };
}

/**
 * Returns the passage of a document that best answers the query.
 * @param {Catalogue} catalogue
 * @param {Sought[]} words
 * @param {number} document
 */
export function bestPassage(catalogue, words, document) {
  return best(catalogue.passagesOf(document), (passage) => passageScore(words, passage));
}

/**
 * @param {Sought[]} words
 * @param {number} passage
 */
function passageScore(words, passage) {
  let score = 0;
  for (const { entry } of words) score += CELL_WORTH[entry.cells[passage]] * entry.idf;
  return score;
}

/**
 * @param {Catalogue} catalogue
 * @param {Sought[]} words
 * @param {number} document
 */
function documentScore({ columns }, words, document) {
  let score = 0;
  let titleIdf = 0;
  let titleWords = 0;
  let wholeIdf = 0;
  for (const { entry, repeats } of words) {
    score += entry.scores[document];
    if (entry.inTitle[document]) titleIdf += entry.idf;
    titleWords += Math.min(entry.inTitle[document], repeats);
    wholeIdf += entry.idf;
  }
  if (titleWords) {
    const coverage = Math.min(titleWords / columns.title_length[document], 1);
    const exact = coverage === 1 && titleIdf === wholeIdf;
    score += titleIdf * (TITLE_COVERAGE * coverage + (exact ? EXACT_TITLE : 0));
  }
  return rounded(score * (1 + PRIOR * columns.prior[document]));
}

/** @param {number} score */
function rounded(score) {
  return Math.trunc(score * SCORE_SCALE + 0.5);
}

/**
 * Sorts by class, score and tie, packed in one number, which is several times faster.
 * @param {Catalogue} catalogue
 * @param {number[]} documents
 * @param {Int32Array} scores
 * @param {Flags} firstClass
 */
function sorted({ byTie, tieRank }, documents, scores, firstClass) {
  const keys = new Float64Array(documents).map((document) => {
    const demerit = (2 - firstClass[document]) * ABOVE_ANY_SCORE - 1 - scores[document];
    return demerit * ABOVE_ANY_RANK + tieRank[document];
  });
  return Array.from(keys.sort(), (key) => byTie[key % ABOVE_ANY_RANK]);
}
