/** @file Tells what in a query is not read as it may have been meant, and what to type instead. */

import { MAX_OPERANDS } from "../wire/search.js";

/**
 * @typedef {object} Notice Something that looks like syntax, and is not read as such.
 * @property {keyof typeof MESSAGES} kind
 * @property {string} typed The connector, sign or filter's name.
 * @property {?string} instead For an unsupported connector, an example of the nearest.
 * @property {string} message In English.
 */

const MAX_NOTICES = 8;
const MESSAGES = {
  unsupported: "“{typed}” is not a connector here, so it is left out. Write “{instead}”.",
  word: "“{typed}” is read as an ordinary word. A connector goes between words in lower case.",
  dangling: "“{typed}” lacks a word on one side, so it is left out. Add one, or quote it.",
  bracket: "A “{typed}” has no partner, so it is left out. Add the other bracket.",
  field:
    "“{typed}” is not a filter, or not with that value, so it is read as words. " +
    "Try title:, section:, site:, type:, lang:, category:, after: or before:.",
  wildcard: "“{typed}” is not a wildcard there. Put * after a word's start, as in regul*.",
  operand:
    `“{typed}” is read as AND. It joins up to ${MAX_OPERANDS} words, phrases or ` +
    "alternatives in a row, as in (a OR b) /s c.",
  filter:
    "“{typed}” applies to the whole query, and filters of one kind are alternatives. " +
    "Put it last, with no connector or bracket.",
  heading: "In a search, “{typed}” takes a label, as in section:12(1). Quote a heading alone.",
};

/**
 * Adds a notice, unless it is there already or there are enough.
 * @param {Notice[]} notices
 * @param {Notice["kind"]} kind
 * @param {string} typed
 * @param {?string} instead
 */
export function note(notices, kind, typed, instead = null) {
  if (notices.length === MAX_NOTICES) return;
  if (notices.some((each) => each.kind === kind && each.typed === typed)) return;
  const message = MESSAGES[kind].replace("{typed}", typed).replace("{instead}", String(instead));
  notices.push({ kind, typed, instead, message });
}
