/** @file Puts numbers, dates and the phrases that are shared in the page's language. */

import { LOCALE, chosen, dateFormat, say } from "../../language.js";
import { english, french } from "./phrases.js";

/** @import { Word } from "../../engine/wire/results.js" */
/** @import { Facet } from "../../engine/wire/search.js" */

export const labels = chosen(english, french);

const languages = new Intl.DisplayNames(LOCALE, { type: "language" });
const tenths = new Intl.NumberFormat(LOCALE, {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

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

/**
 * @param {Facet} facet
 * @param {string} value
 */
export function facetValue(facet, value) {
  if (facet === "lang" && /^[a-z]{2,3}$/.test(value)) return languages.of(value) ?? value;
  return facet === "type" ? value.toUpperCase() : value;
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

/**
 * Returns the word as it was searched for, which may be shorter than it was typed.
 * @param {Word} word
 */
export function searched({ text, shortened_by }) {
  return shortened_by ? [...text].slice(0, -shortened_by).join("") : text;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes >= 1e9) return say(labels.gigabytes, { amount: tenths.format(bytes / 1e9) });
  if (bytes >= 1e6) return say(labels.megabytes, { amount: tenths.format(bytes / 1e6) });
  return say(labels.kilobytes, { amount: Math.ceil(bytes / 1e3) });
}
