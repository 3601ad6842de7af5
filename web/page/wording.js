/** @file Every phrase that scripts put on the page. Fixed text is in `index.html`. */

/** @import { Cost, Count, Facet, Round, SearchResult, Word } from "../wire.js" */

export const LOCALE = "en-GB";
const numbers = new Intl.NumberFormat(LOCALE);
const days = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" });
const languages = new Intl.DisplayNames(LOCALE, { type: "language" });
const tenths = new Intl.NumberFormat(LOCALE, {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const lists = new Intl.ListFormat(LOCALE, { type: "disjunction" });

export const labels = {
  site: "Site",
  type: "Type",
  lang: "Language",
  category: "Category",
  date: "Date",
  anyTime: "Any time",
  pastMonth: "Past month",
  pastYear: "Past year",
  pastFiveYears: "Past five years",
  after: "From",
  before: "Before",
  apply: "Apply",
  clearFilters: "Search without filters",
  pages: "Pages of results",
  firstPage: "Go to the first page",
  previous: "Previous",
  next: "Next",
  retry: "Try again",
  more: "More",
  blind: "Blind mode",
  hashed: "Hashed mode",
  downloading: "Downloading the index. You can type meanwhile.",
  updating: "Downloading the newer index…",
  newerIndex: "A newer index is ready. Until you get it, you search the older one.",
  hashedCost:
    "Hashed mode needs no download, and a few kB a search. " +
    "Whoever runs this server can work out your words with little effort.",
  useHashed: "Use hashed mode",
  arrowKeys: "Click a cell of the map, or choose one with the left and right arrow keys",
  openOriginal: "Open the original, which tells whoever serves it",
  opensHere: "Opening the file tells this server which one",
  showPreview: "Show a preview (tells this server which document)",
  preview: "The top of the document",
  history: "History",
  watching:
    "Watching. The words stay in this browser, and matches appear under Changes. " +
    "A change must have all the words, unless OR joins them.",
  nothingToWatch: "There is nothing to watch in this search. Add a word or a filter.",
  otherForms: "A quoted phrase matches only that form. Also watch:",
  stopWatching: "Stop watching",
  confirmStop: "Stop watching this, and forget its matches?",
  mayBeCleared:
    "This browser has not promised to keep watches if it runs short of room. " +
    "Export them to be safe.",
  toCheck: "to check",
  lacks: "Lacks",
  fewerWords: "Fewer words",
  sent: "The request, exactly as sent",
  noSearchYet: "Search for something, and what was sent appears here.",
  nothingSent: "Nothing was sent",
  nothingSentNote: "This search ran in your browser, with no request at all.",
  roundsNote:
    "A round is twelve encrypted reads of a table. It has the same size whether you search, ask " +
    "for more, turn a page or read in place, and whatever is found.",
  hashes: "What the hashes stand for",
  hashesNote: "Shorter forms go along, to be tried if no document has the word as typed.",
};

export const number = numbers.format;

/** @param {string} iso */
export const day = (iso) => days.format(new Date(iso));

/** @param {number} page */
export const page = (page) => `Page ${number(page)}`;

/** @param {number} count */
export const allWords = (count) => `All ${number(count)} words`;

/** @param {number} count */
export const moreSites = (count) => `and ${counted(count, "more site")}`;

/** @param {number} count */
export const unreadMatches = (count) => `${number(count)} unread`;

/** @param {string} value */
export const excluded = (value) => `not ${value}`;

/** @param {number} milliseconds */
export const timeTaken = (milliseconds) => ` in ${number(Math.ceil(milliseconds))} ms`;

/**
 * @param {number} documents
 * @param {number} sites
 */
export const holdings = (documents, sites) =>
  `${counted(documents, "document")} from ${counted(sites, "site")}`;

/**
 * @param {Facet} facet
 * @param {string} value
 */
export function facetValue(facet, value) {
  if (facet === "lang" && /^[a-z]{2,3}$/.test(value)) return languages.of(value) ?? value;
  return facet === "type" ? value.toUpperCase() : value;
}

/** @param {SearchResult} result */
export function total({ total, unchecked, partial }) {
  if (partial) return `${unchecked ? "Up to " : ""}${counted(total, "result")} so far`;
  return total ? `${unchecked ? "Up to " : ""}${counted(total, "result")}` : "No results";
}

/** @param {Count} count */
export function facetCount({ count, unchecked }) {
  return `${unchecked ? "up to " : ""}${number(count)}`;
}

/** @param {number} count */
export const unchecked = (count) =>
  `${counted(count, "candidate")} not yet checked for the exact phrase. ` +
  "Only checked matches are listed, and counts are upper bounds.";

/** @param {SearchResult} result */
export function partial({ words }) {
  const named = words.filter((word) => word.partial).map(({ text }) => `“${text}”`);
  return (
    `Not all of the index fitted the rounds so far${named.length ? `, for ${named.join(", ")}` : ""}. ` +
    "Results may be missing or out of order."
  );
}

/** @param {number} count */
export const unread = (count) => `${counted(count, "result")} of this page did not fit the round.`;

/**
 * @param {number} index Counted from 0.
 * @param {number} count
 * @param {?number} [page]
 */
export function passage(index, count, page) {
  const place = `Passage ${number(index + 1)} of ${number(count)}`;
  return page ? `${place}, on page ${number(page)}` : place;
}

/** @type {typeof passage} */
export const readPassage = (...place) => `Read ${passage(...place).toLowerCase()}`;

/** @param {number} bytes */
export const download = (bytes) => `Download ${size(bytes)}`;

/**
 * @param {number} loadedBytes
 * @param {number} totalBytes
 */
export const progress = (loadedBytes, totalBytes) => `${size(loadedBytes)} of ${size(totalBytes)}`;

/** @param {Cost} cost */
export function blindCost({ firstBytes, laterBytes, searchBytes }) {
  const each = searchBytes ? `${size(searchBytes)} a search` : "nothing more to search";
  return (
    `Blind mode needs ${size(firstBytes)} now, ${size(laterBytes)} in the background, ` +
    `and ${each}. The server cannot tell what you search for.`
  );
}

/**
 * @param {number} count
 * @param {number} listed
 */
export function rounds(count, listed) {
  const all = `${counted(count, "round")} for this search`;
  return listed < count ? `${all}; the last ${listed}` : all;
}

/** @param {Round} round */
export function round({ method, url, bytes, answerBytes, sample }) {
  const sizes = `${number(bytes)} bytes sent, ${number(answerBytes)} received`;
  return `${method} ${url}\n\n${sizes}. It began:\n${sample}…`;
}

/**
 * Says in words what one row of a page map shows.
 * @param {string} word
 * @param {string} row
 */
export function spread(word, row) {
  return `“${word}” is in ${counted(row.replaceAll("0", "").length, "passage")}`;
}

/**
 * Returns the word as it was searched for, which may be shorter than it was typed.
 * @param {Word} word
 */
export function searched({ text, shortened_by }) {
  return shortened_by ? [...text].slice(0, -shortened_by).join("") : text;
}

/**
 * Returns each way in which the results differ from what was asked for.
 * @param {SearchResult} result
 */
export function caveats({ words, incomplete, truncated }) {
  const absent = words.filter((word) => !word.documents).map((word) => `“${word.text}”`);
  return [
    ...words
      .filter((word) => word.shortened_by)
      .map((word) => `No document has “${word.text}”, so it was shortened to “${searched(word)}”.`),
    absent.length > 0 && `No document has ${lists.format(absent)}.`,
    incomplete && "The index is being rebuilt, so some documents may be missing.",
    truncated && "The query is longer than a search can be, so its end was left out.",
  ].filter((caveat) => caveat !== false);
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes >= 1e9) return `${tenths.format(bytes / 1e9)} GB`;
  return bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${tenths.format(bytes / 1e6)} MB`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
