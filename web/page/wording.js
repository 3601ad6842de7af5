/** @file Every phrase that scripts put on the page. Fixed text is in `index.html`. */

/** @import { Count, Facet, PageMap, SearchResult, Word } from "../wire.js" */

const LOCALE = "en-GB";
const numbers = new Intl.NumberFormat(LOCALE);
const days = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" });
const languages = new Intl.DisplayNames(LOCALE, { type: "language" });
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
  lacks: "Lacks",
  fewerWords: "Fewer words",
  sent: "The request, exactly as sent",
  nothingSent: "Search for something, and the request appears here.",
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
export function total({ total, unchecked }) {
  return total ? `${unchecked ? "Up to " : ""}${counted(total, "result")}` : "No results";
}

/** @param {Count} count */
export function facetCount({ count, unchecked }) {
  return `${unchecked ? "up to " : ""}${number(count)}`;
}

/** @param {PageMap} map */
export function placeInDocument({ rows, shown, pages }) {
  const passage = `Passage ${number(shown + 1)} of ${number(rows[0].length)}`;
  return pages ? `${passage}, on page ${number(pages[shown])}` : passage;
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
export function caveats({ words, unchecked, incomplete, truncated }) {
  const absent = words.filter((word) => !word.documents).map((word) => `“${word.text}”`);
  return [
    ...words
      .filter((word) => word.shortened_by)
      .map((word) => `No document has “${word.text}”, so it was shortened to “${searched(word)}”.`),
    absent.length > 0 && `No document has ${lists.format(absent)}.`,
    unchecked > 0 &&
      `Not yet checked for the exact phrase: ${counted(unchecked, "document")}. ` +
        "Only checked matches are listed.",
    incomplete && "The index is being rebuilt, so some documents may be missing.",
    truncated && "The query is longer than a search can be, so its end was left out.",
  ].filter((caveat) => caveat !== false);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
