/** @file A snapshot's segments as one index, their documents and passages numbered end to end. */

import { Catalogue } from "../index/catalogue.js";
import { merged } from "../index/postings.js";
import { identity } from "../wire/snapshot.js";
import { PostingLists } from "./posting_lists.js";
import { Directory, Records } from "./records.js";
import { openSegment } from "./segment.js";
import { Table } from "./tables.js";

/** @import { Segment } from "../wire/snapshot.js" */
/** @import { Fetch, OpenSegment } from "./segment.js" */

// Ranking downloaded lists costs this many times more, as a round brings only part of a list.
const WHOLE_LISTS_WORK = 4;

export class Snapshot {
  /**
   * @param {Segment[]} described
   * @param {Fetch} fetch
   */
  static async open(described, fetch) {
    const all = await Promise.all(described.map((segment) => openSegment(segment, fetch)));
    const segments = all.map(({ open }) => open);
    return new Snapshot(described, segments, new Catalogue(all.map(({ part }) => part)));
  }

  /**
   * @param {Segment[]} described
   * @param {OpenSegment[]} segments
   * @param {Catalogue} catalogue
   */
  constructor(described, segments, catalogue) {
    this.described = described;
    this.identity = identity(described);
    this.segments = segments;
    this.catalogue = catalogue;
    this.cardTables = segments.flatMap(({ cards }) => (cards instanceof Table ? cards : []));
    this.postingsTables = segments.flatMap(({ lists }) =>
      lists instanceof Directory ? lists.table : [],
    );
    /** What ranking may cost, in passages whose postings are read blindly. */
    this.work = segments.reduce(
      (sum, { lists, sizes }) =>
        sum + sizes.length * (lists instanceof PostingLists ? WHOLE_LISTS_WORK : 1),
      0,
    );
    let end = 0;
    this.starts = segments.map(({ sizes }) => (end += sizes.length) - sizes.length);
  }

  /**
   * Returns what holds a passage's card, where its bundle starts and ends, and its line.
   * @param {number} passage
   */
  locate(passage) {
    const number = this.starts.filter((start) => start <= passage).length - 1;
    const { cards, ends, sizes } = this.segments[number];
    const own = passage - this.starts[number];
    let first = own;
    while (first && !sizes[first]) first--;
    const end = ends[first];
    return { source: cards, start: end - sizes[first], end, line: own - first };
  }
}

/** The lists that one search has: those that were downloaded, and those that it has read. */
export class KnownLists {
  #snapshot;
  #parts;

  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.#snapshot = snapshot;
    this.#parts = snapshot.segments.map(({ lists }) =>
      lists instanceof PostingLists ? lists : new Records(lists),
    );
    this.records = this.#parts.flatMap((part) => (part instanceof Records ? part : []));
  }

  /**
   * Returns a list's live postings, if it has any.
   * @param {number} term
   * @param {number} field
   */
  postings(term, field) {
    const { starts, catalogue } = this.#snapshot;
    const pieces = this.#parts.flatMap((part, number) =>
      (part instanceof PostingLists ? [part] : part.holding(term, field)).flatMap(
        (lists) => lists.postings(term, field, starts[number]) ?? [],
      ),
    );
    return merged(pieces, catalogue.documentOf);
  }

  /**
   * Returns about how many documents of these terms `postings` still lacks.
   * @param {number[]} terms
   */
  unread(terms) {
    return this.records.reduce((sum, records) => sum + records.unread(terms), 0);
  }
}
