/**
 * @file The catalogue: what ranking and filters know of each document without reading it.
 *
 * Document 0 and passage 0 are placeholders; all others are live. `hushfind/catalogue.py` is the
 * same in Python.
 */

import { ensure } from "./columns.js";
import { accumulate, where } from "./numbers.js";

/** @import { Facet } from "../wire.js" */
/** @import { Column } from "./columns.js" */

/** @type {Facet[]} */
export const FACETS = ["site", "type", "lang", "category"];
export const MAX_PASSAGES = 1 << 23;

const COLUMNS = ["passages", "length", "title_length", "published", "prior", "tie", ...FACETS];
// Days are numbered from 1 January of the year 1.
const UNIX_EPOCH_DAY = 719_163;
const LAST_DAY = 3_652_059;
const DAY_MILLISECONDS = 86_400_000;

export class Catalogue {
  /**
   * Throws if the columns do not fit together.
   * @param {Record<string, Column>} stored
   * @param {Record<Facet, string[]>} values What the numbers in a facet's column mean; "" is none.
   */
  constructor(stored, values) {
    ensure(Object.values(stored).every((column) => column.length <= MAX_PASSAGES));
    this.values = values;
    this.columns = Object.fromEntries(COLUMNS.map((name) => [name, stored[name].numbers()]));
    /** For each passage, the page it is on, or 0. */
    this.pages = stored.pages.numbers();
    this.size = stored.passages.length;
    /** For each document, its first passage, and then where the last one ends. */
    this.first = new Float64Array(this.size + 1);
    this.first.set(accumulate(this.columns.passages.slice()), 1);
    this.#validate();
    const documents = where(this.size, () => true);
    this.documentOf = new Int32Array(this.pages.length);
    for (const each of documents) this.documentOf.fill(each, ...this.bounds(each));
    const { tie } = this.columns;
    /** The documents in order of URL hash, which breaks ties. */
    this.byTie = documents.sort((a, b) => tie[a] - tie[b]);
    this.tieRank = new Int32Array(this.size);
    for (const [rank, document] of this.byTie.entries()) this.tieRank[document] = rank;
  }

  /**
   * Returns a document's first passage, and the one after its last.
   * @param {number} document
   * @returns {[number, number]}
   */
  bounds(document) {
    return [this.first[document], this.first[document + 1]];
  }

  /** @param {number} document */
  passagesOf(document) {
    const [start, end] = this.bounds(document);
    const passages = [];
    for (let passage = start; passage < end; passage++) passages.push(passage);
    return passages;
  }

  /**
   * Returns a document's site, type, language or category.
   * @param {Facet} facet
   * @param {number} document
   */
  value(facet, document) {
    return this.values[facet][this.columns[facet][document]];
  }

  /**
   * Returns the day that the publisher dates a document, as `2024-03-05`.
   * @param {number} document
   */
  published(document) {
    const day = this.columns.published[document];
    return day ? new Date((day - UNIX_EPOCH_DAY) * DAY_MILLISECONDS).toJSON().slice(0, 10) : null;
  }

  #validate() {
    const { passages, published, prior } = this.columns;
    ensure(this.size && Object.values(this.columns).every(({ length }) => length === this.size));
    ensure(!passages.includes(0) && this.first[this.size] === this.pages.length);
    ensure(published.every((day) => day <= LAST_DAY) && prior.every((value) => value < 256));
    for (const facet of FACETS) {
      ensure(this.values[facet].every((value) => typeof value === "string"));
      ensure(this.columns[facet].every((number) => number < this.values[facet].length));
    }
  }
}

/**
 * Returns a day as the catalogue numbers it.
 * @param {string} day Such as `2024-03-05`.
 */
export function dayNumber(day) {
  return Date.parse(day) / DAY_MILLISECONDS + UNIX_EPOCH_DAY;
}
