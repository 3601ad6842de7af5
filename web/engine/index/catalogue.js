/**
 * @file The catalogue: what ranking and filters know of each document without reading it.
 *
 * Each segment's document 0 and passage 0 are placeholders, which are never live.
 */

import { accumulate, joined, release, where } from "../runtime/numbers.js";

/** @import { Integers } from "../runtime/numbers.js" */
/** @import { Facet, Tab } from "../wire/search.js" */

/** @type {Facet[]} */
export const FACETS = ["site", "type", "lang", "category"];
export const MAX_PASSAGES = 1 << 23;

export const PICTURE_HASH = ["signature_0", "signature_1"];

export const SMALL_COLUMNS = ["links", "flaw", "kinds"];
export const COLUMNS = [
  ...["passages", "length_step", "title_length", "published", "tie", "copy_of"],
  ...[...SMALL_COLUMNS, ...FACETS, ...PICTURE_HASH],
];
/** The words that each `length_step` stands for: exact up to 64, then 32 steps to a doubling. */
export const LENGTHS = Float64Array.from({ length: 865 }, (_, step) =>
  step < 32 ? step : (32 + (step % 32)) * 2 ** ((step >> 5) - 1),
);
const KINDS = { news: 1, video: 2, images: 4 }; // The bits of `kinds`.
// Days are numbered from 1 January of the year 1.
const UNIX_EPOCH_DAY = 719_163;
export const LAST_DAY = 3_652_059;
const DAY_MILLISECONDS = 86_400_000;

/**
 * @typedef {object} Part One segment's.
 * @property {Record<string, Integers>} columns
 * @property {Record<Facet, string[]>} values What the numbers in a facet's column mean; "" is none.
 * @property {Integers} pages For each passage, the page it is on, or 0.
 * @property {Uint8Array} live
 */

export class Catalogue {
  #relativeLengths;

  /** @param {Part[]} parts They are used up. */
  constructor(parts) {
    const values = FACETS.map((facet) => [facet, shareValues(parts, facet)]);
    /** @type {Part["values"]} */
    this.values = Object.fromEntries(values);
    this.columns = Object.fromEntries(
      COLUMNS.map((name) => [name, endToEnd(parts.map(({ columns }) => columns[name]))]),
    );
    this.pages = endToEnd(parts.map(({ pages }) => pages));
    this.live = joined(parts.map(({ live }) => live));
    this.size = this.live.length;
    /** For each document, its first passage, and then where the last one ends. */
    this.first = new Int32Array(this.size + 1);
    this.first.set(this.columns.passages, 1);
    accumulate(this.first);
    const documents = where(this.size, (each) => this.live[each]);
    this.liveCount = documents.length;
    /** For each passage, its document, or 0 if that is not live. */
    this.documentOf = new Int32Array(this.pages.length);
    const { length_step, tie, published, copy_of, links } = this.columns;
    let [texts, total] = [0, 0];
    for (let at = 0; at < documents.length; at++) {
      const each = documents[at];
      this.documentOf.fill(each, this.first[each], this.first[each + 1]);
      if (!this.isOfKind("all", each)) continue;
      texts += 1;
      total += LENGTHS[length_step[each]];
    }
    const average = Math.max(1, total) / Math.max(1, texts);
    this.#relativeLengths = LENGTHS.map((length) => length / average);
    const filed = sortedBy(documents, tie, false);
    /** The live documents in the order that breaks ties: the newest first, and then as filed. */
    this.byTie = sortedBy(filed, published, true);
    const dated = 1 + this.byTie.findLastIndex((each) => published[each]);
    /** The day that the newest documents have, leaving out a hundredth as misdated. */
    this.latestDay = dated && published[this.byTie[Math.floor(dated / 100)]];
    this.tieRank = new Int32Array(this.size);
    this.byTie.forEach((document, rank) => (this.tieRank[document] = rank));
    /** @type {Map<number, number[]>} By original, the live near copies in that order. */
    this.copies = new Map();
    for (const each of where(this.size, (d) => copy_of[d])) this.copies.set(copy_of[each], []);
    if (this.copies.size) this.byTie.forEach((d) => this.copies.get(this.original(d))?.push(d));
    /** Marks the live documents that have a better linked near copy, as a print view has. */
    this.outlinked = new Uint8Array(this.size);
    for (const group of this.copies.values()) {
      const most = group.reduce((found, each) => Math.max(found, links[each]), 0);
      for (const each of group) this.outlinked[each] = Number(links[each] < most);
    }
    delete this.columns.tie;
    release(documents, filed, tie);
  }

