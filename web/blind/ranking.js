/**
 * @file Ranking: puts documents in order, given the weighed words of a query.
 *
 * A score is BM25 over the whole document, plus rewards for covering the title and for words that
 * share a passage, times the document's standing. `hushfind/ranking.py` is the same in Python;
 * keep the arithmetic in the same order.
 */

import { MAX_PASSAGES } from "./catalogue.js";
import { best } from "./numbers.js";
import { COUNT, HEADING } from "./postings.js";
import { standing } from "./standing.js";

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
 * @property {boolean} [corrected]
 */

const TITLE_COVERAGE = 1.0;
const EXACT_TITLE = 3.0;
const SHARED_PASSAGE = 0.25;
const RERANKED = 30; // How many of the best documents are looked at passage by passage.
const SCORE_SCALE = 10_000;
const FIRST_PAGE = 10;
const MOST_OF_A_SITE = 7; // On the first page, as long as other sites have good answers:
const GOOD_SHARE = 0.75; // those with this share of the tenth score.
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
 * @param {?Int32Array} precedence Within a class the highest leads, whatever its score.
 */
export function rank(catalogue, words, documents, firstClass, precedence) {
  const scores = new Int32Array(catalogue.size);
  for (const document of documents) {
    const own = wordScore(words, document) + titleReward(catalogue, words, document);
    scores[document] = rounded(own * standing(catalogue, document));
  }
  /** @param {number[]} some */
  const inOrder = (some) => {
    const byScore = sorted(catalogue, some, scores, firstClass);
    if (!precedence) return byScore;
    return byScore.sort((a, b) => firstClass[b] - firstClass[a] || precedence[b] - precedence[a]);
  };
  const order = inOrder(documents);
  if (words.length > 1) {
    // The reward is never negative, so these stay ahead of all the rest.
    const top = order.slice(0, RERANKED);
    for (const document of top) {
      const worth = passageScore(words, bestPassage(catalogue, words, document));
      scores[document] += rounded(SHARED_PASSAGE * worth);
    }
    order.splice(0, RERANKED, ...inOrder(top));
  }
  const mayCrowd = words.length && !precedence && order.length > FIRST_PAGE;
  return { order: mayCrowd ? diversified(catalogue, order, scores, firstClass) : order, scores };
}

/**
 * Gives the last places of a site that crowds the first page to good answers of others.
 * @param {Catalogue} catalogue
 * @param {number[]} order
 * @param {Int32Array} scores
 * @param {Flags} firstClass
 */
function diversified({ columns: { site } }, order, scores, firstClass) {
  const page = order.slice(0, FIRST_PAGE);
  const tenth = page[FIRST_PAGE - 1];
  /** @param {number} document */
  const fellows = (document) => page.filter((other) => site[other] === site[document]);
  /** @param {number} document */
  const isPeer = (document) => firstClass[document] === firstClass[tenth];
  const crowding = best(page, (document) => fellows(document).length);
  const excess = fellows(crowding).slice(MOST_OF_A_SITE).filter(isPeer);
  if (!excess.length) return order;
  const rest = order.slice(FIRST_PAGE);
  const guests = rest
    .filter(
      (d) => site[d] !== site[crowding] && isPeer(d) && scores[d] >= GOOD_SHARE * scores[tenth],
    )
    .slice(0, excess.length);
  const displaced = excess.slice(excess.length - guests.length);
  const staying = page.filter((document) => !displaced.includes(document));
  return staying.concat(
    guests,
    displaced,
    rest.filter((document) => !guests.includes(document)),
  );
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
 * Returns the sum of what each word gives a document by itself.
 * @param {Sought[]} words
 * @param {number} document
 */
export function wordScore(words, document) {
  let score = 0;
  for (const { entry } of words) score += entry.idf * entry.scores[document];
  return score;
}

/**
 * Returns what a document gets for how much of its title the words cover.
 * @param {Catalogue} catalogue
 * @param {Sought[]} words
 * @param {number} document
 */
export function titleReward({ columns }, words, document) {
  let titleIdf = 0;
  let titleWords = 0;
  let wholeIdf = 0;
  for (const { entry, repeats } of words) {
    if (entry.inTitle[document]) titleIdf += entry.idf;
    titleWords += Math.min(entry.inTitle[document], repeats);
    wholeIdf += entry.idf;
  }
  if (!titleWords) return 0;
  const coverage = Math.min(titleWords / columns.title_length[document], 1);
  const exact = coverage === 1 && titleIdf === wholeIdf;
  return titleIdf * (TITLE_COVERAGE * coverage + (exact ? EXACT_TITLE : 0));
}

/** @param {number} score */
export function rounded(score) {
  return Math.floor(score * SCORE_SCALE + 0.5);
}

/**
 * Sorts by class, score and tie, packed in one number, which is several times faster.
 * @param {Catalogue} catalogue
 * @param {number[]} documents
 * @param {Int32Array} scores
 * @param {Flags} firstClass
 */
function sorted({ byTie, tieRank }, documents, scores, firstClass) {
  const keys = Float64Array.from(documents);
  keys.forEach((document, at) => {
    const demerit = (2 - firstClass[document]) * ABOVE_ANY_SCORE - 1 - scores[document];
    keys[at] = demerit * ABOVE_ANY_RANK + tieRank[document];
  });
  keys.sort();
  return documents.map((_, at) => byTie[keys[at] % ABOVE_ANY_RANK]);
}
