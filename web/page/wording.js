/** @file Puts the search page's numbers, dates and sentences in its language. */

import { LOCALE, chosen, dateFormat, say } from "../language.js";
import { english } from "./english.js";
import { french } from "./french.js";

/** @import { Cost, Facet, Round, SearchResult, Word } from "../engine/wire/search.js" */

export const labels = chosen(english, french);

const languages = new Intl.DisplayNames(LOCALE, { type: "language" });
const tenths = new Intl.NumberFormat(LOCALE, {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const lists = new Intl.ListFormat(LOCALE, { type: "disjunction" });

export const number = new Intl.NumberFormat(LOCALE).format;
export const day = dateFormat({ dateStyle: "medium", timeZone: "UTC" });
export const localDay = dateFormat({ dateStyle: "medium" });

/** @param {string} text */
export const quoted = (text) => say(labels.quoted, { text });

/** What `engine/watching/wording.js` puts around a document's own words. */
export const editWords = {
  section: labels.editSection,
  colon: say(labels.named, { name: "", value: "" }),
  added: labels.editAdded,
  removed: labels.editRemoved,
  changed: labels.editChanged,
  moved: labels.editMoved,
  movedHere: labels.editMovedHere,
  movedAway: labels.editMovedAway,
  struck: labels.editStruck,
  unstruck: labels.editUnstruck,
  link: labels.editLink,
  quoted,
  more: (/** @type {number} */ count) => say(labels.moreEdits, { count }),
};

/** @param {number} count */
export const unreadMatches = (count) => say(labels.unreadMatches, { count });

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
  if (!total && !partial) return labels.noResults;
  const exact = say(labels.results, { count: total });
  const results = unchecked ? say(labels.upTo, { results: exact }) : exact;
  return partial ? say(labels.soFar, { results }) : results;
}

/** @param {number} count */
export const unchecked = (count) => `${say(labels.unchecked, { count })} ${labels.uncheckedNote}`;

/** @param {SearchResult} result */
export function partial(result) {
  const words = result.words.flatMap(({ partial, text }) => (partial ? quoted(text) : []));
  const phrase = words.length ? labels.partialFor : labels.partial;
  return `${say(phrase, { words: words.join(", ") })} ${labels.partialNote}`;
}

/**
 * @param {string} phrase
 * @param {{ index: number, count: number, page?: ?number }} place Its index is counted from 0.
 */
export function passage(phrase, { index, count, page }) {
  const passage = say(phrase, { place: index + 1, count });
  return page ? say(labels.onPage, { passage, page }) : passage;
}

/** @param {number} bytes */
export const download = (bytes) => say(labels.download, { size: size(bytes) });

/** @param {Cost} cost */
export function blindCost({ firstBytes, searchBytes }) {
  const each = searchBytes
    ? say(labels.eachSearch, { size: size(searchBytes) })
    : labels.nothingMore;
  return say(labels.blindCost, { first: size(firstBytes), each });
}

/** @param {Round} round */
export function round({ method, url, bytes, answerBytes, sample }) {
  return `${method} ${url}\n\n${say(labels.round, { bytes, answerBytes })}\n${sample}…`;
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
  const absent = words.filter((word) => !word.documents).map((word) => quoted(word.text));
  return [
    ...words.map(replacement),
    absent.length > 0 && say(labels.absent, { words: lists.format(absent) }),
    incomplete && labels.incomplete,
    truncated &&
      (words.some(({ text }) => text.endsWith("*")) ? labels.widePrefix : labels.truncated),
  ].filter((caveat) => caveat !== false);
}

/** @param {Word} word */
function replacement(word) {
  if (word.corrected) return say(labels.corrected, { typed: word.typed ?? "", word: word.text });
  return word.shortened_by > 0 && say(labels.shortened, { typed: word.text, word: searched(word) });
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes >= 1e9) return say(labels.gigabytes, { amount: tenths.format(bytes / 1e9) });
  if (bytes >= 1e6) return say(labels.megabytes, { amount: tenths.format(bytes / 1e6) });
  return say(labels.kilobytes, { amount: Math.ceil(bytes / 1e3) });
}
