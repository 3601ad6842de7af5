/**
 * @file Looks a word up: finds its family and postings, and weighs it in every document.
 *
 * `hushfind/lexicon.py` is the same in Python; keep the arithmetic in the same order.
 */

import { COUNT, Field, HEADING, WORD_FIELDS } from "./postings.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Families } from "./families.js" */
/** @import { Lists, Postings } from "./postings.js" */

/**
 * @typedef {object} Entry One word, with its family unless it was quoted.
 * @property {number[]} terms In ascending order.
 * @property {number} documents
 * @property {number} idf
 * @property {Float64Array} scores For each document; above 0 exactly where the word is.
 * @property {Uint8Array} inTitle For each document, how often.
 * @property {Uint8Array} cells For each passage, a count and the heading flag.
 */
/** @typedef {Postings & { term: number, field: number }} List */

const SATURATION = 2.0; // BM25's k1.
const LENGTH_EFFECT = 0.75; // BM25's b.
// What one occurrence counts as. Eighths add up exactly, in any order.
const RELATIVE = 0.875;
const FIELD_WEIGHTS = [1.0, 1.5, 1.5];
const HEADING_REWARD = 0.25;

/** It keeps nothing between searches, so a repeated word is no quicker than a new one. */
export class Lexicon {
  #families;
  #damping;

  /**
   * @param {Catalogue} catalogue
   * @param {Families} families
   * @param {Lists} lists
   */
  constructor(catalogue, families, lists) {
    this.catalogue = catalogue;
    this.lists = lists;
    this.#families = families;
    const lengths = catalogue.columns.length;
    const total = lengths.subarray(1).reduce((sum, length) => sum + length, 0);
    const average = Math.max(1, total) / Math.max(1, catalogue.size - 1);
    this.#damping = lengths.map(
      (length) => SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * (length / average)),
    );
  }

  /**
   * Returns a word, weighed.
   * @param {number} term
   * @param {boolean} exact
   * @returns {Entry}
   */
  entry(term, exact) {
    const families = this.#families;
    const stems = [term, ...families.stems(term)];
    const terms = new Set(exact ? [term] : stems.flatMap((stem) => families.members(stem)));
    const lists = [...terms].flatMap((member) => this.#listsOf(member));
    const { frequency, inHeading, inTitle, cells } = tally(this.catalogue, term, lists);
    const documents = frequency.reduce((sum, own) => sum + (own ? 1 : 0), 0);
    const rarity = Math.log(1 + (this.catalogue.size - 1 - documents + 0.5) / (documents + 0.5));
    // Logarithms differ in their last bit from one language to the next.
    const idf = Math.ceil(rarity * 1024) / 1024;
    const scores = frequency.map((own, document) => {
      const saturated = (own * (SATURATION + 1)) / (own + this.#damping[document]);
      return idf * (saturated + HEADING_REWARD * inHeading[document]);
    });
    const present = [...new Set(lists.map((list) => list.term))].sort((a, b) => a - b);
    return { terms: present, documents, idf, scores, inTitle, cells };
  }

  /**
   * @param {number} term
   * @returns {List[]}
   */
  #listsOf(term) {
    return WORD_FIELDS.flatMap((field) => {
      const postings = this.lists.postings(term, field);
      return postings ? { ...postings, term, field } : [];
    });
  }
}

/**
 * Adds up a family's lists.
 * @param {Catalogue} catalogue
 * @param {number} typed The member that outweighs the others.
 * @param {List[]} lists
 */
function tally({ size, documentOf }, typed, lists) {
  const frequency = new Float64Array(size);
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
