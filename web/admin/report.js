/** @file One site's failures and broken links. All of it was crawled, so it stays text. */

import { outwardLink, readable } from "../page/crawled.js";
import { element, show } from "../page/dom.js";
import { dialog } from "./controls.js";
import { read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { BrokenLink, Reason, Site, SiteReport } from "./wire.js" */

const { labels } = wording;

/** @param {Site} site */
export async function openReport({ id }) {
  /** @type {SiteReport} */
  const { site, reasons, broken_links: broken } = await read(`sites/${id}/report`);
  // To lack a sitemap is no failure.
  const failures = reasons.filter(({ reason }) => reason !== "no-sitemap");
  show("report-title", site.label);
  show(
    "report",
    element("p", {}, wording.lastAnswered(site)),
    site.problem && element("p", { class: "problem" }, site.problem),
    element("h3", {}, labels.failures),
    ...(failures.length ? failures.map(reasonItem) : [element("p", {}, labels.noFailures)]),
    element("h3", {}, labels.brokenLinks),
    ...(broken.length ? broken.map(brokenItem) : [element("p", {}, labels.noBrokenLinks)]),
  );
  dialog("report-dialog").showModal();
}

/** @param {Reason} reason */
function reasonItem({ reason, count, examples }) {
  const items = examples.map(({ url, detail }) =>
    element("li", {}, link(url), element("small", {}, detail)),
  );
  const rest = count - examples.length;
  if (rest > 0) items.push(element("li", {}, wording.more(rest)));
  return folded(reason, wording.urls(count), items);
}

/** @param {BrokenLink} broken */
function brokenItem({ url, reason, pages }) {
  const items = pages.map((page) => element("li", {}, labels.linkedFrom, link(page)));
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
