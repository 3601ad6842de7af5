/** @file Adds filters to a query's text and takes them out. That text is their only record. */

import { filterValue, scan } from "../query.js";

/** @import { Token } from "../query.js" */
/** @import { Facet } from "../wire.js" */

/** @typedef {{ after?: string, before?: string }} Period Days, as `2024-06-30`. */

/**
 * Returns the query's filters on one facet, with their values folded.
 * @param {string} query
 * @param {Facet} facet
 */
export function filtersOn(query, facet) {
  return scan(query).flatMap(({ filter }) => (filter?.facet === facet ? filter : []));
}

/**
 * Returns the query with a filter on this value added, or removed if it has one.
 * @param {string} query
 * @param {Facet} facet
 * @param {string} label
 */
export function toggleFilter(query, facet, label) {
  const value = filterValue(facet, label);
  /** @param {Token} token */
  const isThis = ({ filter }) => filter?.facet === facet && filter.value === value;
  const added = `${facet}:${value.includes(" ") ? `"${value}"` : value}`;
  return rewrite(query, isThis, scan(query).some(isThis) ? [] : [added]);
}

/**
 * @param {string} query
 * @returns {Period}
 */
export function periodOf(query) {
  const bounds = scan(query).flatMap(({ bound }) => bound ?? []);
  return Object.fromEntries(bounds.map(({ side, day }) => [side, day]));
}

/**
 * @param {string} query
 * @param {Period} period
 */
export function withPeriod(query, period) {
  const added = Object.entries(period).flatMap(([side, day]) => (day ? `${side}:${day}` : []));
  return rewrite(query, ({ bound }) => Boolean(bound), added);
}

/**
 * Returns the query's words alone, or nothing if it has no filter to remove.
 * @param {string} query
 */
export function withoutFilters(query) {
  /** @param {Token} token */
  const isFilter = ({ filter, bound }) => Boolean(filter ?? bound);
  return scan(query).some(isFilter) ? rewrite(query, isFilter, []) : "";
}

/**
 * @param {string} query
 * @param {(token: Token) => boolean} isDropped
 * @param {string[]} added
 */
function rewrite(query, isDropped, added) {
  const kept = scan(query).filter((token) => !isDropped(token));
  // A quote left open would pair up with one in an added filter.
  const sources = kept.map(({ source, quoted }) => (quoted ? source : source.replace('"', "")));
  return [...sources, ...added].join(" ");
}
