/** @file Asks the hub about changes and versions. */

import { SearchError } from "../engine/errors.js";
import { call } from "../engine/transport.js";
import { API } from "../engine/watching/log.js";
import { isFolderUrl } from "../engine/wire/search.js";
import { outwardLink } from "../page/common/crawled.js";
import { button } from "../page/common/dom.js";
import { reason } from "../page/common/status.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Fields */

/**
 * @param {string} route
 * @param {Fields} fields Those that are undefined are left out.
 */
export function address(route, fields) {
  const url = new URL(route, API);
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  return url.href;
}

/**
 * @param {string} url
 * @param {(Node | string)[]} contents
 */
export function documentLink(url, ...contents) {
  const href = isFolderUrl(url) ? address("file", { url: url.split("#")[0] }) : url;
  return outwardLink(href, ...contents);
}

/** @param {string} url */
export function get(url) {
  return call({ method: "GET", url });
}

/**
 * Returns a button that loads something. If that fails it says why, and can be pressed again.
 * @param {string} label
 * @param {() => Promise<void>} load
 * @param {string} [className]
 */
export function loadButton(label, load, className) {
  /** @type {HTMLElement | undefined} */
  let problem;
  const made = button(label, press, className);
  async function press() {
    made.disabled = true;
    problem?.remove();
    await load().catch((error) => {
      if (!(error instanceof SearchError)) throw error;
      problem = reason(error.message, { class: "caveat", role: "alert" });
      made.after(problem);
    });
    made.disabled = false;
  }
  return made;
}
