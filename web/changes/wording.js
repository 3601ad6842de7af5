/** @file Puts the Changes page's numbers, dates and sentences in its language. */

import { placeName } from "../engine/watching/wording.js";
import { chosen, dateFormat, say } from "../language.js";
import { element } from "../page/common/dom.js";
import { day, editWords, localDay, number } from "../page/common/wording.js";
import { english } from "./english.js";
import { french } from "./french.js";

/** @import { Change, DatedVersion, LogFile, Outage, WatchedSite } from "../engine/wire/changes.js" */

export const labels = chosen(english, french);

const REASONS = /** @type {const} */ ([
  "stamp",
  "navigation",
  "ignored",
  "reordered",
  "rewrapped",
  "linkNoise",
  "convertedAgain",
  "letInAgain",
  "copy",
]);

export const longDay = dateFormat({ dateStyle: "full" });
export const moment = dateFormat({ dateStyle: "medium", timeStyle: "short" });
const time = dateFormat({ timeStyle: "short" });

/**
 * Returns both of a change's dates: when the page last said the old, and when it said the new.
 * @param {Change} change
 */
export function when({ seen, previous_seen: before }) {
  if (!before || moment(before) === moment(seen)) return say(labels.seenAt, { time: time(seen) });
  const [from, to] = [before, seen].map(localDay(before) === localDay(seen) ? time : moment);
  return say(labels.between, { from, to });
}

/** @param {?DatedVersion} version */
export function standing(version) {
  if (!version) return labels.noDocument;
  const [from, to] = [version.first_seen, version.last_seen].map(moment);
  if (version.removed) return say(labels.goneSince, { from });
  return from === to ? say(labels.seenOnce, { from }) : say(labels.seenFromTo, { from, to });
}

/** @param {Outage} outage */
export function outage({ since, until }) {
  const from = moment(since);
  return until ? say(labels.wasDown, { from, to: moment(until) }) : say(labels.isDown, { from });
}

/** @param {number} count */
export const doubted = (count) => say(labels.doubted, { count });

/** @param {string} reason The hub gives it in English. One that has no translation stays so. */
export function reasonTag(reason) {
  const parts = reason.split("; ").flatMap((part, index) => {
    const name = REASONS.find((own) => english[own] === part);
    return [index > 0 && "; ", name ? labels[name] : element("span", { lang: "en" }, part)];
  });
  return element("small", { class: "tag" }, ...parts);
}

/** @param {string} reason */
export const minorReason = (reason) =>
  element("p", { class: "lead" }, labels.minor, reasonTag(reason));

/**
 * @param {number} count
 * @param {string[]} named Some of the sections that they are in.
 * @param {number} total How many such sections there are.
 */
export function otherEdits(count, named, total) {
  const sections = [...named, ...(total > named.length ? ["…"] : [])].join(", ");
  const edits = editWords.more(count);
  return named.length ? say(labels.alsoIn, { edits, sections }) : edits;
}

/** @param {string} iso */
export const published = (iso) => say(labels.published, { day: day(iso) });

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

/**
 * @param {number} count
 * @param {?string} [section] That of the line after them.
 */
export function folded(count, section) {
  const place = placeName({ section }, editWords);
  return [say(labels.folded, { count }), place].filter(Boolean).join(" · ");
}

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
