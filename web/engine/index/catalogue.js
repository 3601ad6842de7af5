/**
 * @file The catalogue: what ranking and filters know of each document without reading it.
 *
 * Each segment's document 0 and passage 0 are placeholders, which are never live.
 */

import { accumulate, joined, release, where } from "../runtime/numbers.js";
import { FLAWS } from "../search/static_rank.js";
import { ensure } from "../snapshot/columns.js";

/** @import { Integers } from "../runtime/numbers.js" */
/** @import { Column } from "../snapshot/columns.js" */
/** @import { Facet, Tab } from "../wire/search.js" */

/** @type {Facet[]} */
export const FACETS = ["site", "type", "lang", "category"];
export const MAX_PASSAGES = 1 << 23;

export const PICTURE_HASH = ["signature_0", "signature_1"];

const SMALL_COLUMNS = ["links", "flaw", "kinds"];
const COLUMNS = [
  ...["passages", "length", "title_length", "published", "tie", "copy_of"],
  ...[...SMALL_COLUMNS, ...FACETS, ...PICTURE_HASH],
];
const TIES = 2 ** 24;
const KINDS = { news: 1, video: 2, images: 4 }; // The bits of `kinds`.
// Days are numbered from 1 January of the year 1.
const UNIX_EPOCH_DAY = 719_163;
const LAST_DAY = 3_652_059;
const DAY_MILLISECONDS = 86_400_000;

/**
 * @typedef {object} Part One segment's.
 * @property {Record<string, Int32Array>} columns
 * @property {Record<Facet, string[]>} values What the numbers in a facet's column mean; "" is none.
 * @property {Int32Array} pages For each passage, the page it is on, or 0.
 * @property {Uint8Array} live
 */

/**
 * Throws if the columns do not fit together.
 * @param {Record<string, Column>} stored
 * @param {Record<Facet, string[]>} values
 * @returns {Part}
 */
export function readPart(stored, values) {
  const columns = Object.fromEntries(COLUMNS.map((name) => [name, stored[name].integers()]));
  const { passages, published, flaw } = columns;
  const size = passages.length;
  ensure(size && Object.values(columns).every(({ length }) => length === size));
  ensure(!passages.includes(0) && passages.reduce((a, b) => a + b, 0) === stored.pages.length);
  ensure(highest(published) <= LAST_DAY && highest(flaw) < FLAWS.length);
  ensure(SMALL_COLUMNS.every((name) => highest(columns[name]) < 128));
  ensure(highest(columns.tie) < TIES);
  for (const facet of FACETS) {
    ensure(values[facet].every((value) => typeof value === "string"));
    ensure(highest(columns[facet]) < values[facet].length);
  }
  return { columns, values, pages: stored.pages.integers(), live: new Uint8Array(size).fill(1, 1) };
}

export class Catalogue {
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
    const { length, tie, published, copy_of, links } = this.columns;
    let [texts, total] = [0, 0];
    for (let at = 0; at < documents.length; at++) {
      const each = documents[at];
      this.documentOf.fill(each, this.first[each], this.first[each + 1]);
      if (!this.isOfKind("all", each)) continue;
      texts += 1;
      total += length[each];
    }
    this.averageLength = Math.max(1, total) / Math.max(1, texts);
    const days = documents.map((each) => published[each]).sort();
    const dated = days.length - 1 - days.lastIndexOf(0);
    /** The day that the newest documents have, leaving out a hundredth as misdated. */
    this.latestDay = days[days.length - 1 - Math.floor(dated / 100)] ?? 0;
    const keys = new Float64Array(documents.length);
    documents.forEach((each, at) => (keys[at] = tie[each] * 2 * MAX_PASSAGES + each));
    keys.sort();
    /** The live documents in order of URL hash, which breaks ties. */
    this.byTie = documents.map((_, rank) => keys[rank] % (2 * MAX_PASSAGES));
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
    release(documents, days, keys, tie);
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
 * @param {Int32Array[]} parts
 * @returns {Integers}
 */
function endToEnd(parts) {
  const tops = parts.map(highest);
  const top = Math.max(...tops);
  const Narrowest = top < 2 ** 8 ? Uint8Array : top < 2 ** 16 ? Uint16Array : Int32Array;
  const whole = new Narrowest(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const [number, part] of parts.entries()) {
    if (tops[number]) whole.set(part, at);
    at += part.length;
    release(part);
  }
  return whole;
}

/** @param {Int32Array} numbers */
function highest(numbers) {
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
    if (own.some((to, from) => to !== from))
      columns[facet].forEach((number, at, all) => (all[at] = own[number]));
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
