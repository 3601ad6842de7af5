/** @file Looks a word up: finds its family and postings, and scores it in each document. */

import { STOP_TERMS, STOP_WORD_WEIGHT } from "../analysis/stop_words.js";
import { COUNT, EXPANSION_FIELDS, Field, HEADING, WORD_FIELDS, discard } from "../index/postings.js";
import * as bm25 from "./bm25.js";
import { COMMON_IDF, leastDocuments } from "./common_words.js";
import { expansionsOf } from "./expansion_fields.js";
import { FIELD_WEIGHTS, cellsOf, sumPostings } from "./term_frequencies.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { KnownLists } from "../snapshot/reader.js" */
/** @import { List } from "./term_frequencies.js" */

/**
 * @typedef {object} Lookup A word to look up.
 * @property {number} term
 * @property {boolean} exact
 * @property {number[]} forms Other terms that are to count as it.
 * @property {boolean} inFull Even if it is common.
 */

/**
 * @typedef {object} TermStats One word's statistics, with its family unless it was quoted.
 * @property {number[]} terms In ascending order.
 * @property {number} documents Those that were seen, and about how many more there are to read.
 * @property {number} seen
 * @property {boolean} partial There is more to read.
 * @property {boolean} common Only its titles count, and `documents` is a lower bound.
 * @property {number} idf
 * @property {Int32Array} having The documents where it was seen, in order.
 * @property {Float64Array} scores For each of those, before expansion fields and the weight.
 * @property {Uint8Array} marks For each of those, the count in the title and the heading flag.
 * @property {(document: number) => number} guess The score of any other document.
 * @property {import("./expansion_fields.js").Expansions} expansions
 * @property {(document: number) => Uint8Array} cellsOf By passage, a count and the heading flag.
 */

/**
 * @typedef {object} QueryTerm A word that counts towards the score.
 * @property {number} term
 * @property {TermStats} stats
 * @property {number} shortenedBy
 * @property {boolean} alone False if it stands only in phrases.
 * @property {number} repeats
 * @property {boolean} [corrected]
 * @property {boolean} [quoted]
 * @property {Int32Array} [headings] The passages where the whole query is a section's heading.
 */

const MAX_FREQUENCY = 65_535 / 16;
export const HEADING_REWARD = 1.5;
const UNREAD_SHARE = 0.45; // The share of its top score assumed for an unread posting.

/** Nothing is cached between searches, so timing cannot show that a word was repeated. */
export class TermReader {
  /** Something that was asked for has not been read in full. */
  partial = false;
  /** @type {Map<string, TermStats>} A long query repeats the words that are slowest to score. */
  #cache = new Map();

  /**
   * @param {Catalogue} catalogue
   * @param {KnownLists} lists
   * @param {number} largeDocuments
   */
  constructor(catalogue, lists, largeDocuments) {
    this.catalogue = catalogue;
    this.lists = lists;
    this.isLarge = catalogue.liveCount >= largeDocuments;
  }

  /**
   * Returns the terms that a word may stand for.
   * @param {Lookup} word
   */
  termsOf({ term, exact, forms }) {
    return [...new Set([...(exact ? [term] : this.lists.families.family(term)), ...forms])];
  }

  /**
   * Returns about how many documents of these terms, or of their titles, are still unread.
   * @param {number[]} terms
   */
  unread(terms, titles = false) {
    const count = this.lists.unread(terms, titles);
    this.partial ||= count > 0;
    return count;
  }

  /**
   * Returns a word's statistics and scores.
   * @param {Lookup} word
   * @returns {TermStats}
   */
  stats(word) {
    const key = [word.term, word.exact, word.inFull, ...word.forms].join();
    const stats = this.#cache.get(key) ?? this.#compute(word);
    this.#cache.set(key, stats);
    return stats;
  }

  /**
   * Says whether a word of a phrase is common.
   * @param {number} term
   */
  isCommon(term) {
    return this.isLarge && this.stats({ term, exact: true, forms: [], inFull: false }).common;
  }

  /**
   * Says whether only a word's titles count, if that is known without reading its lists.
   * @param {Lookup} word
   */
  isSurelyCommon({ term, exact, inFull }) {
    const [least] = this.lists.counted(term, exact);
    return this.isLarge && !inFull && least >= leastDocuments(this.catalogue.liveCount);
  }

  /** @param {Lookup} word */
  #compute(word) {
    if (this.isSurelyCommon(word)) return this.#inTitles(word);
    const stats = this.#inFull(word);
    if (word.inFull || !this.isLarge) return stats;
    // The directories' counts are closer than an estimate from the records.
    const [least, most] = stats.partial ? this.lists.counted(word.term, word.exact) : [0, 0];
    const likely = Math.max(stats.seen, Math.floor((least + most) / 2));
    if (likely < leastDocuments(this.catalogue.liveCount)) return stats;
    return { ...this.#inTitles(word), partial: stats.partial };
  }

