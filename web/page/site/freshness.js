/**
 * @file When the page next asks the site for news, and how old the index behind a result is.
 *
 * That depends on the time, on whether the tab is in view and on whether the site answers. It never
 * depends on a query or its results.
 */

import { dateFormat, say } from "../../language.js";
import { element } from "../common/dom.js";
import { labels } from "./wording.js";

export const CHANGING_SECONDS = 2;
export const SETTLED_SECONDS = 60;
const HIDDEN_SECONDS = 300;
// Going to and fro between two windows asks no more often than this.
const RETURN_SECONDS = 2;

const moment = dateFormat({ dateStyle: "medium", timeStyle: "medium" });
/** @type {(() => void) | null} */
let onAnswer = null;
let hasReturned = false;
let wake = () => {};

for (const type of ["focus", "online", "visibilitychange"]) {
  addEventListener(type, () => {
    hasReturned = !document.hidden;
    wake();
  });
}

/** While this is so, the service worker answers from its copy. `offline.js` keeps the notice. */
export function isOffline() {
  return document.getElementById("offline")?.hidden === false;
}

/**
 * Waits until it is time to ask again: sooner if the visitor comes back to the tab or the site is
 * out of reach, and later if the tab is hidden.
 * @param {number} seconds
 */
export async function rest(seconds) {
  const started = Date.now();
  const due = () => {
    if (document.hidden && seconds >= SETTLED_SECONDS) return HIDDEN_SECONDS;
    if (onAnswer || isOffline()) return CHANGING_SECONDS;
    return hasReturned ? RETURN_SECONDS : seconds;
  };
  // The date also counts the time that a device has slept. It can be set back, too.
  while (Math.abs(Date.now() - started) < due() * 1000) {
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, 1000);
    });
  }
  hasReturned = false;
}

/**
 * Has the site asked often until it answers.
 * @param {() => void} callback It takes the place of any earlier one.
 */
export function whenAnswering(callback) {
  onAnswer = callback;
}

/** Notes that a request of the timer's has been answered. */
export function noteAnswer() {
  if (isOffline()) return;
  onAnswer?.();
  onAnswer = null;
}

/**
 * @param {number} checkedAt When the index was last known to be the newest, by `Date.now`.
 * @param {() => void} check
 */
export function indexAge(checkedAt, check) {
  const again = element("button", { class: "pill" }, labels.checkIndex);
  again.onclick = check;
  return [say(labels.indexAge, { time: moment(new Date(checkedAt).toISOString()) }), again];
}
