/** @file A watch's matches, drawn from what this browser has stored and with no request. */

import { marked } from "../page/crawled.js";
import { button, element, fromTemplate } from "../page/dom.js";
import { fragmentFor as searchFragment } from "../page/fragment.js";
import * as shared from "../page/wording.js";
import { listMatches, listWatches, markRead, removeWatch } from "../watch/store.js";
import { byDayAndSite, changeItem } from "./entry.js";
import { loadButton } from "./requests.js";
import { showWatches } from "./watches.js";
import * as wording from "./wording.js";

/** @import { Line, Match } from "../engine/wire/changes.js" */

const { labels } = wording;
const LINES_AT_FIRST = 8;
const MATCHES_PER_PAGE = 100;
/** @type {Record<Line["kind"], "span" | "del" | "ins">} */
const TAGS = { same: "span", removed: "del", added: "ins" };

/** @param {string} query */
export async function matchesView(query) {
  const href = `./${searchFragment(query)}`;
  const search = element("a", { class: "pill", href }, labels.searchIt);
  const watched = (await listWatches()).find((watch) => watch.query === query);
  if (!watched) return [fromTemplate("not-watched", search)];
  const matches = await listMatches(query);
  const list = element("div");
  const allRead = loadButton(labels.markAllRead, () => read(matches, list.parentElement));
  allRead.classList.add("if-unread");
  const top = element(
    "header",
    {},
    element("h2", { dir: "auto" }, query),
    element("p", { class: "lead" }, labels.rules),
    watched.lapsed && element("p", { class: "caveat" }, labels.lapsed),
    element(
      "p",
      { class: "update" },
      matches.some(({ unread }) => unread) && allRead,
      search,
      loadButton(shared.labels.stopWatching, () => stop(query)),
    ),
  );
  return matches.length ? [top, list, pager(matches, list)] : [top, fromTemplate("no-matches")];
}

/**
 * Fills the list with the newest matches, and returns a button that adds older ones.
 * @param {Match[]} matches
 * @param {HTMLElement} list
 */
function pager(matches, list) {
  const older = button(labels.older, add);
  let count = 0;
  function add() {
    count += MATCHES_PER_PAGE;
    list.replaceChildren(...byDayAndSite(matches.slice(0, count).map(entryOf)));
    older.hidden = count >= matches.length;
  }
  add();
  return older;
}

/** @param {Match} match */
function entryOf(match) {
  const { change, site, titleMarks, unread } = match;
  const item = changeItem(change, titleMarks, match.lines.length > 0 && changedLines(match));
  const done = loadButton(labels.markRead, () => read([match], item), "quiet");
  const note = element("span", { class: "badge" }, labels.unread);
  if (unread) item.append(element("p", { class: "if-unread" }, note, done));
  return { seen: change.seen, site, item };
}

/** @param {Match} match */
function changedLines({ lines, linesLeftOut }) {
  const rest = lines.slice(LINES_AT_FIRST);
  const more = button(wording.moreLines(rest.length), unfold, "fold");
  function unfold() {
    more.replaceWith(...rest.map(lineOf));
  }
  return element(
    "div",
    { class: "lines" },
    ...lines.slice(0, LINES_AT_FIRST).map(lineOf),
    rest.length > 0 && more,
    linesLeftOut > 0 && element("small", {}, wording.leftOut(linesLeftOut)),
  );
}

/** @param {Line} line */
function lineOf({ kind, text, marks }) {
  const words = element(TAGS[kind], {}, ...marked(text, marks));
  return element("p", { class: kind, dir: "auto" }, words);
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
  if (!confirm(shared.labels.confirmStop)) return;
  await removeWatch(query);
  location.hash = "";
}
