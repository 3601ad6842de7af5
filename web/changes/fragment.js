/**
 * @file The page's state, kept in the URL fragment, and the buttons that name a document.
 *
 * A link, a reload or Back can name a document, but only one of these buttons fetches it.
 */

import { button } from "../page/dom.js";

/**
 * @typedef {object} State With none of these, the timeline of all sites.
 * @property {number} [site] One site's timeline.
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
  const [watch, url] = ["watch", "url"].map((name) => fields.get(name) || undefined);
  return { site: id("site"), watch, url, version: id("version"), old: id("old") };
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
