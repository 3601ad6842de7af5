/** @file The timeline: every change, or one site's, the newest first. */

import { element, fromTemplate } from "../page/dom.js";
import { byDayAndSite, changeItem } from "./entry.js";
import { address, get, loadButton } from "./requests.js";
import { labels } from "./wording.js";

/** @import { Change, Changes, Log } from "../engine/wire/changes.js" */
/** @import { Entry } from "./entry.js" */

const CHANGES_PER_PAGE = 50;

/**
 * @param {number | undefined} site
 * @param {Promise<Log>} log
 */
export async function timelineView(site, log) {
  /** @type {(before: number) => Promise<Changes>} */
  const fetchPage = (before) => get(address("changes", { before, site, limit: CHANGES_PER_PAGE }));
  const [{ sites }, first] = await Promise.all([log, fetchPage(0)]);
  const names = new Map(sites.map(({ id, label }) => [id, label]));
  const title = site === undefined ? labels.allChanges : (names.get(site) ?? labels.formerSite);
  const top = element("header", {}, element("h2", { dir: "auto" }, title), feeds(site));
  if (!first.changes.length) return [top, fromTemplate("no-changes")];
  return [top, ...pages(first, fetchPage, names)];
}

/**
 * Returns the days so far, and a button that adds older ones.
 * @param {Changes} page
 * @param {(before: number) => Promise<Changes>} fetchPage
 * @param {Map<number, string>} names
 */
function pages(page, fetchPage, names) {
  /** @type {Entry[]} */
  const entries = [];
  const days = element("div");
  const older = loadButton(labels.older, async () => {
    const known = entries.length;
    page = await fetchPage(Number(page.next));
    add();
    entries[known]?.item.querySelector("a")?.focus();
  });
  function add() {
    entries.push(...page.changes.map((change) => entryOf(change, names)));
    days.replaceChildren(...byDayAndSite(entries));
    older.hidden = page.next === null;
  }
  add();
  return [days, older];
}

/**
 * @param {Change} change
 * @param {Map<number, string>} names
 */
function entryOf(change, names) {
  const { seen, site, excerpt } = change;
  const start = excerpt && element("p", { class: "snippet", dir: "auto" }, excerpt);
  return { seen, site: names.get(site) ?? "", item: changeItem(change, [], start) };
}

/** @param {number | undefined} site */
function feeds(site) {
  return element(
    "p",
    { class: "update" },
    element("a", { class: "pill", href: address("changes.atom", { site }) }, labels.feed),
    element("a", { class: "pill", href: address("changes.csv", { site }) }, labels.csv),
  );
}
