/**
 * @file Postings that are read blindly: the records that one search has read of one table.
 *
 * A small family is whole in the record of any one of its terms.
 */

import { Field } from "../index/postings.js";
import { opened } from "./columns.js";
import { MAX_POSTINGS_PER_PASSAGE, PostingLists } from "./posting_lists.js";

/** @import { Column } from "./columns.js" */
/** @import { Directory } from "./directory.js" */
/** @import { Pages } from "./tables.js" */

/** Add to `pages`, and then call `open`. */
export class Records {
  /** @type {Pages} */
  pages = new Map();
  /** @type {Map<number, PostingLists>} */
  #opened = new Map();

  /** @param {Directory} directory */
  constructor(directory) {
    this.directory = directory;
    /** Pairs that the table was written with. */
    this.families = directory.families;
  }

  /** Opens the records whose pages have all been read, and returns the families of each. */
  async open() {
    const records = new Set([...this.pages.keys()].map((page) => this.directory.recordAt(page)));
    await Promise.all([...records].map((record) => this.#open(record)));
    return [...this.#opened.values()].map(({ families }) => families);
  }

  /**
   * Returns what holds a list: the directory, or as many of its records as have been opened.
   * @param {number} term
   * @param {number} field
   */
  holding(term, field) {
    const { given } = this.directory;
    if (given.has(term, field)) return [given];
    const records = this.#records([term], field === Field.TITLE);
    return records.flatMap((record) => this.#opened.get(record) ?? []);
  }

  /**
   * Returns how many documents the terms' unopened records hold. A shared one counts as 1.
   * @param {number[]} terms
   */
  unread(terms, titles = false) {
    const lacking = this.#records(terms, titles).filter((record) => !this.#opened.has(record));
    return lacking.reduce((sum, record) => sum + (this.directory.documents[record] || 1), 0);
  }

  /**
   * Yields the pages that the terms still need, the most useful first.
   * @param {number[]} terms
   */
  *lacking(terms, titles = false) {
    for (const record of this.#records(terms, titles)) {
      const pages = this.directory.table.pagesOf(...this.directory.bounds(record));
      yield* pages.filter((page) => !this.pages.has(page));
    }
  }

  /**
   * Returns the records that hold the terms' lists, or at least their title lists.
   * @param {number[]} terms
   * @param {boolean} titles
   */
  #records(terms, titles) {
    return [...new Set(inOrder(terms).flatMap((term) => this.#recordsOf(term, titles)))];
  }

  /**
   * @param {number} term
   * @param {boolean} titles
   */
  #recordsOf(term, titles) {
    const { directory } = this;
    /** @param {number[]} records */
    const hasRead = (records) => records.every((record) => this.#opened.has(record));
    const own = directory.records(term, titles);
    if (directory.families.has(term) || hasRead(own)) return own;
    for (const relative of inOrder(this.families.family(term))) {
      // This term would be listed too, if the segment had it.
      if (directory.families.has(relative)) return [];
      const copy = directory.records(relative);
      if (hasRead(copy)) return copy;
    }
    return own;
  }

  /** @param {number} record */
  async #open(record) {
    if (this.#opened.has(record)) return;
    const { table, given } = this.directory;
    const content = table.stretch(this.pages, ...this.directory.bounds(record));
    if (!content) return;
    /** @param {Record<string, Column>} columns */
    const make = (columns) => new PostingLists(columns, given.passageCount);
    const longest = MAX_POSTINGS_PER_PASSAGE * given.passageCount;
    this.#opened.set(record, await opened(table.shape, content, make, longest));
  }
}

/** @param {number[]} terms */
function inOrder(terms) {
  return terms.toSorted((a, b) => a - b);
}
