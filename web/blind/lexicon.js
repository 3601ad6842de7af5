/**
 * @file Looks a word up: finds its family and postings, and weighs it in every document.
 *
 * `hushfind/lexicon.py` and `ranking.py` are the same in Python; keep the arithmetic in the same
 * order.
 */

import { hear, heardWorth } from "./hearsay.js";
import { COUNT, Field, HEADING, HEARSAY_FIELDS, WORD_FIELDS } from "./postings.js";
import { SMALL_TERMS, SMALL_WEIGHT } from "./small-words.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Families } from "./families.js" */
/** @import { Postings } from "./postings.js" */
/** @import { KnownLists } from "./snapshot.js" */

/**
 * @typedef {object} Entry One word, with its family unless it was quoted.
 * @property {number[]} terms In ascending order.
 * @property {number} documents Those that were seen, and about how many more there are to read.
 * @property {number} seen
 * @property {boolean} partial There is more to read.
 * @property {Float32Array} frequency For each document; above 0 exactly where the word was seen.
 * @property {number} idf
 * @property {Float64Array} scores For each document, before the weight.
 * @property {Uint8Array} inTitle For each document, how often.
 * @property {Uint8Array} inHeading For each document.
 * @property {import("./hearsay.js").Heard} heard
 * @property {Uint8Array} cells For each passage, a count and the heading flag.
 */
/** @typedef {Postings & { term: number, field: number }} List */

const SATURATION = 2.0; // BM25's k1.
const LENGTH_EFFECT = 0.75; // BM25's b.
// What one occurrence counts as. Eighths add up exactly, in any order.
const RELATIVE = 0.875;
const FIELD_WEIGHTS = [1.0, 1.5, 1.5];
const MAX_FREQUENCY = 65_535 / 16;
export const HEADING_REWARD = 1.5;
const UNREAD_WORTH = 1.5; // What a word is taken to give a document that has it, until that is read.

/** It keeps nothing between searches, so a repeated word is no quicker than a new one. */
export class Lexicon {
  /** Something that was asked for has not been read in full. */
  partial = false;
  #families;

  /**
   * @param {Catalogue} catalogue
   * @param {Families[]} families Those of each segment.
   * @param {KnownLists} lists
   */
  constructor(catalogue, families, lists) {
    this.catalogue = catalogue;
    this.lists = lists;
    this.#families = families;
  }

  /**
   * Returns the terms that a word may stand for.
   * @param {number} term
   * @param {boolean} exact
   */
  family(term, exact) {
    if (exact) return [term];
    const stems = [term, ...this.#families.flatMap((own) => own.stems(term))];
    return [...new Set(stems.flatMap((stem) => this.#members(stem)))];
  }

  /**
   * Returns about how many documents of these terms have not been read.
   * @param {number[]} terms
   */
  unread(terms) {
    const count = this.lists.unread(terms);
    this.partial ||= count > 0;
    return count;
  }

  /**
   * Returns the weight of a word that so many documents have.
   * @param {number} documents
   */
  idf(documents) {
    const lacking = Math.max(0, this.catalogue.liveCount - documents);
    const rarity = Math.log(1 + (lacking + 0.5) / (documents + 0.5));
    // Logarithms differ in their last bit from one language to the next.
    return Math.ceil(rarity * 1024) / 1024;
  }

  /**
   * Returns a word, weighed.
   * @param {number} term
   * @param {boolean} exact
   * @param {number[]} forms Other terms that are to count as it.
   * @returns {Entry}
   */
  entry(term, exact, forms = []) {
    const { liveCount, averageLength, columns } = this.catalogue;
    const family = [...new Set([...this.family(term, exact), ...forms])];
    const unread = this.unread(family);
    let terms = family;
    let lists = this.#listsOf(terms, WORD_FIELDS);
    if (!unread && !lists.some((list) => list.term === term)) {
      // Only removed documents knew this word's stems, and they must leave no trace.
      const own = [...this.#members(term), ...forms];
      terms = terms.filter((member) => own.includes(member));
      lists = lists.filter((list) => own.includes(list.term));
    }
    const heard = hear(this.catalogue, term, this.#listsOf(terms, HEARSAY_FIELDS));
    const { frequency, inHeading, inTitle, cells } = tally(this.catalogue, term, lists);
    let seen = 0;
    for (let each = 0; each < frequency.length; each++) if (frequency[each]) seen++;
    const documents = Math.min(liveCount, seen + unread);
    const idf = this.idf(documents) * (SMALL_TERMS.has(term) && !exact ? SMALL_WEIGHT : 1);
    const chance = (documents - seen) / Math.max(1, liveCount - seen);
    const scores = new Float64Array(frequency.length).fill(UNREAD_WORTH * chance);
    for (let each = 0; each < frequency.length; each++) {
      if (!frequency[each]) continue;
      const own = Math.min(frequency[each], MAX_FREQUENCY);
      const length = 1 - LENGTH_EFFECT + LENGTH_EFFECT * (columns.length[each] / averageLength);
      const saturated = (own * (SATURATION + 1)) / (own + SATURATION * length);
      scores[each] = saturated + HEADING_REWARD * inHeading[each];
    }
    for (const field of heard.keys()) {
      for (let each = 0; each < scores.length; each++)
        scores[each] += heardWorth(heard, field, each);
    }
    const present = unread ? family : [...new Set(lists.map((list) => list.term))];
    const counts = { documents, seen, partial: unread > 0 };
    return {
      terms: present.sort((a, b) => a - b),
      ...counts,
      idf,
      frequency,
      scores,
      inTitle,
      inHeading,
      heard,
      cells,
    };
  }

  /** @param {number} stem */
  #members(stem) {
    return this.#families.flatMap((own) => own.members(stem));
  }

  /**
   * @param {number[]} terms
   * @param {number[]} fields
   * @returns {List[]}
   */
  #listsOf(terms, fields) {
    return terms.flatMap((term) =>
      fields.flatMap((field) => {
        const postings = this.lists.postings(term, field, false);
        return postings ? { ...postings, term, field } : [];
      }),
    );
  }
}

/**
 * Adds up a family's lists.
 * @param {Catalogue} catalogue
 * @param {number} typed The member that outweighs the others.
 * @param {List[]} lists
 */
function tally({ size, documentOf }, typed, lists) {
  const frequency = new Float32Array(size);
  const inTitle = new Uint8Array(size);
  const inHeading = new Uint8Array(size);
  const cells = new Uint8Array(documentOf.length);
  for (const { term, field, passages, values } of lists) {
    const weight = FIELD_WEIGHTS[field] * (term === typed ? 1 : RELATIVE);
    for (let at = 0; at < passages.length; at++) {
      const passage = passages[at] | 0;
      const document = documentOf[passage];
      const count = values[at] & COUNT;
      frequency[document] += weight * count;
      if (field === Field.TITLE) inTitle[document] = Math.min(inTitle[document] + count, COUNT);
      if (field !== Field.TEXT) continue;
      const heading = (values[at] | cells[passage]) & HEADING;
      cells[passage] = Math.min((cells[passage] & COUNT) + count, COUNT) | heading;
      if (heading) inHeading[document] = 1;
    }
  }
  return { frequency, inHeading, inTitle, cells };
}
