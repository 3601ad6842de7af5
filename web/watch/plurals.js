/**
 * @file Guesses the plural or singular of a quoted phrase, in English or French.
 *
 * A guess is only ever offered, so a wrong one costs nothing.
 */

import { fold } from "../engine/analysis/terms.js";
import { scan } from "../engine/query/parser.js";

/** @typedef {[ending: RegExp, replacement: string][]} Rules The first that fits is used. */

const FRENCH_SIGNS = [
  /[àâçéèêëîïôùûœ]/i,
  /\b(?:d[eu]|des|l[ae]|les|aux?)\b|\b[dl]['’]/i,
  /(?:elle|aire|aie|ique|eur|eau)s?\b|[ae]ux\b/i,
];
// What follows one of these does not change with the noun: "conflicts of interest".
const LINK = /^(?:of|in|for|on|to|by|de|du|des|à|au|aux|en|sur|pour|par|d['’].*)$/i;
const ARTICLE = /^(?:l[ae]|les|une?|et|ou|non)$/i;

/** @type {Rules} */
const ENGLISH = [
  [/(?<=..)ies$/i, "y"],
  [/(?<=ss|x|ch|sh)es$/i, ""],
  [/(?<=s)is$/i, "es"],
  [/(?<=ss|us|x|ch|sh)$/i, "es"],
  [/s$/i, ""],
  [/(?<![aeiou])y$/i, "ies"],
  [/$/, "s"],
];
/** @type {Rules} */
const FRENCH_PLURAL = [
  [/(?<=[sxz])$/i, ""],
  [/al$/i, "aux"],
  [/(?<=[ae]u)$/i, "x"],
  [/$/, "s"],
];
/** @type {Rules} */
const FRENCH_SINGULAR = [
  [/(?<=eau)x$/i, ""],
  [/(?<=..)aux$/i, "al"],
  [/s$/i, ""],
];

/**
 * Returns each form that the query lacks, with the query that also has it.
 * @param {string} query
 */
export function otherForms(query) {
  const tokens = scan(query);
  const present = new Set(tokens.map(({ text }) => fold(text)));
  return tokens.flatMap((token) => {
    if (!token.quoted || token.occur === "not" || token.filter || token.bound) return [];
    const form = otherForm(token.text.trim());
    if (!form || present.has(fold(form))) return [];
    const either = `${token.source} OR "${form}"`;
    const sources = tokens.map((own) => (own === token ? either : own.source));
    return [{ form, widened: sources.join(" ") }];
  });
}

/** @param {string} phrase */
function otherForm(phrase) {
  const words = phrase.split(" ");
  const link = words.findIndex((word, index) => index > 0 && LINK.test(word));
  const head = link < 0 ? words : words.slice(0, link);
  const changed = FRENCH_SIGNS.some((sign) => sign.test(phrase)) ? inFrench(head) : inEnglish(head);
  return [...changed, ...words.slice(head.length)].join(" ");
}

/** @param {string[]} words */
function inEnglish(words) {
  return words.map((word, index) => (index === words.length - 1 ? inflect(word, ENGLISH) : word));
}

/**
 * Adjectives agree with their noun.
 * @param {string[]} words
 */
function inFrench(words) {
  const plural = words.every((word) => ARTICLE.test(word) || /[sx]$/i.test(word));
  const rules = plural ? FRENCH_SINGULAR : FRENCH_PLURAL;
  return words.map((word) => (ARTICLE.test(word) ? word : inflect(word, rules)));
}

/**
 * @param {string} word
 * @param {Rules} rules
 */
function inflect(word, rules) {
  const rule = /\p{Script=Latin}{2}$/u.test(word) && rules.find(([ending]) => ending.test(word));
  return rule ? word.replace(...rule) : word;
}