  /**
   * @param {Lookup} word
   * @returns {TermStats}
   */
  #inTitles(word) {
    const { catalogue } = this;
    const terms = this.termsOf(word).sort((a, b) => a - b);
    const lists = this.#listsOf(terms, [Field.TITLE]);
    const { having, frequencies, marks } = sumPostings(catalogue, word.term, lists);
    lists.forEach(discard);
    return {
      terms,
      documents: leastDocuments(catalogue.liveCount),
      seen: having.length,
      partial: this.unread(terms, true) > 0,
      common: true,
      idf: COMMON_IDF * weightOf(word),
      having,
      scores: scored(catalogue, having, frequencies, marks, 0),
      marks,
      guess: () => 0,
      expansions: new Map(),
      cellsOf: (document) => cellsOf(catalogue, [], document),
    };
  }

  /**
   * @param {Lookup} word
   * @returns {TermStats}
   */
  #inFull(word) {
    const { catalogue } = this;
    const { liveCount } = catalogue;
    const { term, exact, forms } = word;
    const family = this.termsOf(word);
    const unread = this.unread(family);
    let terms = family;
    let lists = this.#listsOf(terms, WORD_FIELDS);
    if (!unread && !lists.some((list) => list.term === term)) {
      // Only removed documents knew this word's stems, and they must leave no trace.
      const own = [...this.lists.families.members(term), ...forms];
      terms = terms.filter((member) => own.includes(member));
      lists = lists.filter((list) => own.includes(list.term));
    }
    const expansions = expansionsOf(catalogue, term, this.#listsOf(terms, EXPANSION_FIELDS));
    const { having, frequencies, marks } = sumPostings(catalogue, term, lists);
    const seen = having.length;
    const [least, most] = unread ? this.lists.counted(term, exact) : [0, 0];
    const documents = least
      ? Math.max(seen, Math.floor((least + most) / 2))
      : Math.min(liveCount, seen + unread);
    const chance = (documents - seen) / Math.max(1, liveCount - seen);
    const texts = lists.filter(({ field }) => field === Field.TEXT);
    lists.filter(({ field }) => field !== Field.TEXT).forEach(discard);
    const present = unread ? family : [...new Set(lists.map((list) => list.term))];
    return {
      terms: present.sort((a, b) => a - b),
      documents,
      seen,
      partial: unread > 0,
      common: false,
      idf: bm25.idf(documents, liveCount) * weightOf(word),
      having,
      scores: scored(catalogue, having, frequencies, marks, chance),
      marks,
      guess: (document) => (bm25.K1 + 1) * unreadShare(catalogue, chance, document),
      expansions,
      cellsOf: (document) => cellsOf(catalogue, texts, document),
    };
  }

  /**
   * @param {number[]} terms
   * @param {number[]} fields
   * @returns {List[]}
   */
  #listsOf(terms, fields) {
    return terms.flatMap((term) =>
      fields.flatMap((field) => {
        const postings = this.lists.postings(term, field);
        return postings ? { ...postings, term, field } : [];
      }),
    );
  }
}

/** @param {Lookup} word */
function weightOf({ term, exact }) {
  return STOP_TERMS.has(term) && !exact ? STOP_WORD_WEIGHT : 1;
}

/**
 * Turns frequencies into scores, in place.
 * @param {Catalogue} catalogue
 * @param {Int32Array} having
 * @param {Float64Array} frequencies
 * @param {Uint8Array} marks
 * @param {number} chance That a document has the word in postings that are not read.
 */
function scored(catalogue, having, frequencies, marks, chance) {
  for (let at = 0; at < having.length; at++) {
    const own = Math.min(frequencies[at], MAX_FREQUENCY);
    let worth = bm25.saturation(own, bm25.lengthNorm(catalogue.relativeLength(having[at])));
    // The title's list may have been read without the others.
    if (chance && own <= FIELD_WEIGHTS[Field.TITLE] * (marks[at] & COUNT)) {
      worth += (bm25.K1 + 1 - worth) * unreadShare(catalogue, chance, having[at]);
    }
    frequencies[at] = worth + (marks[at] & HEADING ? HEADING_REWARD : 0);
  }
  return frequencies;
}

/**
 * Estimates the share of a word's top score in unread postings. Long texts get more.
 * @param {Catalogue} catalogue
 * @param {number} chance
 * @param {number} document
 */
function unreadShare(catalogue, chance, document) {
  const odds = 2 * chance * (catalogue.relativeLength(document) + 1);
  return (UNREAD_SHARE * odds) / (1 - chance + odds);
}
