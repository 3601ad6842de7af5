/** @file The page's state, kept in the URL fragment because browsers never send that part. */

import { MAX_MORE, MAX_OFFSET } from "../../engine/wire/search.js";

/**
 * @typedef {object} State
 * @property {string} query
 * @property {number} page Counted from 1.
 * @property {number} more How many times a blind search has been asked to go on.
 */

/**
 * @typedef {object} Bookmark A place in a document, which outlasts changes to the document.
 * @property {string} url
 * @property {number} passage Counted from 0.
 * @property {string} label That of its section.
 * @property {string} quote The first words of its line.
 * @property {string} query What is marked in the document.
 */

const MAX_PASSAGE = 2 ** 23;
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

/** @returns {?Bookmark} Null unless the reader is open. */
export function readBookmark(fragment = location.hash) {
  const fields = new URLSearchParams(fragment.slice(1));
  const [url, label, quote] = ["read", "section", "text"].map((name) => fields.get(name) ?? "");
  const place = Math.min(Number.parseInt(fields.get("passage") ?? "") || 1, MAX_PASSAGE);
  const query = fields.get("find") ?? readFragment().query;
  return fields.has("read") ? { url, passage: Math.max(0, place - 1), label, quote, query } : null;
}

/**
 * Returns the link to the page's search, with the reader open at a place or closed.
 * @param {?Bookmark} bookmark
 */
export function withBookmark(bookmark) {
  const { query, page, more } = readFragment();
  const search = fragmentFor(query, page, more);
  if (!bookmark) return search;
  const fields = new URLSearchParams({ read: bookmark.url, passage: String(bookmark.passage + 1) });
  if (bookmark.label) fields.set("section", bookmark.label);
  if (bookmark.quote) fields.set("text", bookmark.quote);
  if (bookmark.query !== query) fields.set("find", bookmark.query);
  return `${search}&${fields}`;
}
