/** @file The list of sites, with what can be done to each. */

import { element, shape } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { number, size } from "../page/common/wording.js";
import { openChanges } from "./changes.js";
import { action, announce, askFirst } from "./controls.js";
import { openSiteForm } from "./form.js";
import { attempt, change, read } from "./hub.js";
import { openReport } from "./report.js";
import { toFetch } from "./wire.js";
import * as wording from "./wording.js";

/** @import { Site } from "./wire.js" */

const { labels } = wording;
const MEASURED_AT_ONCE = 6;
const FRESH_SECONDS = 60;

/** @type {Map<number, { bytes: number, documents: number, time: number }>} */
const measured = new Map();

/** @param {Site[]} sites */
export function showSites(sites) {
  const list = element("ul", { class: "site-list" }, ...sites.map(siteItem));
  patch("sites", sites.length ? list : element("p", { class: "empty" }, labels.noSites));
}

/**
 * Asks what a few sites take on disk, those that have waited longest first.
 * @param {Site[]} sites
 */
export async function measureSites(sites) {
  const time = Date.now();
  /** @param {Site} site */
  const lastTime = ({ id }) => measured.get(id)?.time ?? 0;
  /** @param {Site} site */
  const isStale = (site) =>
    measured.get(site.id)?.documents !== site.documents ||
    lastTime(site) < time - FRESH_SECONDS * 1000;
  const due = sites.filter(isStale).sort((a, b) => lastTime(a) - lastTime(b));
  for (const { id } of due.slice(0, MEASURED_AT_ONCE)) {
    const path = `sites/${id}/holdings`;
    const measure = async () => void measured.set(id, { ...(await read(path)), time });
    // The site may have been removed meanwhile. If the hub is away, the next refresh says so.
    await attempt(measure, () => measured.delete(id));
  }
}

/** @param {Site} site */
function siteItem(site) {
  const state = stateOf(site);
  const name = element(
    "div",
    { class: "name" },
    element("h3", { dir: "auto" }, site.label),
    element("span", { class: "state", "data-state": state }, wording.states[state]),
    element("p", { class: "address", title: site.source }, site.source),
  );
  return element(
    "li",
    { "data-key": site.id },
    name,
    counts(site),
    bar(site),
    actions(site),
    site.problem &&
      element("p", { class: "problem", "data-key": "problem" }, wording.withFields(site.problem)),
    site.doubted > 0 && element("p", { class: "caveat" }, wording.doubted(site.doubted)),
    ...site.hints.map((hint) => element("p", { class: "caveat" }, wording.withFields(hint))),
  );
}

/** @param {Site} site */
function stateOf(site) {
  if (site.kind === "import") return "imported";
  if (site.paused) return "paused";
  if (site.health !== "ok") return site.health;
  if (toFetch(site)) return "crawling";
  return left(site) ? "waiting" : "crawled";
}

/** @param {Site} site */
function left(site) {
  return toFetch(site) + site.urls.waiting + site.urls.ocr + site.urls.browser;
}

/** @param {Site} site */
function counts(site) {
  const bytes = measured.get(site.id)?.bytes;
  const pairs = [
    [labels.documents, number(site.documents)],
    [labels.toFetch, number(left(site))],
    [labels.skipped, number(site.urls.skipped + site.urls.capped)],
    [labels.failed, number(site.urls.failed)],
    [labels.onDisk, bytes === undefined ? "…" : size(bytes)],
  ].map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  return element("dl", { class: "counts" }, ...pairs);
}

/**
 * The counts beside it say the same, so a screen reader is spared it.
 * @param {Site} site
 */
function bar(site) {
  const { done, skipped, capped, failed } = site.urls;
  const total = done + skipped + capped + failed + left(site);
  if (!total) return null;
  let reached = 0;
  const parts = Object.entries({ done, skipped: skipped + capped, failed }).map(([name, count]) => {
    const [x, width] = [reached, (100 * count) / total];
    reached += width;
    return shape("rect", { class: name, x: `${x}%`, width: `${width}%`, height: "100%" });
  });
  return shape("svg", { class: "bar", "aria-hidden": "true" }, ...parts);
}

/** @param {Site} site */
function actions(site) {
  const { label, paused } = site;
  const path = `sites/${site.id}`;
  const crawled = site.kind !== "import";
  const pauseOrResume = async () =>
    announce(wording.pausedOrResumed(await change("PATCH", path, { paused: !paused })));
  const recrawl = async () => announce(wording.recrawling(await change("POST", `${path}/recrawl`)));
  return element(
    "div",
    { class: "row-actions", "data-key": "actions" },
    crawled && action(labels.report, label, () => openReport(site)),
    action(labels.changes, label, () => openChanges(site)),
    crawled && action(paused ? labels.resume : labels.pause, label, pauseOrResume),
    crawled && action(labels.recrawl, label, recrawl),
    action(labels.edit, label, async () => openSiteForm(await read(path))),
    action(labels.remove, label, () => remove(site)),
  );
}

/** @param {Site} site */
async function remove(site) {
  const work = async () => {
    await change("DELETE", `sites/${site.id}`);
    measured.delete(site.id);
    return wording.removed(site);
  };
  askFirst(wording.removal(site, await read(`sites/${site.id}/holdings`)), work, "sites-title");
}
