/** @file Applies a query's tab, `site:`, dates and other filters, and counts facets. */

import { termHash } from "../analysis/terms.js";
import { FACETS, dayNumber } from "../index/catalogue.js";
import { Field } from "../index/postings.js";
import { filterValue, percentDecoded } from "../query/text.js";
import { bitCount } from "../runtime/numbers.js";
import { likeness } from "./more_like_this.js";

/** @import { Flags } from "../runtime/numbers.js" */
/** @import { Count } from "../wire/results.js" */
/** @import { Facet, SearchRequest } from "../wire/search.js" */
/** @import { TermReader } from "./term_reader.js" */

const MAX_COUNTS = 100;
const UNCOUNTED = 1 << FACETS.length;
const MAX_FOLDER_DEPTH = 8;
// Not `URL`, which would rewrite the path and drop a default port.
const ADDRESS = /^[^:]*:\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/;
const IP_ADDRESS = /^[0-9.]+$|:/;

/** @type {WeakMap<string[], number[][]>} */
const knownPickers = new WeakMap();

/** The filters of one request. */
export class Filters {
  #termReader;
  /** For each document, a bit for each facet whose filters it fails, and one for all else. */
  #failures;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   */
  constructor(termReader, { filters, after, before, tab = "all", like }) {
    this.#termReader = termReader;
    const earliest = after ? dayNumber(after) : before ? 1 : 0;
    const end = before ? dayNumber(before) : Infinity;
    const { catalogue } = termReader;
    const similarity = (this.likeness = like ? likeness(termReader, like) : null);
    const failures = (this.#failures = new Uint8Array(catalogue.size));
    const { published } = catalogue.columns;
    for (let document = 0; document < failures.length; document++) {
      const day = published[document];
      const isShown = catalogue.isOfKind(tab, document) && (!similarity || similarity[document]);
      if (!isShown || day < earliest || day >= end) failures[document] = UNCOUNTED;
    }
    for (const [bit, facet] of FACETS.entries()) {
      for (const exclude of [false, true]) {
        const own = filters.filter((each) => each.facet === facet && each.exclude === exclude);
        if (!own.length) continue;
        const hashes = own.map(({ value }) => parseInt(value, 16));
        // Any document may be in a place that has not been read in full.
        const doubted = facet === "site" && termReader.unread(hashes) > 0 && exclude;
        const having = this.#having(facet, hashes);
        for (let document = 0; document < failures.length; document++) {
          if (doubted || Boolean(having[document]) === exclude) failures[document] |= 1 << bit;
        }
      }
    }
  }

  /** @param {number} document */
  keeps(document) {
    return !this.#failures[document];
  }

  /**
   * Says whether a document fails just one facet, which therefore still counts it.
   * @param {number} document
   */
  onlyCounts(document) {
    return this.#failures[document] < UNCOUNTED && bitCount(this.#failures[document]) === 1;
  }

  /**
   * Counts the results that each facet's values lead to, the commonest first.
   * @param {Flags} matching
   * @param {Flags} unchecked
   * @returns {Partial<Record<Facet, Count[]>>}
   */
  counts(matching, unchecked) {
    const { catalogue } = this.#termReader;
    const { columns, values, copies } = catalogue;
    const byFacet = FACETS.map((facet, bit) => {
      const counts = values[facet].map((value) => ({ value, count: 0, unchecked: 0 }));
      const pickers = pickersOf(facet, values[facet]);
      /** @type {Map<number, number>} By value and original: 1 while all its copies are unchecked. */
      const groups = new Map();
      for (let document = 0; document < matching.length; document++) {
        if (!matching[document] || this.#failures[document] & ~(1 << bit)) continue;
        const original = catalogue.original(document);
        const hasCopies = copies.size > 0 && copies.has(original);
        const own = pickers[columns[facet][document]];
        for (let at = 0; at < own.length; at++) {
          const group = original * counts.length + own[at];
          const before = hasCopies ? groups.get(group) : undefined;
          const doubt = unchecked[document] & (before ?? 1);
          if (hasCopies) groups.set(group, doubt);
          counts[own[at]].count += Number(before === undefined);
          counts[own[at]].unchecked += doubt - (before ?? 0);
        }
      }
      const present = counts.filter(({ value, count }) => value && count);
      present.sort((a, b) => b.count - a.count || byCodePoint(a.value, b.value));
      return [facet, present.slice(0, MAX_COUNTS)];
    });
    return Object.fromEntries(byFacet);
  }

  /**
   * @param {Facet} facet
   * @param {number[]} hashes
   */
  #having(facet, hashes) {
    const { catalogue, lists } = this.#termReader;
    const chosen = catalogue.values[facet].map((value) =>
      valueNames(facet, value).some((name) => hashes.includes(termHash(name))),
    );
    const numbers = catalogue.columns[facet];
    const having = new Uint8Array(catalogue.size);
    for (let each = 0; each < having.length; each++) if (chosen[numbers[each]]) having[each] = 1;
    for (const place of facet === "site" ? hashes : []) {
      for (const passage of lists.postings(place, Field.PLACE)?.passages ?? []) {
        having[catalogue.documentOf[passage]] = 1;
      }
    }
    return having;
  }
}

/**
 * Returns for each value those that pick it as filters: itself, and the categories above it.
 * @param {Facet} facet
 * @param {string[]} values
 */
function pickersOf(facet, values) {
  let found = knownPickers.get(values);
  if (found) return found;
  found = values.map((_, number) => [number]);
  if (facet === "category") {
    const names = values.map((value) => valueNames(facet, value));
    /** @type {Map<string | undefined, number[]>} */
    const named = new Map();
    names.forEach((own, at) => named.set(own.at(-1), [...(named.get(own.at(-1)) ?? []), at]));
    found = names.map((own) => own.flatMap((name) => named.get(name) ?? []));
  }
  knownPickers.set(values, found);
  return found;
}

/**
 * Returns the names that pick a value. A category `a/b` is also picked by `a`.
 * @param {Facet} facet
 * @param {string} value
 */
export function valueNames(facet, value) {
  const name = filterValue(facet, value);
  const parts = facet === "category" ? name.split("/") : [name];
  return name ? parts.map((_, end) => parts.slice(0, end + 1).join("/")) : [];
}

/**
 * Returns what `site:` may name to find a URL: its host, domains above it, its folders.
 * @param {string} url
 */
export function urlPlaces(url) {
  const [, authority = "", path = ""] = ADDRESS.exec(url) ?? [];
  const host = authority.replace(/:\d*$/, "").replace(/^\[|\]$/g, "");
  const labels = IP_ADDRESS.test(host) ? [host] : host.split(".");
  const folders = path.split("/").slice(1, -1).slice(0, MAX_FOLDER_DEPTH);
  const paths = folders.map((_, last) => [authority, ...folders.slice(0, last + 1)].join("/"));
  const domains = labels.map((_, first) => labels.slice(first).join("."));
  return [authority, ...domains, ...paths, ...paths.map(percentDecoded)];
}

/**
 * Orders as Python does. JavaScript's `<` would put an emoji before a full-width letter.
 * @param {string} left
 * @param {string} right
 */
function byCodePoint(left, right) {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}
