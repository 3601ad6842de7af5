/** @file Puts the Changes page's numbers, dates and sentences in its language. */

import { chosen, dateFormat, say } from "../language.js";
import { day, number } from "../page/wording.js";
import { english } from "./english.js";
import { french } from "./french.js";

/** @import { Change, LogFile, WatchedSite } from "../engine/wire/changes.js" */

export const labels = chosen(english, french);

export const longDay = dateFormat({ dateStyle: "full" });
export const moment = dateFormat({ dateStyle: "medium", timeStyle: "short" });
const time = dateFormat({ timeStyle: "short" });

/** @param {string} iso */
export const seenAt = (iso) => say(labels.seenAt, { time: time(iso) });

/** @param {string} iso */
export const published = (iso) => say(labels.published, { day: day(iso) });

/** @param {Change} change */
export function extent({ added_lines: added, removed_lines: removed }) {
  const parts = [added && `+${number(added)}`, removed && `−${number(removed)}`].filter(Boolean);
  return parts.length ? say(labels.extent, { lines: parts.join(" "), count: added + removed }) : "";
}

/** @param {WatchedSite} site */
export function trouble({ paused, health }) {
  if (paused) return labels.paused;
  return health === "ok" ? "" : labels[health];
}

/** @param {WatchedSite} site */
export function checked({ crawled, checked }) {
  if (!crawled) return labels.neverChecked;
  return checked ? say(labels.lastChecked, { moment: moment(checked) }) : labels.notChecked;
}

/** @param {number} count */
export const versions = (count) => say(labels.versions, { count });

/**
 * @param {number} index Counted from 0.
 * @param {boolean} removed
 */
export const version = (index, removed) =>
  removed ? labels.removed : say(labels.version, { number: index + 1 });

/** @param {number} count */
export const folded = (count) => say(labels.folded, { count });

/** @param {number} count */
export const moreLines = (count) => say(labels.moreLines, { count });

/** @param {LogFile} file */
export const notRead = ({ name, first, last }) =>
  say(labels.notRead, { name, first: number(first), last: number(last) });

/** @param {number} count */
export const othersNotRead = (count) => say(labels.othersNotRead, { count });

/** @param {number} count */
export const leftOut = (count) => say(labels.leftOut, { count });

/**
 * @param {number} added
 * @param {number} total
 */
export function imported(added, total) {
  const known = total - added ? ` ${say(labels.alreadyHere, { count: total - added })}` : "";
  return say(labels.imported, { count: added }) + known;
}
