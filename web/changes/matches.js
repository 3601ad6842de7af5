/** @file A watch's matches, drawn from what this browser has stored and with no request. */

import { operators } from "../engine/query/parser.js";
import { element, fromTemplate } from "../page/common/dom.js";
import { fragmentFor as searchFragment } from "../page/query/fragment.js";
import { watchButton, watchPanel } from "../page/watching/controls.js";
import * as watching from "../page/watching/wording.js";
import { listMatches, listWatches, markRead, removeWatch } from "../watch/store.js";
import { entryOf, itemsOf } from "./entry.js";
import { extent, pagedList, trial } from "./lookback.js";
import { loadButton } from "./requests.js";
import { isBehind, showWatches } from "./watches.js";
import { labels } from "./wording.js";

/** @import { Match } from "../engine/wire/changes.js" */

/**
 * @param {string} query
 * @param {() => void} redraw
 */
export async function matchesView(query, redraw) {
  const recent = await trial(query);
  const watched = (await listWatches()).find((watch) => watch.query === query);
  if (!watched) {
    const panel = watchPanel();
    const start = watchButton(labels.watchWords, { query }, panel);
    return [fromTemplate("not-watched", element("p", { dir: "auto" }, query), start, panel)];
  }
  const matches = await listMatches(query);
  const list = pagedList(itemsOf(matches), unreadEntry);
  const allRead = loadButton(labels.markAllRead, () => read(matches, list.parentElement));
  allRead.classList.add("if-unread");
  const isSearch = !watched.name && !operators(query).length;
  const top = element(
    "header",
    {},
    element("h2", { dir: "auto" }, watched.name ?? query),
    element("p", { class: "lead" }, watched.name ? element("samp", {}, query) : labels.rules),
    watched.lapsed && element("p", { class: "caveat" }, labels.lapsed),
    element(
      "p",
      { class: "update" },
      watched.unread > 0 && allRead,
      isSearch &&
        element("a", { class: "pill", href: `./${searchFragment(query)}` }, labels.searchIt),
      loadButton(watching.labels.stopWatching, () => stop(query)),
    ),
  );
  const stored = new Set(matches.map(({ change }) => change.key ?? change.id));
  const earlier = itemsOf(
    recent.matches.filter(({ change }) => !stored.has(change.key ?? change.id)),
  );
  const before = element(
    "section",
    { class: "earlier" },
    element("h2", {}, labels.earlier),
    extent(recent, redraw),
    earlier.length > 0 && pagedList(earlier, entryOf),
  );
  return [
    top,
    isBehind(watched) ? fromTemplate("not-checked") : !matches.length && fromTemplate("no-matches"),
    matches.length > 0 && list,
    (earlier.length > 0 || (!matches.length && recent.lacking.length > 0)) && before,
  ];
}

/** @param {ReturnType<typeof itemsOf>[number]} item */
function unreadEntry(item) {
  const entry = entryOf(item);
  const done = loadButton(labels.markRead, () => read(item.matches, entry.shown), "quiet");
  const note = element("span", { class: "badge" }, labels.unread);
  const isUnread = item.matches.some(({ unread }) => unread);
  if (isUnread) entry.shown.append(element("p", { class: "if-unread" }, note, done));
  return entry;
}

/**
 * @param {Match[]} matches
 * @param {?HTMLElement} region Where they are shown.
 */
async function read(matches, region) {
  await markRead(matches.filter(({ unread }) => unread));
  for (const match of matches) match.unread = 0;
  for (const sign of region?.querySelectorAll(".if-unread") ?? []) sign.remove();
  region?.querySelector("a")?.focus({ preventScroll: true });
  await showWatches();
}

/** @param {string} query */
async function stop(query) {
  if (!confirm(watching.labels.confirmStop)) return;
  await removeWatch(query);
  location.hash = "";
}
