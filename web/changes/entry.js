/** @file One change or group of changes, and a list of them by day. Crawled text stays text. */

import { itemKey } from "../engine/watching/alerts.js";
import { changeLink } from "../engine/watching/wording.js";
import { isFolderUrl } from "../engine/wire/search.js";
import { say } from "../language.js";
import { marked, readable } from "../page/common/crawled.js";
import { element } from "../page/common/dom.js";
import { facetValue } from "../page/common/wording.js";
import { editList, matchedLines } from "./edits.js";
import { fetchButton } from "./fragment.js";
import { documentLink, loadButton } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Change, Changes, Excerpt, Match } from "../engine/wire/changes.js" */

/**
 * @typedef {object} Item What is shown as one: a change, or the same edit on several pages.
 * @property {Change} change The newest.
 * @property {string} site
 * @property {Change[]} pages Those of its group that are at hand.
 * @property {(before: number) => Promise<Changes>} [fetchPages] Gives those of its group.
 * @property {Excerpt} [excerpt] What some words matched.
 */
/** @typedef {{ seen: string, shown: HTMLElement }} Entry */

const { labels } = wording;
const PAGES_SHOWN_OPEN = 8;

/**
 * Returns the matches with those of one group as one item.
 * @param {Match[]} matches The newest first.
 */
export function itemsOf(matches) {
  return [...grouped(matches, ({ change }) => itemKey(change)).values()].map((own) => {
    const [{ change, site }] = own;
    return { change, site, pages: own.map((match) => match.change), excerpt: own[0], matches: own };
  });
}

/**
 * @param {Item} item
 * @returns {Entry}
 */
export function entryOf(item) {
  const { change, site, excerpt, pages } = item;
  const { url, withdrawn, minor } = change;
  const kind = withdrawn && change.kind === "removed" ? "withdrawn" : change.kind;
  const withheld = (withdrawn && labels.isWithdrawn) || (change.private && labels.isPrivate);
  const size = Math.max(pages.length, change.group_size ?? 1);
  const name = size > 1 ? [say(labels.samePages, { count: size })] : title(change, excerpt);
  // Of a match, the other sections may not have matched.
  const edits = editList(excerpt ? { ...change, sections: [] } : change, size === 1);
  const lines = excerpt && matchedLines(excerpt, Boolean(edits));
  const body = element(
    "div",
    {},
    element("h4", { dir: "auto" }, ...name),
    size === 1 && change.title && element("p", { class: "address" }, readable(url)),
    minor && wording.minorReason(minor),
    edits || (!lines && change.excerpt && element("p", { class: "snippet" }, change.excerpt)),
    lines,
    withheld && element("p", { class: "lead" }, withheld),
    size > 1 && pageList(item, size),
    element("div", { class: "foot" }, facts(change, site), size === 1 && actions(change)),
  );
  const label = element("p", { class: `kind ${kind}` }, labels[kind]);
  return { seen: change.seen, shown: element("li", { class: "change" }, label, body) };
}

/** @param {Entry[]} entries The newest first. */
export function byDay(entries) {
  return [...grouped(entries, ({ seen }) => wording.longDay(seen))].map(([day, own]) => {
    const list = element("ol", { class: "hits" }, ...own.map(({ shown }) => shown));
    return element("section", { class: "day" }, element("h3", {}, day), list);
  });
}

/**
 * @param {Change} change
 * @param {Excerpt} [excerpt]
 */
function title({ url, via, title, kind, withdrawn }, excerpt, target = via ?? url) {
  const name = title ? marked(title, excerpt?.titleMarks ?? []) : [readable(url)];
  const isGoneFile = isFolderUrl(url) && (withdrawn || kind === "removed");
  return isGoneFile ? name : [documentLink(target, ...name)];
}

/**
 * @param {Item} item
 * @param {number} size
 */
function pageList({ pages, fetchPages }, size) {
  /** @param {Change} page */
  function pageItem(page) {
    const name = element("bdi", {}, ...title(page, undefined, changeLink(page)));
    return element("li", {}, name, actions(page));
  }
  const list = element("ul", {}, ...pages.map(pageItem));
  let before = pages.at(-1)?.id ?? 0;
  const more = loadButton(labels.morePages, fetchMore, "quiet");
  async function fetchMore() {
    const { changes, next } = await /** @type {Function} */ (fetchPages)(before);
    list.append(...changes.map(pageItem));
    [before, more.hidden] = [next, next === null];
  }
  more.hidden = pages.length >= size;
  const open = more.hidden && size <= PAGES_SHOWN_OPEN ? "" : null;
  const summary = element("summary", {}, labels.whichPages);
  const fold = element("details", { class: "group", open }, summary, list, more);
  fold.addEventListener("toggle", () => fold.open && !list.children.length && more.click());
  return fold;
}

/**
 * @param {Change} change
 * @param {string} site
 */
function facts(change, site) {
  const { type, seen, published } = change;
  return element(
    "p",
    { class: "facts" },
    type !== "html" && element("span", { class: "type" }, facetValue("type", type)),
    element("bdi", {}, site || labels.formerSite),
    element("time", { datetime: seen }, wording.when(change)),
    published && element("time", { datetime: published }, wording.published(published)),
  );
}

/** @param {Change} change */
function actions(change) {
  const { url, kind, version, previous } = change;
  if (change.withdrawn || change.private) return null;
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
 * @template Value, Key
 * @param {Value[]} values
 * @param {(value: Value) => Key} keyOf
 */
function grouped(values, keyOf) {
  /** @type {Map<Key, Value[]>} */
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
