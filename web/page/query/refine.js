/** @file Adds and removes filters and options in a query's text, the only place that has them. */

import { filterValue, parse, scan } from "../../engine/query/parser.js";
import { written } from "../../engine/query/tokens.js";

/** @import { Token } from "../../engine/query/tokens.js" */
/** @import { Facet } from "../../engine/wire/search.js" */

/** @typedef {NonNullable<Token["option"]>} Options */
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
 * @param {string} query
 * @returns {Options}
 */
export function optionsOf(query) {
  return Object.assign({}, ...scan(query).map(({ option }) => option));
}

/**
 * @param {string} query
 * @param {Options} changed One that is undefined is taken out.
 */
export function withOptions(query, changed) {
  const added = Object.entries({ ...optionsOf(query), ...changed }).flatMap(([name, value]) =>
    value ? `${name === "tab" ? "in" : name}:${value}` : [],
  );
  return rewrite(query, ({ option }) => Boolean(option), added);
}

/** @param {string} query */
export function isByDate(query) {
  const { tab, sort } = optionsOf(query);
  return sort ? sort === "date" : tab === "news";
}

/**
 * Returns a document's phrase with nothing left in it that a query would read as syntax.
 * @param {string} phrase
 */
export function asWords(phrase) {
  const words = phrase.split(/[\s"“”„‟«»「」:*?!~&|%]+/).map((w) => w.replace(/^[+/-]+/, ""));
  const text = words.filter(Boolean).join(" ");
  return parse(text).understood ? text.toLowerCase().replace(/[()/]/g, " ").trim() : text;
}

/**
 * Returns the query's words alone, or nothing if it has no filter to remove.
 * @param {string} query
 */
export function withoutFilters(query) {
  /** @param {Token} token */
  const isFilter = ({ filter, bound, option }) => Boolean(filter ?? bound ?? option?.tab);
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
  return written([...sources, ...added]);
}