  /**
   * Returns a document's first passage, and the one after its last.
   * @param {number} document
   * @returns {[number, number]}
   */
  bounds(document) {
    return [this.first[document], this.first[document + 1]];
  }

  /**
   * Returns a document's length over that of the average live text.
   * @param {number} document
   */
  relativeLength(document) {
    return this.#relativeLengths[this.columns.length_step[document]];
  }

  /**
   * Returns a number that only a document's near copies share.
   * @param {number} document
   */
  original(document) {
    return this.columns.copy_of[document] || document;
  }

  /**
   * Says whether a document is live, and shown under a tab.
   * @param {Tab} tab
   * @param {number} document
   */
  isOfKind(tab, document) {
    const kinds = this.columns.kinds[document];
    return Boolean(
      this.live[document] && (tab === "all" ? ~kinds & KINDS.images : kinds & KINDS[tab]),
    );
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
}

/**
 * Uses the parts up. The result is as narrow as can be, and zeros never written take no memory.
 * @param {Integers[]} parts
 * @returns {Integers}
 */
function endToEnd(parts) {
  const tops = parts.map(highest);
  const top = Math.max(...tops);
  const Narrowest = top < 2 ** 8 ? Uint8Array : top < 2 ** 16 ? Uint16Array : Int32Array;
  if (parts.length === 1 && parts[0] instanceof Narrowest) return parts[0];
  const whole = new Narrowest(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const [number, part] of parts.entries()) {
    if (tops[number]) whole.set(part, at);
    at += part.length;
    release(part);
  }
  return whole;
}

/**
 * Returns documents in order of a column, and equals as they were: a counting sort.
 * @param {Int32Array} documents
 * @param {Integers} column
 * @param {boolean} highestFirst
 */
function sortedBy(documents, column, highestFirst) {
  const top = highest(column);
  /** @param {number} document */
  const key = (document) => (highestFirst ? top - column[document] : column[document]);
  const [starts, sorted] = [new Int32Array(top + 2), new Int32Array(documents.length)];
  for (let at = 0; at < documents.length; at++) starts[key(documents[at]) + 1]++;
  accumulate(starts);
  for (let at = 0; at < documents.length; at++) sorted[starts[key(documents[at])]++] = documents[at];
  release(starts);
  return sorted;
}

/** @param {Integers} numbers */
export function highest(numbers) {
  let top = 0;
  for (let at = 0; at < numbers.length; at++) if (numbers[at] > top) top = numbers[at];
  return top;
}

/**
 * Returns all the parts' values of a facet, and makes their numbers point into that.
 * @param {Part[]} parts
 * @param {Facet} facet
 */
function shareValues(parts, facet) {
  const all = [...new Set(parts.flatMap(({ values }) => values[facet]))];
  const numbers = new Map(all.map((value, number) => [value, number]));
  for (const { columns, values } of parts) {
    const own = values[facet].map((value) => numbers.get(value) ?? 0);
    if (own.some((to, from) => to !== from)) {
      columns[facet] = new Int32Array(columns[facet]).map((number) => own[number]);
    }
  }
  return all;
}

/**
 * Returns a day as the catalogue numbers it.
 * @param {string} day Such as `2024-03-05`.
 */
export function dayNumber(day) {
  return Date.parse(day) / DAY_MILLISECONDS + UNIX_EPOCH_DAY;
}
