/** @file A snapshot's segments as one index, their documents and passages numbered end to end. */

import { Catalogue } from "../index/catalogue.js";
import { Field, MAX_TRIPLE_PASSAGES, merged } from "../index/postings.js";
import { lowerBound } from "../runtime/numbers.js";
import { MAX_PAGE_BYTES, READS_PER_ROUND, identity } from "../wire/snapshot.js";
import { Directory } from "./directory.js";
import { PostingLists } from "./posting_lists.js";
import { Records } from "./records.js";
import { openSegment } from "./segment.js";
import { Table } from "./tables.js";

/** @import { Segment } from "../wire/snapshot.js" */
/** @import { Fetch, OpenSegment } from "./segment.js" */

// Ranking costs a step for each passage, and more for its postings, as far as a round holds them.
const LIST_WORK = 3;
const MAX_LIST_WORK = READS_PER_ROUND * MAX_PAGE_BYTES;

export class Snapshot {
  /**
   * @param {Segment[]} described
   * @param {Fetch} fetch
   */
  static async open(described, fetch) {
    const base = openSegment(described[0], fetch);
    const recent = described.slice(1).map((segment) => openSegment(segment, fetch, base));
    const all = await Promise.all([base, ...recent]);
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
    this.families = segments[segments.length - 1].families;
    this.largeDocuments = segments[0].largeDocuments;
    this.cardTables = segments.flatMap(({ cards }) => (cards instanceof Table ? cards : []));
    this.postingsTables = segments.flatMap(({ lists }) =>
      lists instanceof Directory ? lists.table : [],
    );
    const passages = catalogue.pages.length;
    /** What ranking may cost. */
    this.work = passages + Math.min(LIST_WORK * passages, MAX_LIST_WORK);
    let end = 0;
    const counts = segments.map(({ bundles }) => bundles.ends.at(-1) ?? 1);
    this.starts = counts.map((count) => (end += count) - count);
    const hasTriples = segments[0].lists instanceof Directory && counts[0] <= MAX_TRIPLE_PASSAGES;
    this.triplesEnd = hasTriples ? counts[0] : 0;
  }

  /**
   * Returns what holds a passage's card, where its bundle starts and ends, and its line.
   * @param {number} passage
   */
  locate(passage) {
    const number = this.starts.filter((start) => start <= passage).length - 1;
    const { cards, bundles } = this.segments[number];
    const own = passage - this.starts[number];
    const bundle = lowerBound(bundles.ends, own + 1);
    const [start, first] = [bundles.starts[bundle], bundles.ends[bundle - 1] ?? 1];
    return { source: cards, start, end: start + bundles.sizes[bundle], line: own - first };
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
    this.families = snapshot.families;
    this.hasTriples = snapshot.triplesEnd > 0;
  }

  /**
   * Returns where a triple stands, and the passage up to which that is known, if it is.
   * @param {number} term
   */
  triple(term) {
    const end = this.#snapshot.triplesEnd;
    if (!end || this.records[0].unread([term])) return null;
    if (!this.records[0].holding(term, Field.TRIPLE).some((own) => own.has(term, Field.TRIPLE))) {
      return null;
    }
    return { postings: this.postings(term, Field.TRIPLE), end };
  }

  /** Opens the records that have been read, and learns the families in them. */
  async open() {
    const learnt = await Promise.all(this.records.map((records) => records.open()));
    this.families = this.#snapshot.families.extended(learnt.flat());
    for (const [number, part] of this.records.entries()) {
      // A base was written before the recent segment's pairs were known.
      const isBase = part === this.#parts[0];
      part.families = isBase ? part.directory.families.extended(learnt[number]) : this.families;
    }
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
   * Returns about how many documents of these terms, or of their titles, are still unread.
   * @param {number[]} terms
   */
  unread(terms, titles = false) {
    return this.records.reduce((sum, records) => sum + records.unread(terms, titles), 0);
  }

  /**
   * Returns the least and the most live documents that the directories give a word.
   * @param {number} term
   * @param {boolean} exact
   */
  counted(term, exact) {
    let [least, most, isLive] = [0, 0, false];
    for (const { lists, removed } of this.#snapshot.segments) {
      const [own = 0, whole = 0] = (lists instanceof Directory && lists.common.get(term)) || [];
      least += Math.max(0, (exact ? own : whole) - removed);
      most += exact ? own : whole;
      isLive ||= own > removed;
    }
    // If only removed documents have this form, its family is not its own.
    return [isLive ? least : 0, most];
  }
}
