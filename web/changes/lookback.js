/** @file Words tried on the files of the log that this browser holds, and how far back that goes. */

import { say } from "../language.js";
import { button, element } from "../page/common/dom.js";
import * as shared from "../page/common/wording.js";
import { holdAlso, newestWithin, tryOnHeld } from "../watch/recent.js";
import { byDay } from "./entry.js";
import { notedPlace } from "./place.js";
import { loadButton } from "./requests.js";
import { checksEnded } from "./watches.js";
import { labels } from "./wording.js";

/** @import { Trial } from "../watch/recent.js" */
/** @import { Entry } from "./entry.js" */

const STEP_BYTES = 25_000_000;
const ITEMS_PER_PAGE = 100;

/** @param {string} query */
export async function trial(query) {
  await checksEnded();
  return tryOnHeld(query);
}

/**
 * Says how much of the log was looked through, and offers the rest.
 * @param {Trial} trial
 * @param {() => void} redraw
 */
export function extent({ since, lacking }, redraw) {
  if (!lacking.length) return element("p", { class: "lead extent" }, labels.wholeLog);
  const step = newestWithin(lacking, Math.max(STEP_BYTES, lacking[0].bytes));
  const size = shared.download(step.reduce((sum, { bytes }) => sum + bytes, 0));
  const more = loadButton(size, () => holdAlso(step).then(redraw));
  const looked = since ? say(labels.backTo, { day: shared.localDay(since) }) : labels.noneHeld;
  return element("p", { class: "update caveat extent" }, `${looked} ${labels.olderTell}`, more);
}

/**
 * Returns the newest items by day, with a button that adds older ones.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Entry} draw
 */
export function pagedList(items, draw) {
  /** @type {Entry[]} */
  const entries = [];
  const days = element("div");
  const older = button(labels.older, () => {
    const known = entries.length;
    add(ITEMS_PER_PAGE);
    entries[known].shown.querySelector("a")?.focus();
  });
  /** @param {number} count */
  function add(count) {
    entries.push(...items.slice(entries.length, entries.length + count).map(draw));
    days.replaceChildren(...byDay(entries));
    older.hidden = entries.length === items.length;
  }
  add(Math.max(ITEMS_PER_PAGE, notedPlace().count));
  return element("div", { class: "feed" }, days, older);
}
