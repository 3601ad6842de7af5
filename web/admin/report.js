/** @file One site's coverage and broken links. All of it was crawled, so it stays text. */

import { outwardLink, readable } from "../page/common/crawled.js";
import { element, saveFile, show } from "../page/common/dom.js";
import { number } from "../page/common/wording.js";
import { dialog } from "./controls.js";
import { attempt, download, read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { BrokenLink, Counts, FoundUrl, Reason, Site, SiteReport } from "./wire.js" */

const { labels } = wording;
const LISTED_AT_ONCE = 500;

/** @param {Site} site */
export async function openReport({ id }) {
  /** @type {SiteReport} */
  const { site, coverage, reasons, broken_links: broken } = await read(`sites/${id}/report`);
  show("report-title", site.label);
  show(
    "report",
    element("p", {}, wording.lastAnswered(site)),
    site.problem && element("p", { class: "problem" }, wording.withFields(site.problem)),
    totals(coverage),
    exports(id, coverage),
    ...heldBack(site),
    ...[labels.readInPart, labels.notRead, labels.notFollowed].flatMap((title) => {
      const own = reasons.filter((reason) => heading(reason) === title);
      return own.length ? [element("h3", {}, title), ...own.map((r) => reasonItem(id, r))] : [];
    }),
    element("h3", {}, labels.brokenLinks),
    ...(broken.length ? broken.map(brokenItem) : [element("p", {}, labels.noBrokenLinks)]),
  );
  dialog("report-dialog").showModal();
}

/** @param {Counts} coverage */
function totals(coverage) {
  const pairs = Object.entries(wording.outcomes).map(([name, words]) => {
    const count = number(coverage[/** @type {keyof Counts} */ (name)] ?? 0);
    return element("div", {}, element("dt", {}, words), element("dd", {}, count));
  });
  return element("dl", { class: "coverage" }, ...pairs);
}

/**
 * Returns the buttons that save everything that was found.
 * @param {number} siteId
 * @param {Counts} coverage
 */
function exports(siteId, coverage) {
  const problem = element("p", { class: "problem", role: "alert" });
  const asJson = async () => {
    /** @type {FoundUrl[]} */
    const urls = [];
    for (let after = "0"; after; ) {
      const page = await read(`sites/${siteId}/urls?after=${after}`);
      urls.push(...page.urls);
      after = page.next;
    }
    return new Blob([JSON.stringify({ coverage, urls }, null, 2)], { type: "application/json" });
  };
  /**
   * @param {string} label
   * @param {string} name
   * @param {() => Promise<Blob>} make
   */
  const button = (label, name, make) => {
    const made = element("button", { class: "pill" }, label);
    made.onclick = async () => {
      if (made.ariaBusy) return;
      made.ariaBusy = "true";
      problem.textContent = "";
      const save = async () => saveFile(await make(), name);
      await attempt(save, (message) => (problem.textContent = message));
      made.ariaBusy = null;
    };
    return made;
  };
  return element(
    "div",
    { class: "exports" },
    button(labels.exportCsv, "coverage.csv", () => download(`coverage.csv?site=${siteId}`)),
    button(labels.exportJson, "coverage.json", asJson),
    problem,
  );
}

/** @param {Reason} reason */
function heading({ outcomes: { partial, skipped, failed, unfollowed } }) {
  if (unfollowed) return labels.notFollowed;
  return partial && !skipped && !failed ? labels.readInPart : labels.notRead;
}

/** @param {Site} site */
function heldBack({ doubted, doubts }) {
  const items = doubts.map(({ url, reason }) =>
    element("li", {}, link(url), element("small", {}, reason)),
  );
  return doubted ? [element("h3", {}, wording.doubted(doubted)), element("ul", {}, ...items)] : [];
}

/**
 * Returns one reason's URLs. A list that the report cuts short is fetched when it is unfolded.
 * @param {number} siteId
 * @param {Reason} reason
 */
function reasonItem(siteId, { reason, count, outcomes, examples }) {
  const isWhole = examples.length === count;
  const note = wording.outcomeCounts(outcomes);
  const item = folded(reason, note, isWhole ? urlItems(examples) : []);
  if (isWhole) return item;
  const list = /** @type {HTMLElement} */ (item.querySelector("ul"));
  const problem = element("p", { class: "problem", role: "alert" });
  const more = element("button", { class: "pill", hidden: "" }, labels.showMore);
  let after = "0";
  const load = async () => {
    const query = new URLSearchParams({ reason, after, limit: String(LISTED_AT_ONCE) });
    /** @type {{ urls: FoundUrl[], next: ?string }} */
    const page = await read(`sites/${siteId}/urls?${query}`);
    list.append(...urlItems(page.urls));
    after = page.next ?? "";
  };
  const showMore = async () => {
    if (list.ariaBusy) return;
    list.ariaBusy = "true";
    problem.textContent = "";
    await attempt(load, (message) => (problem.textContent = message));
    list.ariaBusy = null;
    more.hidden = !after;
  };
  more.onclick = showMore;
  item.addEventListener("toggle", showMore, { once: true });
  item.append(problem, more);
  return item;
}

/** @param {FoundUrl[]} found */
function urlItems(found) {
  return found
    .sort((a, b) => a.url.localeCompare(b.url, undefined, { numeric: true }))
    .map(({ url, detail, linked_from: page }) => {
      const source = page && element("small", {}, labels.linkedFrom, readable(page));
      return element("li", {}, link(url), element("small", {}, wording.withFields(detail)), source);
    });
}

/** @param {BrokenLink} broken */
function brokenItem({ url, leads_to: end, reason, pages }) {
  const items = pages.map((page) => element("li", {}, labels.linkedFrom, link(page)));
  if (end) items.unshift(element("li", {}, labels.redirectsTo, link(end)));
  return folded(readable(url), wording.brokenOn(reason, pages.length), items);
}

/**
 * @param {string} name
 * @param {string} note
 * @param {HTMLElement[]} items
 */
function folded(name, note, items) {
  const summary = element("summary", {}, element("bdi", {}, name), " ", element("small", {}, note));
  return element("details", {}, summary, element("ul", {}, ...items));
}

/** @param {string} url */
function link(url) {
  const made = outwardLink(url, readable(url));
  if (made.href) made.target = "_blank";
  return made;
}
