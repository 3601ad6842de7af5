/** @file One result. Its text came from a crawl, so it stays text and links only to http(s). */

import { isFolderUrl } from "../wire.js";
import { button, element } from "./dom.js";
import { pageMap } from "./map.js";
import * as wording from "./wording.js";

/** @import { Hit, Mark, Word } from "../wire.js" */

/**
 * @param {Hit} hit
 * @param {Word[]} words
 * @param {(index: number) => void} read Opens one of its passages in place.
 */
export function hitItem(hit, words, read) {
  const address = readable(hit.url);
  const title = hit.title ? marked(hit.title, hit.title_marks) : [address];
  const text = element(
    "div",
    { class: "text" },
    element("p", { class: "address", title: address }, address),
    element("h2", { dir: "auto" }, outwardLink(hit.link, ...title)),
    element("p", { class: "snippet", dir: "auto" }, ...marked(hit.snippet, hit.marks)),
    facts(hit),
    lacking(hit.missing.map((index) => words[index])),
  );
  return element("li", { class: "hit" }, text, pageMap(hit.map, words, read));
}

/**
 * @param {string} address
 * @param {(Node | string)[]} contents
 */
export function outwardLink(address, ...contents) {
  const href = /^https?:\/\//i.test(address) ? address : null;
  return element("a", { href, rel: "noreferrer" }, ...contents);
}

/** @param {Hit} hit */
function facts({ url, type, published, author, section, page, title, preview }) {
  return element(
    "p",
    { class: "facts" },
    element("span", { class: "type" }, wording.facetValue("type", type)),
    published && element("time", { datetime: published }, wording.day(published)),
    author && element("bdi", {}, author),
    page !== null && element("span", {}, wording.page(page)),
    section && section !== title && element("bdi", { class: "section" }, section),
    isFolderUrl(url) && element("span", {}, wording.labels.opensHere),
    element("a", { class: "quiet of-history", href: historyLink(url) }, wording.labels.history),
    preview && previewButton(preview),
  );
}

/**
 * The document is named in the fragment, and the page there asks before it fetches anything.
 * @param {string} url
 */
function historyLink(url) {
  return `changes.html#${new URLSearchParams({ url })}`;
}

/**
 * The picture's address names the document, so it is not asked for until this is pressed.
 * @param {string} address
 */
function previewButton(address) {
  const made = button(wording.labels.showPreview, show, "quiet");
  function show() {
    const picture = element("img", { src: address, alt: wording.labels.preview, tabindex: -1 });
    made.replaceWith(element("span", { class: "preview" }, picture));
    picture.focus({ preventScroll: true });
  }
  return made;
}

/**
 * Returns an address as people say it. A file's is its path, from its folder's name on.
 * @param {string} url
 */
export function readable(url) {
  const bare = url.replace(/^https?:\/\/|^folder:\/\/\d+\//, "");
  try {
    return isFolderUrl(url) ? decodeURIComponent(bare) : bare;
  } catch {
    return bare; // Its name is not UTF-8.
  }
}

/** @param {Word[]} words */
function lacking(words) {
  const struck = words.flatMap((word) => [" ", element("s", { dir: "auto" }, word.text)]);
  return words.length > 0 && element("p", { class: "lacks" }, wording.labels.lacks, ...struck);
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
