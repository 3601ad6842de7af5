/** @file The page's state, kept in the URL fragment because browsers never send that part. */

import { MAX_OFFSET } from "../engine/wire/search.js";

/** @typedef {{ query: string, page: number }} State Pages are counted from 1. */

export const HITS_PER_PAGE = 10;
export const LAST_PAGE = MAX_OFFSET / HITS_PER_PAGE + 1;

/** @returns {State} */
export function readFragment() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const page = Number.parseInt(fields.get("page") ?? "") || 1;
  return { query: fields.get("q")?.trim() ?? "", page: Math.min(Math.max(page, 1), LAST_PAGE) };
}

/**
 * Returns the link to a search.
 * @param {string} query
 */
export function fragmentFor(query, page = 1) {
  const fields = new URLSearchParams({ q: query });
  if (page > 1) fields.set("page", String(page));
  return `#${fields}`;
}
