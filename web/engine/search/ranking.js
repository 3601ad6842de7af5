/**
 * @file Ranking: scores the matching documents and puts the best in order.
 *
 * A score is BM25, plus boosts for headings, expansion fields, covering the title and naming a
 * section, times the static rank. The best few are then reranked by how many of the words share a
 * passage.
 */

import { MAX_PASSAGES } from "../index/catalogue.js";
import { COUNT, Field } from "../index/postings.js";
import { best, firstFew, locate, lowerBound, release } from "../runtime/numbers.js";
import { WEIGHTS, WITH_HINTS } from "./expansion_fields.js";
import { staticRank } from "./static_rank.js";
import { CELL_SCORES } from "./term_frequencies.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Flags, Integers } from "../runtime/numbers.js" */
/** @import { QueryTerm } from "./term_reader.js" */

const SECTION_REWARD = 2.0; // For a heading that is the whole query.
const NAMING_LINKS = 4; // The count of a word in link texts, from which it names their target.
const TITLE_COVERAGE = 1.0;
const EXACT_TITLE = 3.0;
const SHARED_PASSAGE = 0.25;
const SECTION_PASSAGE = 1.0; // More than repeats and other headings can give a passage.
const TITLE_OVER_SECTION = SECTION_REWARD + SHARED_PASSAGE * SECTION_PASSAGE;
const RERANKED = 30; // How many of the best documents are looked at passage by passage.
const SCORE_SCALE = 10_000;
const FIRST_PAGE = 10;
const MAX_PER_SITE = 7; // On the first page, if other sites have good results.
const GOOD_SHARE = 0.75; // A good result has at least this share of the tenth score.
const ABOVE_ANY_SCORE = 2 ** 28;
const ABOVE_ANY_RANK = 2 * MAX_PASSAGES; // There may be two segments.

/**
 * Returns the documents best first, and scores by document. Those marked `firstClass` lead.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {Int32Array} documents In ascending order. They are sorted in place.
 * @param {Flags} firstClass
 * @param {?Integers} precedence Within a class the highest leads, whatever its score.
 */
export function rank(catalogue, words, documents, firstClass, precedence) {
  const scores = documentScores(catalogue, words, documents);
  /** @param {Int32Array} some */
  const putInOrder = (some) => {
    sortBy(some, firstClass, scores, catalogue.tieRank, catalogue.byTie);
    if (precedence) sortBy(some, firstClass, precedence, null, some.slice());
  };
  putInOrder(documents);
  if (words.length > 1) {
    // The reward is never negative, so these stay ahead of all the rest.
    const top = documents.subarray(0, RERANKED);
    for (const document of top) {
      const worth = passageScores(catalogue, words, document).reduce((a, b) => Math.max(a, b));
      scores[document] += rounded(SHARED_PASSAGE * worth);
    }
    putInOrder(top);
  }
  if (words.length && !precedence && documents.length > FIRST_PAGE) {
    diversify(catalogue, documents, scores, firstClass);
  }
  return { order: documents, scores };
}

/**
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {Int32Array} documents
 */
function documentScores(catalogue, words, documents) {
  const scores = new Int32Array(catalogue.size);
  const { sums, titles } = wordScores(catalogue, words, documents);
  const sections = sectionRewards(catalogue, words, documents);
  for (let at = 0; at < documents.length; at++) {
    const own = sums[at] + titles[at] + sections[at];
    scores[documents[at]] = rounded(own * staticRank(catalogue, documents[at]));
  }
  release(sums, titles, sections);
  return scores;
}

/**
 * Gives the last places of a site that dominates the first page to other sites' results.
 * @param {Catalogue} catalogue
 * @param {Int32Array} order
 * @param {Int32Array} scores
 * @param {Flags} firstClass
 */
function diversify({ columns: { site } }, order, scores, firstClass) {
  const page = [...order.subarray(0, FIRST_PAGE)];
  const tenth = page[FIRST_PAGE - 1];
  /** @param {number} document */
  const sameSite = (document) => page.filter((other) => site[other] === site[document]);
  /** @param {number} document */
  const isPeer = (document) => firstClass[document] === firstClass[tenth];
  const dominant = best(page, (document) => sameSite(document).length);
  const excess = sameSite(dominant).slice(MAX_PER_SITE).filter(isPeer);
  const promoted = firstFew(
    order.subarray(FIRST_PAGE),
    excess.length,
    (d) => site[d] !== site[dominant] && isPeer(d) && scores[d] >= GOOD_SHARE * scores[tenth],
  );
  const displaced = excess.slice(excess.length - promoted.length);
  const staying = page.filter((document) => !displaced.includes(document));
  for (const each of promoted) order.copyWithin(1, 0, order.indexOf(each, FIRST_PAGE));
  order.set([...staying, ...promoted, ...displaced]);
}

/**
 * Returns the passage of a document that best answers the query.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {number} document
 */
export function bestPassage(catalogue, words, document) {
  const scores = passageScores(catalogue, words, document);
  return catalogue.first[document] + scores.indexOf(scores.reduce((a, b) => Math.max(a, b)));
}

