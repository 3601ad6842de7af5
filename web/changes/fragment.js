/**
 * @file The page's state, kept in the URL fragment, and the buttons that name a document.
 *
 * A link, a reload or Back can name a document, but only one of these buttons fetches it.
 */

import { button } from "../page/common/dom.js";

/**
 * @typedef {object} State With none of these, the timeline of all sites.
 * @property {number} [site] One site's timeline.
 * @property {string} [kind] Only changes of this kind.
 * @property {string} [day] Only those seen on this day where the visitor is, as `2024-06-30`.
 * @property {string} [words] Only those that a watch of these words would match.
 * @property {string} [watch] A watch's matches.
 * @property {string} [url] A document's history.
 * @property {number} [version] With `url`, what it said then.
 * @property {number} [old] With `version`, what to compare it with; 0 is the empty document.
 */

const presses = new EventTarget();

/** @returns {State} */
export function readFragment() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const id = (name) =>
    /^\d{1,15}$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined;
  const [watch, url, words] = ["watch", "url", "words"].map(
    (name) => fields.get(name) || undefined,
  );
  const kind = fields.get("kind")?.match(/^(?:new|changed|removed)$/)?.[0];
  const date = fields.get("day")?.match(/^[1-8]\d{3}-\d\d-\d\d$/)?.[0];
  const day = date && Number.isFinite(Date.parse(date)) ? date : undefined;
  return { site: id("site"), kind, day, words, watch, url, version: id("version"), old: id("old") };
}

/** @param {State} state */
export function fragmentFor(state) {
  const fields = Object.entries(state).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Returns a button that shows a document, and may tell the server which.
 * @param {string} label
 * @param {State | (() => State)} target
 */
export function fetchButton(label, target, className = "quiet") {
  function press() {
    const fragment = fragmentFor(typeof target === "function" ? target() : target);
    if (fragment !== location.hash) history.pushState(null, "", fragment);
    presses.dispatchEvent(new Event("press"));
  }
  return button(label, press, className);
}

/** @param {(pressed: boolean) => void} listener Told whether a `fetchButton` led here. */
export function onNavigation(listener) {
  window.addEventListener("hashchange", () => listener(false));
  presses.addEventListener("press", () => listener(true));
}
