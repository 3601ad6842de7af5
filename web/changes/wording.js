/** @file Every phrase that scripts put on the Changes page. Fixed text is in `changes.html`. */

import { LOCALE, counted, day, number } from "../page/wording.js";

/** @import { Change, WatchedSite } from "../watch/wire.js" */

const longDays = new Intl.DateTimeFormat(LOCALE, { dateStyle: "full" });
const times = new Intl.DateTimeFormat(LOCALE, { timeStyle: "short" });
const moments = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });

export const labels = {
  allChanges: "All changes",
  older: "Older changes",
  feed: "Atom feed",
  csv: "CSV",
  formerSite: "A site that has been removed",
  noSites: "No site has been added yet.",
  compare: "Compare",
  history: "History",
  read: "Read it",
  tells: "(tells this server which document)",
  allTell: "These buttons tell this server which document you are reading.",
  fetch: "Fetch it, and tell this server which document",
  whatChanged: "What changed",
  whatItSaid: "What it said then",
  original: "Download the original",
  openCurrent: "Open the current document",
  firstSeen: "First seen",
  lastSeen: "Last seen",
  originalHash: "SHA-256 of the original",
  contentHash: "SHA-256 as stored",
  headers: "Response headers",
  from: "From",
  to: "To",
  sameText: "These two versions have the same text.",
  added: "Added",
  removed: "Removed",
  unread: "Unread",
  markRead: "Mark as read",
  markAllRead: "Mark all as read",
  searchIt: "Open as a search",
  rules:
    "Matched in this browser. All the words must be in the title or the changed lines, " +
    "unless OR joins them.",
  downloading: "Downloading changes",
  behind: "To check your watches, this browser needs the changes since its last visit.",
  needsHttps: "Watches need HTTPS or localhost. Open this page over HTTPS.",
};

export const kinds = { new: "New", changed: "Changed", removed: "Removed" };

const troubles = {
  ok: "",
  unreachable: "Not reachable",
  blocked: "Refusing the crawler",
  unhealthy: "Not answering as it should",
};

/** @param {string} iso */
export const longDay = (iso) => longDays.format(new Date(iso));

/** @param {string} iso */
export const moment = (iso) => moments.format(new Date(iso));

/** @param {string} iso */
export const seenAt = (iso) => `Seen at ${times.format(new Date(iso))}`;

/** @param {string} iso */
export const published = (iso) => `Published ${day(iso)}`;

/** @param {Change} change */
export function extent({ added_lines: added, removed_lines: removed }) {
  const parts = [added && `+${number(added)}`, removed && `−${number(removed)}`].filter(Boolean);
  return parts.length ? `${parts.join(" ")} ${added + removed === 1 ? "line" : "lines"}` : "";
}

/** @param {WatchedSite} site */
export const trouble = ({ paused, health }) => (paused ? "Paused" : troubles[health]);

/** @param {WatchedSite} site */
export function checked({ crawled, checked }) {
  if (!crawled) return "Imported, so never checked";
  return checked ? `Last checked ${moment(checked)}` : "Not checked yet";
}

/** @param {number} count */
export const versions = (count) => counted(count, "version");

/**
 * @param {number} index Counted from 0.
 * @param {boolean} removed
 */
export const version = (index, removed) => (removed ? "Removed" : `Version ${number(index + 1)}`);

/** @param {number} count */
export const folded = (count) => `Show ${counted(count, "unchanged line")}`;

/** @param {number} count */
export const moreLines = (count) => `Show ${counted(count, "more line")}`;

/** @param {number} count */
export const leftOut = (count) => `and ${counted(count, "other changed line")}`;

/**
 * @param {number} added
 * @param {number} total
 */
export function imported(added, total) {
  const known = total - added ? ` ${number(total - added)} already here.` : "";
  return `Imported ${number(added)} ${added === 1 ? "watch" : "watches"}.${known}`;
}
