/** @file The page's state, kept in the URL fragment because browsers never send that part. */

import { MAX_MORE, MAX_OFFSET } from "../../engine/wire/search.js";

/**
 * @typedef {object} State
 * @property {string} query
 * @property {number} page Counted from 1.
 * @property {number} more How many times a blind search has been asked to go on.
 */

export const HITS_PER_PAGE = 10;
export const LAST_PAGE = MAX_OFFSET / HITS_PER_PAGE + 1;

/** @returns {State} */
export function readFragment() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, least: number, most: number) => number} */
  const whole = (name, least, most) =>
    Math.min(Math.max(Number.parseInt(fields.get(name) ?? "") || 0, least), most);
  const query = fields.get("q")?.trim() ?? "";
  return { query, page: whole("page", 1, LAST_PAGE), more: whole("more", 0, MAX_MORE) };
}

/**
 * Returns the link to a search.
 * @param {string} query
 */
export function fragmentFor(query, page = 1, more = 0) {
  const fields = new URLSearchParams({ q: query });
  if (page > 1) fields.set("page", String(page));
  if (more) fields.set("more", String(more));
  return `#${fields}`;
}
