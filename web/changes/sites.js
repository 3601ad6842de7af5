/**
 * @file Says how far each site's silence can be trusted: its last check, its outages, and what is
 * held back as doubtful. It announces what happened to a site while the visitor was away.
 */

import { whileReachable } from "../engine/errors.js";
import { say } from "../language.js";
import { readable } from "../page/common/crawled.js";
import { element } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { acknowledgeSites, knownSites } from "../watch/store.js";
import { fragmentFor, readFragment } from "./fragment.js";
import { documentLink } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Log, WatchedSite } from "../engine/wire/changes.js" */

const { labels } = wording;

/** @param {Promise<Log>} log If it fails, the list stays as it is, and the watches say why. */
export function showSites(log) {
  return whileReachable(async () => {
    const { sites } = await log;
    const inTrouble = sites.filter(wording.trouble);
    const items = [...new Set([...inTrouble, ...sites])].map(siteItem);
    patch("sites", items.length ? element("ul", {}, ...items) : labels.noSites);
    await announce(sites);
  });
}

/**
 * Returns all of a site's outages and doubts, if it has any.
 * @param {WatchedSite} site
 */
export function siteReport({ outages = [], doubts = [], doubted = 0 }) {
  const down = outages.toReversed().map((outage) => element("li", {}, wording.outage(outage)));
  const held = doubts.map(({ url, since, reason }) => {
    const why = element("span", { lang: "en" }, reason);
    return element(
      "li",
      {},
      documentLink(url, readable(url)),
      " ",
      why,
      ` (${wording.moment(since)})`,
    );
  });
  /** @type {(title: string, items: HTMLElement[]) => HTMLElement[]} */
  const part = (title, items) =>
    items.length ? [element("h3", {}, title), element("ul", {}, ...items)] : [];
  const parts = [...part(labels.outages, down), ...part(wording.doubted(doubted), held)];
  return parts.length > 0 && element("section", { class: "caveat site-report" }, ...parts);
}

/** @param {WatchedSite[]} sites */
async function announce(sites) {
  const notices = (await knownSites(sites)).flatMap(({ id, label, outages: known = [] }) => {
    const site = sites.find((own) => own.id === id);
    if (!site) return say(labels.siteRemoved, { site: label });
    return (site.outages ?? [])
      .filter(
        ({ since, until }) => !known.some((own) => own.since === since && own.until === until),
      )
      .map((outage) => say(labels.aboutSite, { site: site.label, what: wording.outage(outage) }));
  });
  const dismiss = element("button", { class: "quiet" }, labels.dismiss);
  dismiss.onclick = () => whileReachable(() => acknowledgeSites(sites).then(() => announce(sites)));
  const lines = notices.map((notice) => element("p", {}, notice));
  patch("announcements", ...lines, lines.length > 0 && dismiss);
}

/** @param {WatchedSite} site */
function siteItem(site) {
  const trouble = wording.trouble(site);
  const outage = site.outages?.at(-1);
  const current = readFragment().site === site.id ? "true" : null;
  const link = element(
    "a",
    { href: fragmentFor({ site: site.id }), "aria-current": current },
    element("bdi", {}, site.label),
    trouble && element("strong", { class: "trouble" }, trouble),
    element("small", {}, wording.checked(site)),
    outage && element("small", {}, wording.outage(outage)),
    site.doubted ? element("strong", { class: "trouble" }, wording.doubted(site.doubted)) : null,
  );
  return element("li", { "data-key": site.id }, link);
}
