/** @file A table's directory: which records hold a term's lists, and how common a word is. */

import { accumulate, lowerBound } from "../runtime/numbers.js";
import { ensure } from "./columns.js";

/** @import { Families } from "../index/families.js" */
/** @import { Column } from "./columns.js" */
/** @import { PostingLists } from "./posting_lists.js" */
/** @import { Table } from "./tables.js" */

export class Directory {
  /** @type {Map<number, number[]>} By term, the documents with it, and with any of its family. */
  common = new Map();
  #commonGroups;
  #givenGroups;
  #groups;
  #ends;

  /**
   * Throws if the columns do not fit together.
   * @param {Record<string, Column>} columns
   * @param {Table} table
   * @param {PostingLists} given Its file, whose lists are in no record.
   * @param {Families} families Those that it or the base's lists.
   */
  constructor(columns, table, given, families) {
    this.table = table;
    this.given = given;
    this.families = families;
    const [steps, documents, pages] = rows(columns, "group_steps", "documents", "pages");
    this.documents = documents;
    this.#groups = accumulate(steps);
    this.#ends = accumulate(pages.map((count) => count * table.shape.page_bytes));
    ensure((this.#ends.at(-1) ?? 0) <= table.size);
    const [terms, own, whole] = rows(columns, "common_steps", "term_documents", "family_documents");
    accumulate(terms).forEach((term, at) => this.common.set(term, [own[at], whole[at]]));
    ensure([...this.common.values()].flat().every((count) => count <= given.passageCount));
    this.#commonGroups = new Set([...this.common.keys()].map((term) => this.#group(term)));
    this.#givenGroups = new Set(given.terms().map((term) => this.#group(term)));
  }

  /**
   * Returns the records of a term's group, or those that hold its title lists.
   * @param {number} term
   */
  records(term, titles = false) {
    const group = this.#group(term);
    if (this.#givenGroups.has(group)) return [];
    if (!this.#commonGroups.has(group)) return this.#records(group);
    return [...this.#records(group + 1), ...(titles ? [] : this.#records(group))];
  }

  /**
   * Returns the record that a page is part of.
   * @param {number} page
   */
  recordAt(page) {
    return lowerBound(this.#ends, page * this.table.shape.page_bytes + 1);
  }

  /**
   * Returns where a record starts and ends in the table.
   * @param {number} record
   * @returns {[number, number]}
   */
  bounds(record) {
    return [record && this.#ends[record - 1], this.#ends[record]];
  }

  /** @param {number} term */
  #group(term) {
    const stems = this.families.stems(term);
    return stems.length ? Math.min(...stems) : term;
  }

  /** @param {number} group */
  #records(group) {
    const [first, end] = [group, group + 1].map((each) => lowerBound(this.#groups, each));
    if (first === end && first && !this.documents[first - 1]) return [first - 1];
    return Array.from({ length: end - first }, (_, step) => first + step);
  }
}

/**
 * @param {Record<string, Column>} columns
 * @param {string[]} names
 */
function rows(columns, ...names) {
  ensure(names.every((name) => columns[name].length === columns[names[0]].length));
  return names.map((name) => columns[name].numbers());
}
