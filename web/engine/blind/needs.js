/**
 * @file Chooses the pages of postings that a round reads for a query.
 *
 * It looks only at directories and rare words' lists, so its time does not grow with the collection.
 */

import { UNMARKED_TERMS } from "../analysis/stop_words.js";
import { WORD_FIELDS } from "../index/postings.js";
import { definitionTerms, rivalTerms } from "../results/definitions.js";
import { idf } from "../search/bm25.js";
import { flattened, structureTerms } from "../search/connectors.js";
import { headingTerms } from "../search/headings.js";
import { lookups } from "../search/matcher.js";
import { likeTerms } from "../search/more_like_this.js";
import { pairTerms, tripleTerms } from "../search/phrases.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";

/** @import { Lookup, TermReader } from "../search/term_reader.js" */
/** @import { Records } from "../snapshot/records.js" */
/** @import { SearchRequest } from "../wire/search.js" */

/**
 * @typedef {object} Need
 * @property {number[]} terms Those of one word, pair or place.
 * @property {boolean} [titles] Only their title lists.
 * @property {number} [weight] By default the root of their IDF.
 * @property {boolean} [isSlight] A stop word, which hardly changes a score.
 */

const PAIR_WEIGHT = 4;
const TITLE_WEIGHT = 2;
const NAME_WEIGHT = 16; // Of a name or a cited label, which is no use until it is read whole.
const FEW_PAGES = 2;

/**
 * Returns the pages to read of each table.
 * @param {TermReader} termReader
 * @param {SearchRequest} request
 */
export function pagesWanted(termReader, request) {
  const { lists, catalogue } = termReader;
  const { needs, spare } = needsOf(termReader, request);
  const weights = needs.map(
    ({ terms, weight }) => weight ?? Math.sqrt(idf(lists.unread(terms), catalogue.liveCount)),
  );
  return lists.records.map((records) => shareOut(records, needs, weights, spare));
}

/**
 * Returns what the query needs, and what it may turn out to.
 * @param {TermReader} termReader
 * @param {SearchRequest} request
 */
function needsOf(termReader, request) {
  const { filters, like, names = [], pinpoint = [] } = request;
  const { lists } = termReader;
  /** @type {(term: number) => Need} */
  const single = (term) => ({ terms: [term] });
  /** @type {(term: number) => Need} */
  const adjacent = (term) => ({ terms: [term], weight: PAIR_WEIGHT });
  /** @type {(word: Lookup) => Need} */
  const need = (word) => {
    const terms = termReader.termsOf(word);
    const isSlight = UNMARKED_TERMS.has(word.term) && !word.exact;
    return termReader.isSurelyCommon(word)
      ? { terms, titles: true, weight: TITLE_WEIGHT, isSlight }
      : { terms, isSlight };
  };
  const places = filters.flatMap(({ facet, value }) => (facet === "site" ? hashOf(value) : []));
  const needs = [...places, ...likeTerms(like)].map(single);
  for (const term of [...names, ...pinpoint]) needs.push({ terms: [hashOf(term)], weight: NAME_WEIGHT });
  needs.push(...structureTerms(request).map(adjacent));
  needs.push(...[...headingTerms(request), ...definitionTerms(request)].map(single));
  /** @type {Need[]} */
  const spare = [];
  /** @type {Need[]} Of common words, which count if hardly any title has them. */
  const texts = [];
  for (const clause of flattened(request)) {
    for (const choice of clause.any) {
      const words = lookups(clause, choice, false);
      const phrase = words.map(({ term }) => term);
      const pairs = pairTerms(phrase);
      const triples = lists.hasTriples ? tripleTerms(phrase).map(adjacent) : [];
      // One settles a phrase of three words. Those of a longer one only narrow it.
      (triples.length === 1 ? needs : spare).push(...triples);
      const own = words.map(need);
      needs.push(...pairs.map(adjacent), ...own);
      if (pairs.length) continue;
      const [[word], [{ terms, titles }]] = [words, own];
      if (titles) texts.push({ terms });
      if (titles || lists.unread([word.term]) > lists.records.length) continue;
      if (terms.some((term) => WORD_FIELDS.some((field) => lists.postings(term, field)))) continue;
      // Other forms matter only if the word is absent, and until then get spare reads.
      const others = choice.instead
        ? [choice.instead, ...rivalTerms(request, choice), ...choice.shorter]
        : choice.shorter;
      const forms = others.map((each) => need({ ...word, term: hashOf(each), forms: [] }));
      (lists.unread(terms) ? spare : needs).push(...forms);
    }
  }
  return { needs, spare: [...spare, ...texts] };
}

/**
 * Short lists come first and whole, the shortest first. The others share by their weights.
 * If there are more needs than reads, stop words take what is left.
 * @param {Records} records
 * @param {Need[]} needs
 * @param {number[]} weights
 * @param {Need[]} spare
 */
function shareOut(records, needs, weights, spare) {
  /** @param {Need} need */
  const pagesOf = ({ terms, titles }) => oneRound(records.lacking(terms, titles));
  const turns = needs.map(pagesOf).flatMap((pages, need) =>
    pages.map((page, at) => ({
      page,
      waits: Number(needs[need].isSlight === true && needs.length > READS_PER_ROUND),
      turn: pages.length <= FEW_PAGES ? -1 / pages.length : (1 + at) / weights[need],
    })),
  );
  const wanted = turns.sort((a, b) => a.waits - b.waits || a.turn - b.turn).map(({ page }) => page);
  return oneRound([...wanted, ...spare.flatMap(pagesOf)]);
}

/**
 * Returns as many different pages as a round reads.
 * @param {Iterable<number>} pages
 */
function oneRound(pages) {
  /** @type {Set<number>} */
  const found = new Set();
  for (const page of pages) if (found.add(page).size === READS_PER_ROUND) break;
  return [...found];
}

/** @param {string} digits */
function hashOf(digits) {
  return parseInt(digits, 16);
}
