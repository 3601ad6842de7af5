/** @file Every phrase that scripts put on the console. Fixed text is in `admin.html`. */

import { moment } from "../changes/wording.js";
import { LOCALE } from "../language.js";
import { number, size } from "../page/common/wording.js";

/** @import { Point } from "./plot.js" */
/** @import { Check, Holdings, Overview, Site, SnapshotCost, Status, Why, Worker } from "./wire.js" */

export const compact = new Intl.NumberFormat(LOCALE, { notation: "compact" }).format;
export const rough = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 2 }).format;
const JUST_NOW_SECONDS = 30;
const LINK_LIFE = "A link lasts a day, or until the hub restarts.";

/** @type {Record<string, string>} By the commands' names for them. */
const FIELDS = {
  include: "Include",
  exclude: "Exclude",
  "file-host": "File hosts",
  "max-depth": "Max depth",
  "max-pages": "Max pages",
  "trap-limit": "Trap limit",
  "ca-certificate": "CA certificate",
  delay: "Delay",
  languages: "Languages",
  render: "Render in a browser",
};

export const labels = {
  away: "The hub does not answer. Check that it is running.",
  wrongToken: "The hub refused that token. Copy the whole of admin.token and try again.",
  staleLink: `The hub refused this sign-in link. ${LINK_LIFE} Use a newer one, or the token.`,
  expired: `Your sign-in has expired. ${LINK_LIFE} Sign in again.`,
  changes: "Changes",
  noChanges: "This site has had no news since its first crawl.",
  aboutIgnoring:
    "Its latest news. A change that a rule ignores is still logged, as minor, and alerts nobody.",
  ignoreLike: "Ignore changes like this",
  ignoreLines: "Lines that hold this text, on any page of the site",
  saveRule: "Save the rule",
  searchable: "Searchable",
  plotted: "Documents searchable",
  toFetch: "To fetch",
  pace: "URLs a second",
  paceNote: "over the last minute",
  timeLeft: "Time left",
  fetched: "URLs fetched",
  expected: "Expected",
  now: "now",
  emptyQueue: "Nothing is queued.",
  queueNote: "URLs by how many links they are from the start.",
  snapshot: "Snapshot",
  noSnapshot: "None yet",
  firstVisit: "A first visit",
  eachSearch: "Each blind search",
  noRequest: "No request",
  freeDisk: "Free on disk",
  release: "Release",
  checking: "Checking. This reads every file, so it can take a while.",
  repaired: "Repaired.",
  notRepaired: "Not repaired.",
  noSites: "There is nothing to search yet. Add a site or a folder.",
  documents: "Documents",
  skipped: "Skipped",
  failed: "Failed",
  onDisk: "On disk",
  addSite: "Add a site",
  report: "Report",
  pause: "Pause",
  resume: "Resume",
  recrawl: "Recrawl",
  edit: "Edit",
  remove: "Remove",
  notPem: "This holds no certificate. Paste text that has BEGIN CERTIFICATE.",
  readInPart: "Read in part",
  notRead: "Not read",
  notFollowed: "Links not followed",
  exportCsv: "Export as CSV",
  exportJson: "Export as JSON",
  brokenLinks: "Broken links",
  noBrokenLinks: "None has been found.",
  linkedFrom: "Linked from ",
  redirectsTo: "Redirects to ",
  showMore: "Show more",
  revoke: "Revoke",
  copied: "Copied.",
  selected: "Selected. Copy it with your keyboard or menu.",
};

export const states = {
  imported: "Imported",
  paused: "Paused",
  crawling: "Crawling",
  waiting: "Waiting",
  crawled: "Crawled",
  unreachable: "Unreachable",
  blocked: "Blocked",
  unhealthy: "Unhealthy",
};

export const outcomes = {
  found: "Found",
  read: "Read",
  partial: "Read in part",
  pending: "To fetch",
  skipped: "Skipped",
  failed: "Failed",
  unfollowed: "Not followed",
};

/** @param {import("./wire.js").Counts} counts */
export const outcomeCounts = (counts) =>
  Object.entries(outcomes)
    .flatMap(([name, words]) => {
      const count = counts[/** @type {keyof typeof outcomes} */ (name)];
      return count ? [`${number(count)} ${words.toLowerCase()}`] : [];
    })
    .join(", ");

export const workerColumns = ["Name", "Last seen", "Release", "Leases", "Reports"];

const lacking = {
  ocr: "Scans are waiting for OCR. Install Tesseract where a worker runs.",
  browser: "Some pages need a browser. Install Chromium where a worker runs.",
  folder: "Only a worker on the hub’s machine reads folders. Run “hushfind worker” there.",
};

/**
 * @param {string} cause
 * @param {boolean} hasFigures
 */
export const outage = (cause, hasFigures) =>
  `${cause} ${hasFigures ? "What is shown is out of date. " : ""}The console keeps trying.`;

/** @param {Status} status */
export function alerts({ problem, rebuilding, damaged, lacking: abilities }) {
  return [
    problem,
    rebuilding && "The index is being rebuilt.",
    damaged > 0 && `A file is damaged in ${counted(damaged, "document")}. Run a check.`,
    ...abilities.map((ability) => lacking[ability]),
  ].filter((alert) => typeof alert === "string");
}

/** @param {number} count */
export const unindexed = (count) =>
  `documents, ${count ? `${number(count)} to index` : "all indexed"}`;

/** @param {Status["ocr"]} ocr */
export function scans({ pages, seconds_left: seconds }) {
  if (!pages) return "due or being fetched";
  return `and ${counted(pages, "page")} of OCR${seconds ? `, ${duration(seconds)}` : ""}`;
}

/**
 * Returns the figure and its note.
 * @param {number} urls
 * @param {Status} status
 * @param {Overview} overview
 */