/**
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {number} document
 */
function passageScores({ columns, first }, words, document) {
  const scores = new Float64Array(columns.passages[document]);
  for (const { stats } of words) {
    const cells = stats.cellsOf(document);
    for (let at = 0; at < cells.length; at++) scores[at] += CELL_SCORES[cells[at]] * stats.idf;
  }
  const [headings, start] = [words[0]?.headings ?? new Int32Array(), first[document]];
  for (let at = lowerBound(headings, start); headings[at] < start + scores.length; at++) {
    scores[headings[at] - start] += SECTION_PASSAGE * wholeIdf(words);
  }
  return scores;
}

/**
 * Returns what the documents get for a section whose heading is the query. Those that links call by
 * its words get as much.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {Int32Array} documents In ascending order.
 */
export function sectionRewards({ documentOf }, words, documents) {
  const rewards = new Float64Array(documents.length);
  const reward = SECTION_REWARD * wholeIdf(words);
  const headings = words[0]?.headings ?? [];
  for (const passage of headings) {
    const at = locate(documents, documentOf[passage]);
    if (at >= 0) rewards[at] = reward;
  }
  const anchors = words.map(({ stats }) => stats.expansions.get(Field.ANCHOR));
  for (let at = 0; headings.length && at < documents.length; at++) {
    if (anchors.every((counts) => counts && counts[documents[at]] >= NAMING_LINKS)) {
      rewards[at] = reward;
    }
  }
  return rewards;
}

/** @param {QueryTerm[]} words */
function wholeIdf(words) {
  return words.reduce((sum, { stats }) => sum + stats.idf, 0);
}

/**
 * Returns a word's IDF, once for each time that the query has it.
 * @param {QueryTerm} word
 */
export function weightOf({ stats, repeats }) {
  return stats.idf * repeats;
}

/**
 * Returns for each document the sum of what each word gives it by itself, and what it gets for how
 * much of its title the words cover.
 * @param {Catalogue} catalogue
 * @param {QueryTerm[]} words
 * @param {Int32Array} documents In ascending order.
 */
export function wordScores({ columns }, words, documents) {
  const sums = new Float64Array(documents.length);
  const titles = new Float64Array(documents.length);
  const titleWords = new Uint16Array(documents.length);
  for (const word of words) addWord(word, documents, sums, titles, titleWords);
  const whole = wholeIdf(words);
  const forExact = EXACT_TITLE + (words[0]?.headings?.length ? TITLE_OVER_SECTION : 0);
  for (let at = 0; at < documents.length; at++) {
    if (!titleWords[at]) continue;
    const coverage = Math.min(titleWords[at] / columns.title_length[documents[at]], 1);
    const exact = coverage === 1 && titles[at] === whole;
    titles[at] *= TITLE_COVERAGE * coverage + (exact ? forExact : 0);
  }
  release(titleWords);
  return { sums, titles };
}

/**
 * @param {QueryTerm} word
 * @param {Int32Array} documents
 * @param {Float64Array} sums
 * @param {Float64Array} titleIdfs
 * @param {Uint16Array} titleWords
 */
function addWord(word, documents, sums, titleIdfs, titleWords) {
  const [{ stats, repeats }, weight] = [word, weightOf(word)];
  const { having, scores, marks, partial, guess, idf, expansions } = stats;
  const [anchors, related] = [expansions.get(Field.ANCHOR), expansions.get(WITH_HINTS)];
  for (let at = 0, own = lowerBound(having, documents[0]); at < documents.length; at++) {
    const document = documents[at];
    while (own < having.length && having[own] < document) own++;
    let score = partial ? guess(document) : 0;
    if (own < having.length && having[own] === document) {
      score = scores[own];
      if (marks[own] & COUNT) titleIdfs[at] += idf;
      titleWords[at] += Math.min(marks[own] & COUNT, repeats);
    }
    if (anchors) score += WEIGHTS[Field.ANCHOR] * anchors[document];
    if (related) score += WEIGHTS[Field.RELATED] * related[document];
    sums[at] += weight * score;
  }
}

/** @param {number} score */
export function rounded(score) {
  return Math.floor(score * SCORE_SCALE + 0.5);
}

/**
 * Sorts by class, worth and rank, packed in one number, which is several times faster.
 * @param {Int32Array} documents
 * @param {Flags} firstClass
 * @param {Integers} worths
 * @param {?Int32Array} ranks Without them, equals stay in their order.
 * @param {Int32Array} byRank
 */
function sortBy(documents, firstClass, worths, ranks, byRank) {
  const keys = new Float64Array(documents.length);
  for (let at = 0; at < keys.length; at++) {
    const document = documents[at];
    const sortKey = (2 - firstClass[document]) * ABOVE_ANY_SCORE - 1 - worths[document];
    keys[at] = sortKey * ABOVE_ANY_RANK + (ranks ? ranks[document] : at);
  }
  keys.sort();
  for (let at = 0; at < keys.length; at++) documents[at] = byRank[keys[at] & (ABOVE_ANY_RANK - 1)];
  release(keys);
}
