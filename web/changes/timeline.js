/**
 * @file The timeline: the news, the newest first, with the minor changes folded above it.
 *
 * The hub filters by kind, site and day. With words, all is matched here and nothing is sent.
 */

import { siteWatch } from "../engine/watching/rules.js";
import { say } from "../language.js";
import { element, fromTemplate } from "../page/common/dom.js";
import { watchButton, watchPanel } from "../page/watching/controls.js";
import * as watching from "../page/watching/wording.js";
import { byDay, entryOf, itemsOf } from "./entry.js";
import { Feed } from "./feed.js";
import { boundsOf, filterForm, passes } from "./filters.js";
import { extent, pagedList, trial } from "./lookback.js";
import { notedPlace } from "./place.js";
import { address } from "./requests.js";
import { siteReport } from "./sites.js";
import * as wording from "./wording.js";

/** @import { Change, Log } from "../engine/wire/changes.js" */
/** @import { Child } from "../page/common/dom.js" */
/** @import { Filters } from "./filters.js" */

const { labels } = wording;
const REASONS_NAMED = 3;
/** @type {Map<string, { news: Feed, minor: Feed, fold: HTMLElement }>} By their filters. */
const timelines = new Map();

/**
 * Returns the lists for some filters, up to date with the log. They last for the visit.
 * @param {Filters} filters
 * @param {Log} log
 */
export async function timeline({ kind, site, day }, log) {
  const fields = { kind, site, ...boundsOf(day) };
  const key = JSON.stringify(fields);
  const minor = new Feed({ ...fields, minor: true });
  const fold = element("details", { class: "minor-changes" }, element("summary"), minor.shown);
  const own = timelines.get(key) ?? { news: new Feed(fields), minor, fold };
  timelines.set(key, own);
  await Promise.all([own.news.update(log), own.minor.update(log)]);
  return own;
}

/**
 * @param {Filters} filters
 * @param {Log} log
 * @param {() => void} redraw
 * @returns {Promise<Child[]>}
 */
export async function timelineView(filters, log, redraw) {
  const { words, kind, site } = filters;
  const own = log.sites.find(({ id }) => id === site);
  const title = site === undefined ? labels.allChanges : (own?.label ?? labels.formerSite);
  const panel = watchPanel();
  const place = own && siteWatch(own.label);
  const offers = words
    ? [watchButton(labels.watchWords, { query: place ? `${words} ${place}` : words }, panel)]
    : [
        place && watchButton(watching.labels.watchSite, { query: place, name: title }, panel),
        element("a", { class: "pill", href: address("changes.atom", { site, kind }) }, labels.feed),
        element("a", { class: "pill", href: csvAddress(filters) }, labels.csv),
      ];
  const heading = element("h2", { dir: "auto" }, title);
  return [
    element("header", {}, heading, element("p", { class: "update" }, ...offers)),
    filterForm(filters, log.sites),
    panel,
    own && siteReport(own),
    ...(await (words ? matched(words, filters, redraw) : listed(filters, log))),
  ];
}

/** @param {Filters} filters */
function csvAddress({ site, kind, day }) {
  return address("changes.csv", { site, kind, ...boundsOf(day) });
}

/**
 * @param {Filters} filters
 * @param {Log} log
 */
async function listed(filters, log) {
  const { news, minor, fold } = await timeline(filters, log);
  await news.extendTo(notedPlace().count);
  const changes = minor.entries.map(({ change }) => change);
  fold.firstElementChild?.replaceWith(minorSummary(changes, minor.next !== null));
  const isNarrowed = filters.kind || filters.day;
  const nothing = isNarrowed ? "none-passes" : changes.length ? "no-news" : "no-changes";
  return [changes.length > 0 && fold, news.entries.length ? news.shown : fromTemplate(nothing)];
}

/**
 * @param {string} words
 * @param {Filters} filters
 * @param {() => void} redraw
 */
async function matched(words, filters, redraw) {
  const [found, withMinor] = [await trial(words), await trial(`${words} with:minor`)];
  const news = itemsOf(found.matches.filter(({ change }) => passes(change, filters)));
  const minor = itemsOf(
    withMinor.matches.filter(({ change }) => change.minor && passes(change, filters)),
  );
  const summary = minorSummary(minor.flatMap(({ pages }) => pages));
  const fold = element("details", { class: "minor-changes" }, summary);
  fold.addEventListener("toggle", () => fold.append(...byDay(minor.map(entryOf))), { once: true });
  return [
    extent(found, redraw),
    minor.length > 0 && fold,
    news.length ? pagedList(news, entryOf) : !found.lacking.length && fromTemplate("none-passes"),
  ];
}

/** @param {Change[]} changes */
function minorSummary(changes, hasMore = false) {
  const count = changes.reduce((sum, { group_size: size = 1 }) => sum + size, 0);
  const reasons = [...new Set(changes.flatMap(({ minor }) => String(minor).split("; ")))];
  const tags = reasons.slice(0, REASONS_NAMED).map(wording.reasonTag);
  const counted = say(hasMore ? labels.manyMinor : labels.minorChanges, { count });
  return element("summary", {}, element("strong", {}, counted), ...tags);
}
