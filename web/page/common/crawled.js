/** @file Shows what came from a crawl: its text stays text, and it links only to http(s). */

import { isFolderUrl } from "../../engine/wire/search.js";
import { element } from "./dom.js";

/** @import { Mark } from "../../engine/wire/results.js" */

/**
 * @param {string} address
 * @param {(Node | string)[]} contents
 */
export function outwardLink(address, ...contents) {
  const href = /^https?:\/\//i.test(address) ? address : null;
  return element("a", { href, rel: "noreferrer" }, ...contents);
}

/**
 * Returns the attributes that have a document's text laid out and spoken in its own language.
 * @param {?string} [language]
 */
export function inLanguage(language) {
  return { dir: "auto", lang: language && /^[a-z]{2,3}$/.test(language) ? language : null };
}

/**
 * Returns an address as people say it. A file's is its path, from its folder's name on.
 * A file within a site's file follows that after a "›".
 * @param {string} url
 */
export function readable(url) {
  const bare = url.replace(/^https?:\/\/|^folder:\/\/\d+\//, "");
  try {
    if (isFolderUrl(url)) return decodeURIComponent(bare);
    return bare.replace(/#file=(.+)/, (_, path) => ` › ${decodeURIComponent(path)}`);
  } catch {
    return bare; // Its name is not UTF-8.
  }
}

/**
 * @param {string} text
 * @param {Mark[]} marks In order.
 */
export function marked(text, marks) {
  const characters = [...text];
  let done = 0;
  /** @param {number} end */
  const takeUpTo = (end) => characters.slice(done, (done = Math.max(done, end))).join("");
  const nodes = marks.flatMap(([start, end]) => [
    takeUpTo(start),
    element("mark", {}, takeUpTo(end)),
  ]);
  return [...nodes, takeUpTo(characters.length)];
}
