/** @file One result: its text and facts, missing words, near copies, actions and page map. */

import { isFolderUrl } from "../../engine/wire/search.js";
import { say, sayWith } from "../../language.js";
import { inLanguage, marked, outwardLink, readable } from "../common/crawled.js";
import { button, element } from "../common/dom.js";
import * as common from "../common/wording.js";
import { similarLink } from "../query/suggestions.js";
import { watchChoices, watchPanel } from "../watching/controls.js";
import { pageMap } from "./map.js";
import { citing, otherSections, sectionToWatch, whereIn } from "./sections.js";
import { whyThis } from "./why.js";
import * as wording from "./wording.js";

/** @import { Copy, Hit, Word } from "../../engine/wire/results.js" */
/** @import { Read } from "../reader/reader.js" */

const { labels } = wording;

/**
 * @param {Hit} hit
 * @param {Word[]} words
 * @param {Read} read
 */
export function hitItem(hit, words, read) {
  const address = readable(hit.url);
  const title = hit.title ? marked(hit.title, hit.title_marks) : [address];
  const own = inLanguage(hit.language);
  const why = whyThis(hit);
  const panel = watchPanel();
  const cite = citing(hit);
  const document = {
    name: hit.title || address,
    url: hit.url,
    place: hit.place,
    count: hit.map.rows[0]?.length,
    site: hit.site,
  };
  const text = element(
    "div",
    { class: "text" },
    element("p", { class: "address", title: address }, address),
    element("h2", own, outwardLink(hit.link, ...title)),
    whereIn(hit),
    element("p", { class: "snippet", ...own }, ...marked(hit.snippet, hit.marks)),
    otherSections(hit, (passage, at) => read(document, passage, at)),
    element("div", { class: "under" }, facts(hit), actions(hit, panel, cite.control, why?.toggle)),
    cite.shown,
    why?.panel,
    panel,
    lacking(hit, words),
    copiesOf(hit, read),
  );
  const quoted = { line: hit.line, quote: hit.snippet };
  const map = pageMap(hit.map, words, (index) =>
    read(document, index, index === hit.map.shown ? quoted : undefined),
  );
  return element("li", { class: "hit" }, text, map);
}

/** @param {Hit} hit */
function facts(hit) {
  const { url, type, published, author, category, page } = hit;
  return element(
    "p",
    { class: "facts" },
    isOnlyRelated(hit) && element("span", { class: "type related" }, labels.related),
    element("span", { class: "type" }, common.facetValue("type", type)),
    published && element("time", { datetime: published }, common.day(published)),
    author && element("bdi", {}, author),
    category && element("bdi", { title: labels.category }, category),
    page !== null && element("span", {}, say(labels.page, { page })),
    isFolderUrl(url) && element("span", {}, labels.opensHere),
  );
}

/**
 * @param {Hit} hit
 * @param {HTMLElement} panel Where a new watch is confirmed.
 * @param {Node} cite
 * @param {Node} [why]
 */
function actions(hit, panel, cite, why) {
  // The document is named in the fragment, and the page there asks before it fetches anything.
  const href = `changes.html#${new URLSearchParams({ url: hit.url })}`;
  return element(
    "p",
    { class: "doings" },
    hit.preview && previewButton(hit.preview),
    cite,
    similarLink(hit),
    why,
    element("a", { class: "quiet of-history", href }, labels.history),
    watchChoices({ ...hit, section: sectionToWatch(hit) }, panel),
  );
}

/**
 * The picture's address names the document, so it is not asked for until this is pressed.
 * @param {string} address
 */
function previewButton(address) {
  const made = button(labels.showPreview, show, "quiet");
  function show() {
    const picture = element("img", { src: address, alt: labels.preview, tabindex: -1 });
    made.replaceWith(element("span", { class: "preview" }, picture));
    picture.focus({ preventScroll: true });
  }
  return made;
}

/** @param {Hit} hit */
function isOnlyRelated({ related, title_marks, marks, map }) {
  const hasWord = title_marks.length || marks.length || map.rows.some((row) => /[^0]/.test(row));
  return related.length > 0 && !hasWord;
}

/**
 * @param {Hit} hit
 * @param {Word[]} words
 */
function lacking(hit, words) {
  /** @type {(phrase: string, indexes: number[], tag: "s" | "em") => Node | false} */
  const note = (phrase, indexes, tag) => {
    const named = indexes.map((at) => element(tag, { dir: "auto" }, common.searched(words[at])));
    const list = element("span", {}, ...named.flatMap((word, at) => [at > 0 && " ", word]));
    return named.length > 0 && element("span", {}, ...sayWith(phrase, { words: list }));
  };
  const absent = hit.missing.filter((index) => !hit.related.includes(index));
  const notes = isOnlyRelated(hit)
    ? [note(labels.onlyRelated, hit.related, "em")]
    : [note(labels.relatedTo, hit.related, "em"), note(labels.lacks, absent, "s")];
  return notes.some(Boolean) && element("p", { class: "lacks" }, ...notes);
}

/**
 * @param {Hit} hit
 * @param {Read} read
 */
function copiesOf(hit, read) {
  /** @param {Copy} copy Its address is unknown if the round had no room for its card. */
  function wayTo({ site, url, link, place }) {
    if (url && link) return outwardLink(link, readable(url));
    const name = hit.title || readable(hit.url);
    return button(say(labels.readCopy, { site }), () => read({ name, place, site }, 0), "quiet");
  }
  const items = hit.copies.map((copy) =>
    element(
      "li",
      {},
      element("span", { class: "type" }, common.facetValue("type", copy.type)),
      wayTo(copy),
    ),
  );
  const list = element("ul", {}, ...items);
  return items.length > 0 && element("div", { class: "copies" }, labels.copies, list);
}

/**
 * An image's thumbnail came in its card, so showing it sends nothing.
 * @param {Hit} hit
 * @param {NonNullable<Hit["thumbnail"]>} thumbnail
 */
export function imageItem(hit, { data, page }) {
  const address = readable(page);
  const picture = data.startsWith("data:image/") && element("img", { src: data, alt: "" });
  const title = hit.title ? marked(hit.title, hit.title_marks) : [readable(hit.url)];
  const original = outwardLink(hit.link, labels.openImage);
  original.className = "quiet";
  const link = outwardLink(
    page,
    element("span", { class: "frame" }, picture),
    element("bdi", { title: hit.title, ...inLanguage(hit.language) }, ...title),
  );
  return element(
    "li",
    { class: "hit picture" },
    element("h2", {}, link),
    element("p", { class: "address", title: address }, address),
    element("p", { class: "doings" }, original, similarLink(hit)),
  );
}
