/**
 * @file The buttons that start a watch, on any page, and the panel that confirms it.
 *
 * Pressing one makes no request. What the watch would have caught comes from the recent files of
 * the log, which every browser holds.
 */

import { SearchError } from "../../engine/errors.js";
import { itemKey } from "../../engine/watching/alerts.js";
import {
  pageWatch,
  requireWatchable,
  sectionWatch,
  siteWatch,
} from "../../engine/watching/rules.js";
import { changeLines, placeName } from "../../engine/watching/wording.js";
import { say } from "../../language.js";
import { askToPersist } from "../../watch/check.js";
import { listedSites, tryOnHeld } from "../../watch/recent.js";
import { addWatches, listMatches, removeWatch } from "../../watch/store.js";
import { readable } from "../common/crawled.js";
import { button, element } from "../common/dom.js";
import { reason } from "../common/status.js";
import * as common from "../common/wording.js";
import * as wording from "./wording.js";

/** @import { Watch } from "../../engine/wire/changes.js" */
/** @import { Trial } from "../../watch/recent.js" */

/** @typedef {{ url: string, title: string, section?: ?string, site?: string }} Subject */

const { labels } = wording;
const PREVIEWED = 3;

/** Returns the place in which a new watch is confirmed. It is invisible while it is empty. */
export function watchPanel() {
  return element("div", { class: "watching", "aria-live": "polite" });
}

/**
 * Returns "Watch", with a button for a document, one for its section and one for its site.
 * @param {Subject} subject
 * @param {HTMLElement} panel
 */
export function watchChoices(subject, panel) {
  const { url, title, section, site } = subject;
  /** @type {(short: string, whole: string, watch: Watch) => HTMLElement} */
  const choice = (short, whole, watch) =>
    Object.assign(watchButton(short, watch, panel, "quiet"), { ariaLabel: whole });
  return element(
    "span",
    { class: "watch-choices of-history" },
    element("span", { "aria-hidden": "true" }, labels.watch),
    choice(labels.aPage, labels.watchPage, { query: pageWatch(url), name: title || readable(url) }),
    section &&
      section !== title &&
      choice(labels.aSection, labels.watchSection, ofSection(subject)),
    site && choice(labels.aSite, labels.watchSite, { query: siteWatch(site), name: site }),
  );
}

/** @param {Subject} subject It has a section. */
export function ofSection({ url, title, section }) {
  const name = `${placeName({ section }, common.editWords)}, ${title || readable(url)}`;
  return { query: sectionWatch(url, String(section)), name };
}

/**
 * @param {string} label
 * @param {Watch} watch
 * @param {HTMLElement} panel
 */
export function watchButton(label, watch, panel, className = "pill") {
  const made = button(label, () => startWatch(watch, panel, made), className);
  return made;
}

/**
 * Stores a watch and confirms it, or says why it is refused.
 * @param {Watch} watch
 * @param {HTMLElement} panel
 * @param {HTMLElement} opener Has the focus again if the watch is stopped.
 */
export function startWatch(watch, panel, opener) {
  const { query, name = query } = watch;
  const focused = document.activeElement;
  async function stop() {
    if ((await listMatches(query)).length && !confirm(labels.confirmStop)) return;
    await removeWatch(query);
    panel.replaceChildren();
    opener.focus();
  }
  return explainedIn(panel, async () => {
    requireWatchable(query, listedSites());
    await addWatches([watch]);
    const href = `changes.html#${new URLSearchParams({ watch: query })}`;
    const link = element("a", { href, dir: "auto" }, name);
    const confirmation = element("p", {}, watch.name ? labels.watchingPlace : labels.watching);
    panel.replaceChildren(
      link,
      confirmation,
      element("small", {}, labels.mayBeCleared),
      button(labels.stopWatching, () => explainedIn(panel, stop), "quiet"),
    );
    // Storing takes a moment, and the visitor may have begun to type elsewhere.
    if ([focused, document.body].includes(document.activeElement)) link.focus();
    askToPersist();
    confirmation.after(preview(await tryOnHeld(query)));
  });
}

/** @param {Trial} trial */
function preview({ matches, since }) {
  const changes = [...new Map(matches.map(({ change }) => [itemKey(change), change])).values()];
  const items = changes.slice(0, PREVIEWED).map((change) => {
    const [line] = changeLines(change, common.editWords);
    const title = element("strong", {}, change.title || readable(change.url));
    return element("li", { dir: "auto" }, title, element("p", {}, line));
  });
  const phrase = changes.length ? labels.wouldHaveCaught : labels.wouldHaveCaughtNone;
  const summary = since ? say(phrase, { count: changes.length, day: common.localDay(since) }) : "";
  const list = items.length > 0 && element("ul", {}, ...items);
  return element("div", { class: "caught" }, element("p", {}, summary || labels.noRecent), list);
}

/**
 * @param {HTMLElement} panel
 * @param {() => Promise<void>} change
 */
function explainedIn(panel, change) {
  return change().catch((error) => {
    if (!(error instanceof SearchError)) throw error;
    panel.replaceChildren(reason(error.message, { class: "warning" }));
  });
}