export function timeLeft(urls, { problem }, { seconds_left: seconds, bottleneck }) {
  if (!urls) return ["0 s", "nothing is due"];
  if (bottleneck === "no-worker") return ["–", "until a worker is started"];
  if (problem) return ["–", "the hub is held up"];
  if (!seconds && bottleneck === "none") return ["–", "until the sites answer"];
  return seconds ? [duration(seconds), "for the URLs known so far"] : ["–", "cannot be told yet"];
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${rough(seconds / 3600)} h`;
  return counted(Math.round(seconds / 86_400), "day");
}

/** @param {number} seconds */
export const ago = (seconds) => `${duration(seconds)} ago`;

/** @param {number} seconds */
export function seen(seconds) {
  if (seconds === Infinity) return "Never";
  return seconds < JUST_NOW_SECONDS ? "Just now" : ago(seconds);
}

/**
 * @param {number} seconds
 * @param {SnapshotCost} snapshot
 */
export const published = (seconds, { level }) =>
  `${seen(seconds)}, ${level ? "up to date" : "catching up"}`;

/**
 * Says in words what the plot shows.
 * @param {Point[]} documents
 * @param {Point[]} fetched
 */
export function plot(documents, fetched) {
  const [[start, before], [, now]] = [documents[0], documents[documents.length - 1]];
  return (
    `In the last ${duration(-start)}, searchable documents went from ${number(before)} to ` +
    `${number(now)}, with ${counted(fetched[fetched.length - 1][1], "URL")} fetched.`
  );
}

/**
 * @param {number} links
 * @param {boolean} orDeeper
 */
export function depth(links, orDeeper) {
  const isPastEveryPage = links > 1_000_000;
  return isPastEveryPage ? "Images" : `Depth ${number(links)}${orDeeper ? "+" : ""}`;
}

/** @param {Check} check */
export function checked({ documents, files, faults }) {
  const outcome = faults.length ? `Found ${counted(faults.length, "fault")}.` : "All is sound.";
  return `Checked ${counted(documents, "document")} and ${counted(files, "file")}. ${outcome}`;
}

/** @param {Site} site */
export const editing = ({ label }) => `Edit ${label}`;

/** @param {Site} site */
export const saved = ({ label }) => `Saved ${label}.`;

/**
 * @param {Site} site
 * @param {boolean} wasKnown
 */
export const added = ({ label }, wasKnown) =>
  wasKnown ? `${label} was here already. Your options were set, and patterns added.` : `Added ${label}.`;

/** @param {Site} site */
export const pausedOrResumed = ({ label, paused }) => `${paused ? "Paused" : "Resumed"} ${label}.`;

/** @param {Site} site */
export const recrawling = ({ label, paused }) =>
  paused ? `${label} will be recrawled once you resume it.` : `Recrawling ${label}.`;

/**
 * @param {Site} site
 * @param {Holdings} holdings
 */
export const removal = ({ label }, { documents, older_versions: older, changes, bytes }) => ({
  question: `Remove ${label}?`,
  loss:
    `This destroys ${counted(documents, "document")}, ${counted(older, "older version")} and ` +
    `${counted(changes, "logged change")}, ${size(bytes)} in all. ` +
    "Only a backup can bring that history back.",
  agree: "Remove it",
});

/** @param {Site} site */
export const removed = ({ label }) => `Removed ${label}.`;

/** @param {Site} site */
export const lastAnswered = ({ checked, kind }) => {
  const verb = kind === "folder" ? "read" : "answered";
  return checked ? `Last ${verb} ${moment(checked)}.` : `Not ${verb} yet.`;
};

/** @param {number} count */
export const narrowing = (count) => ({
  question: `Take ${counted(count, "document")} out of search?`,
  loss:
    "Visitors can then read neither what is taken out nor its earlier versions. " +
    "All of it returns if you change the options back.",
  agree: "Save and take out",
});

/**
 * Returns one of the hub's sentences with the form's fields in place of the commands' options.
 * @param {string} sentence
 */
export const withFields = (sentence) =>
  sentence
    .replace(/: hushfind site set \d+ --file-host (\S+)$/, ", add $1 to --file-host.")
    .replace(/(?<=\s)--([a-z-]+)/g, (flag, name) => (FIELDS[name] ? `“${FIELDS[name]}”` : flag));

/** @param {number} count */
export const doubted = (count) => `${counted(count, "page")} held back as doubtful`;

/** @param {import("../engine/wire/changes.js").Change} change */
export const changeFacts = ({ kind, seen, group_size: size = 1 }) =>
  `${moment(seen)}, ${kind}${size > 1 ? `, as on ${counted(size - 1, "other page")}` : ""}`;

/** @param {string} rule */
export const ignoring = (rule) =>
  `Later changes to lines that hold “${rule}” are minor. Edit the site to take this back.`;

/** @param {Why} why */
export const whyFacts = ({ depth, fetched, next_fetch: next, withdrawn }) =>
  [
    depth !== null && `Depth ${number(depth)}.`,
    fetched && `Last fetched ${moment(fetched)}.`,
    next && `Next fetch ${moment(next)}.`,
    withdrawn && `Withdrawn ${moment(withdrawn)}.`,
  ].filter((fact) => typeof fact === "string");

/**
 * @param {string} reason
 * @param {number} pages
 */
export const brokenOn = (reason, pages) => `${reason}, on ${counted(pages, "page")}`;

/** @param {Worker} worker */
export const revocation = ({ name }) => ({
  question: `Revoke ${name}?`,
  loss: "Its token stops working at once, and the URLs that it holds go back to the queue.",
  agree: "Revoke it",
});

/** @param {Worker} worker */
export const revoked = ({ name }) => `Revoked ${name}.`;

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
