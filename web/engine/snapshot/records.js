/**
 * @file Postings that are read blindly: where a term's records are, and those a search has read.
 */

import { accumulate, joined, lowerBound } from "../runtime/numbers.js";
import { ensure, opened } from "./columns.js";
import { MAX_POSTINGS_PER_PASSAGE, PostingLists } from "./posting_lists.js";

/** @import { Families } from "../index/families.js" */
/** @import { Column } from "./columns.js" */
/** @import { Pages, Table } from "./tables.js" */

export class Directory {
  #families;
  #groups;
  #bounds;

  /**
   * Throws if the columns do not fit together.
   * @param {Record<string, Column>} columns
   * @param {Table} table
   * @param {Families} families
   * @param {PostingLists} titles
   */
  constructor({ group_steps, documents, sizes, mask_sizes }, table, families, titles) {
    ensure([documents, sizes, mask_sizes].every(({ length }) => length === group_steps.length));
    this.table = table;
    this.titles = titles;
    this.documents = documents.numbers();
    this.#families = families;
    this.#groups = accumulate(group_steps.numbers());
    const steps = joined([Float64Array.of(0), sizes.numbers(), mask_sizes.numbers()]);
    this.#bounds = accumulate(new Float64Array(steps.buffer));
    ensure(this.#bounds[2 * sizes.length] <= table.size);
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
   * Returns where a record's postings start and end in the table, or its masks.
   * @param {number} record
   * @param {boolean} masks
   * @returns {[number, number]}
   */
  bounds(record, masks) {
    const at = record + (masks ? this.#groups.length : 0);
    return [this.#bounds[at], this.#bounds[at + 1]];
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
   * @param {boolean} masks Whether they are wanted too.
   */
  holding(term, field, masks) {
    if (!masks && this.#directory.titles.has(term, field)) return [this.#directory.titles];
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
   * @param {boolean} masks
   */
  *lacking(terms, masks) {
    const directory = this.#directory;
    for (const record of directory.records(terms)) {
      for (const part of new Set([false, masks])) {
        const pages = directory.table.pagesOf(...directory.bounds(record, part));
        yield* pages.filter((page) => !this.pages.has(page));
      }
    }
  }

  /** @param {number} record */
  async #open(record) {
    const { table } = this.#directory;
    const { passageCount } = this.#directory.titles;
    const longest = MAX_POSTINGS_PER_PASSAGE * passageCount;
    /** @param {boolean} masks */
    const content = (masks) => table.stretch(this.pages, ...this.#directory.bounds(record, masks));
    const postings = !this.#opened.has(record) && content(false);
    if (postings) {
      /** @param {Record<string, Column>} columns */
      const make = (columns) => new PostingLists(columns, passageCount);
      this.#opened.set(record, await opened(table.shape, postings, make, longest));
    }
    const lists = this.#opened.get(record);
    const masks = lists && !lists.hasMasks && content(true);
    if (masks) await opened(table.shape, masks, (own) => lists.addMasks(own.masks), longest);
  }
}
