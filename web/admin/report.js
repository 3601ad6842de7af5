/** @file One site's failures and broken links. All of it was crawled, so it stays text. */

import { outwardLink, readable } from "../page/common/crawled.js";
import { element, show } from "../page/common/dom.js";
import { dialog } from "./controls.js";
import { attempt, read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { BrokenLink, Reason, Site, SiteReport, Trouble } from "./wire.js" */

const { labels } = wording;
const LISTED_AT_ONCE = 500;

/** @param {Site} site */
export async function openReport({ id }) {
  /** @type {SiteReport} */
  const { site, reasons: failures, broken_links: broken } = await read(`sites/${id}/report`);
  show("report-title", site.label);
  show(
    "report",
    element("p", {}, wording.lastAnswered(site)),
    site.problem && element("p", { class: "problem" }, wording.withFields(site.problem)),
    ...heldBack(site),
    element("h3", {}, labels.failures),
    ...failures.map((reason) => reasonItem(id, reason)),
    !failures.length && element("p", {}, labels.noFailures),
    element("h3", {}, labels.brokenLinks),
    ...(broken.length ? broken.map(brokenItem) : [element("p", {}, labels.noBrokenLinks)]),
  );
  dialog("report-dialog").showModal();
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
function reasonItem(siteId, { reason, count, examples }) {
  const isWhole = examples.length === count;
  const note = wording.counted(count, "URL");
  const item = folded(reason, note, isWhole ? troubleItems(examples) : []);
  if (isWhole) return item;
  const list = /** @type {HTMLElement} */ (item.querySelector("ul"));
  const problem = element("p", { class: "problem", role: "alert" });
  const more = element("button", { class: "pill", hidden: "" }, labels.showMore);
  let after = "0";
  const load = async () => {
    const query = new URLSearchParams({ reason, after, limit: String(LISTED_AT_ONCE) });
    /** @type {{ urls: Trouble[], next: ?string }} */
    const page = await read(`sites/${siteId}/urls?${query}`);
    list.append(...troubleItems(page.urls));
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

/** @param {Trouble[]} troubles */
function troubleItems(troubles) {
  return troubles
    .sort((a, b) => a.url.localeCompare(b.url, undefined, { numeric: true }))
    .map(({ url, detail }) =>
      element("li", {}, link(url), element("small", {}, wording.withFields(detail))),
    );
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
