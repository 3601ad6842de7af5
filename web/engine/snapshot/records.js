/**
 * @file Postings that are read blindly: where a term's records are, and those a search has read.
 */

import { accumulate, lowerBound } from "../runtime/numbers.js";
import { ensure, opened } from "./columns.js";
import { MAX_POSTINGS_PER_PASSAGE, PostingLists } from "./posting_lists.js";

/** @import { Families } from "../index/families.js" */
/** @import { Column } from "./columns.js" */
/** @import { Pages, Table } from "./tables.js" */

export class Directory {
  #families;
  #groups;
  #ends;

  /**
   * Throws if the columns do not fit together.
   * @param {Record<string, Column>} columns
   * @param {Table} table
   * @param {Families} families
   * @param {PostingLists} titles
   */
  constructor({ group_steps, documents, pages }, table, families, titles) {
    ensure([documents, pages].every(({ length }) => length === group_steps.length));
    this.table = table;
    this.titles = titles;
    this.documents = documents.numbers();
    this.#families = families;
    this.#groups = accumulate(group_steps.numbers());
    const sizes = pages.numbers().map((count) => count * table.shape.page_bytes);
    this.#ends = accumulate(sizes);
    ensure((this.#ends.at(-1) ?? 0) <= table.size);
  }

  /**
   * Returns the records that hold whatever lists the terms have.
   * @param {number[]} terms
   */
  records(terms) {
    /** @type {Set<number>} */
    const found = new Set();
    for (const term of terms) {
      const [group = term] = this.#families.stems(term);
      const [first, end] = [group, group + 1].map((each) => lowerBound(this.#groups, each));
      if (first === end && first && !this.documents[first - 1]) found.add(first - 1);
      for (let record = first; record < end; record++) found.add(record);
    }
    return [...found].sort((a, b) => a - b);
  }

  /**
   * Returns where a record starts and ends in the table.
   * @param {number} record
   * @returns {[number, number]}
   */
  bounds(record) {
    return [record && this.#ends[record - 1], this.#ends[record]];
  }
}

/** What one search has read of one table. */
export class Records {
  /** @type {Pages} */
  pages = new Map();
  /** @type {Map<number, PostingLists>} */
  #opened = new Map();
  #directory;

  /** @param {Directory} directory */
  constructor(directory) {
    this.#directory = directory;
  }

  /**
   * Opens those of the terms' records whose pages have been read.
   * @param {number[]} terms
   */
  async open(terms) {
    await Promise.all(this.#directory.records(terms).map((record) => this.#open(record)));
  }

  /**
   * Returns what holds a list: the titles, or as many of its records as have been opened.
   * @param {number} term
   * @param {number} field
   */
  holding(term, field) {
    if (this.#directory.titles.has(term, field)) return [this.#directory.titles];
    return this.#directory.records([term]).flatMap((record) => this.#opened.get(record) ?? []);
  }

  /**
   * Returns how many documents the terms' unopened records hold. A shared one counts as 1.
   * @param {number[]} terms
   */
  unread(terms) {
    const { documents } = this.#directory;
    const lacking = this.#directory.records(terms).filter((record) => !this.#opened.has(record));
    return lacking.reduce((sum, record) => sum + (documents[record] || 1), 0);
  }

  /**
   * Yields the pages that the terms still need, the most useful first.
   * @param {number[]} terms
   */
  *lacking(terms) {
    const directory = this.#directory;
    for (const record of directory.records(terms)) {
      const pages = directory.table.pagesOf(...directory.bounds(record));
      yield* pages.filter((page) => !this.pages.has(page));
    }
  }

  /** @param {number} record */
  async #open(record) {
    if (this.#opened.has(record)) return;
    const { table, titles } = this.#directory;
    const content = table.stretch(this.pages, ...this.#directory.bounds(record));
    if (!content) return;
    /** @param {Record<string, Column>} columns */
    const make = (columns) => new PostingLists(columns, titles.passageCount);
    const longest = MAX_POSTINGS_PER_PASSAGE * titles.passageCount;
    this.#opened.set(record, await opened(table.shape, content, make, longest));
  }
}
