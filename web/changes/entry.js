/** @file One change, and changes by day and site. Crawled text stays text. */

import { isFolderUrl } from "../engine/wire/search.js";
import { marked, outwardLink, readable } from "../page/crawled.js";
import { element } from "../page/dom.js";
import { facetValue } from "../page/wording.js";
import { fetchButton } from "./fragment.js";
import { address } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Change } from "../engine/wire/changes.js" */
/** @import { Mark } from "../engine/wire/search.js" */
/** @import { Child } from "../page/dom.js" */

/** @typedef {{ seen: string, site: string, item: HTMLElement }} Entry */

const { labels } = wording;

/**
 * @param {Change} change
 * @param {Mark[]} titleMarks
 * @param {Child[]} body
 */
export function changeItem(change, titleMarks, ...body) {
  const { url, title, withdrawn } = change;
  const name = title ? marked(title, titleMarks) : [readable(url)];
  const isGone = change.kind === "removed";
  const kind = withdrawn && isGone ? "withdrawn" : change.kind;
  const withheld = (withdrawn && labels.isWithdrawn) || (change.private && labels.isPrivate);
  const hasLink = !isFolderUrl(url) || !(withdrawn || isGone);
  return element(
    "li",
    { class: "change" },
    element("p", { class: `kind ${kind}` }, labels[kind]),
    element(
      "div",
      {},
      element("h5", { dir: "auto" }, ...(hasLink ? [documentLink(url, ...name)] : name)),
      title && element("p", { class: "address", title: readable(url) }, readable(url)),
      ...body,
      withheld && element("p", { class: "lead" }, withheld),
      element("div", { class: "foot" }, facts(change), !withheld && actions(change)),
    ),
  );
}

/**
 * @param {string} url
 * @param {(Node | string)[]} contents
 */
export function documentLink(url, ...contents) {
  return outwardLink(isFolderUrl(url) ? address("file", { url }) : url, ...contents);
}

/**
 * @param {Entry[]} entries The newest first.
 */
export function byDayAndSite(entries) {
  return grouped(entries, ({ seen }) => wording.longDay(seen)).map(([day, ofDay]) => {
    const sites = grouped(ofDay, ({ site }) => site || labels.formerSite).flatMap(([site, own]) => [
      element("h4", { dir: "auto" }, site),
      element("ol", { class: "hits" }, ...own.map(({ item }) => item)),
    ]);
    return element("section", { class: "day" }, element("h3", {}, day), ...sites);
  });
}

/** @param {Change} change */
function facts(change) {
  const { type, seen, published } = change;
  const extent = wording.extent(change);
  return element(
    "p",
    { class: "facts" },
    element("span", { class: "type" }, facetValue("type", type)),
    element("time", { datetime: seen }, wording.seenAt(seen)),
    published && element("time", { datetime: published }, wording.published(published)),
    extent && element("span", {}, extent),
  );
}

/** @param {Change} change */
function actions({ url, kind, version, previous }) {
  return element(
    "p",
    { class: "facts actions" },
    kind === "new"
      ? fetchButton(labels.read, { url, version })
      : fetchButton(labels.compare, { url, old: previous ?? 0, version }),
    fetchButton(labels.history, { url }),
    element("span", {}, labels.tells),
  );
}

/**
 * @param {Entry[]} entries
 * @param {(entry: Entry) => string} nameOf
 */
function grouped(entries, nameOf) {
  /** @type {Map<string, Entry[]>} */
  const groups = new Map();
  for (const entry of entries) {
    const name = nameOf(entry);
    if (!groups.get(name)?.push(entry)) groups.set(name, [entry]);
  }
  return [...groups];
}
