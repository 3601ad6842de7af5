/**
 * @file English or French: which one a page speaks, the switch, and putting phrases together.
 *
 * Every visitor fetches both, so no request tells the choice. A page with no switch is English.
 */

import { keep, recall } from "./page/common/storage.js";

/** @typedef {string | { one: string, other: string }} Phrase `{count}` picks the form. */

const LOCALES = { en: "en-GB", fr: "fr-CA" };
const NAMES = { en: "English", fr: "Français" };
const SPOKEN_ATTRIBUTES = ["aria-label", "placeholder", "title"];

const control = document.getElementById("language");
export const LANGUAGE = control ? preferred() : "en";
export const LOCALE = LOCALES[LANGUAGE];
const numbers = new Intl.NumberFormat(LOCALE);
const plurals = new Intl.PluralRules(LOCALE);

function preferred() {
  /** @type {unknown[]} */
  const wishes = [recall("language"), history.state?.language, ...navigator.languages];
  const codes = wishes.map((wish) => String(wish).split("-")[0].toLowerCase());
  return codes.find((code) => code === "en" || code === "fr") ?? "en";
}

/**
 * Returns the phrases in the page's language.
 * @template {Record<string, Phrase>} Phrases
 * @param {Phrases} english
 * @param {Phrases} french
 * @returns {Phrases}
 */
export function chosen(english, french) {
  return LANGUAGE === "fr" ? JSON.parse(typeset(JSON.stringify(french))) : english;
}

/**
 * Returns a phrase with its `{names}` filled in.
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} values
 */
export function say(phrase, values) {
  return sayWith(phrase, values).join("");
}

/**
 * As `say`, in pieces, so that a value can be an element.
 * @param {Phrase} phrase
 * @param {Record<string, string | number | Node>} values
 */
export function sayWith(phrase, values) {
  const form = plurals.select(Number(values.count)) === "one" ? "one" : "other";
  const text = typeof phrase === "string" ? phrase : phrase[form];
  return text.split(/\{(\w+)\}/).map((piece, index) => {
    const value = index % 2 ? values[piece] : piece;
    return typeof value === "number" ? numbers.format(value) : value;
  });
}

/**
 * Returns what writes an ISO date. French has an ordinal for a month's first day, which Intl lacks.
 * @param {Intl.DateTimeFormatOptions} options
 * @returns {(iso: string) => string}
 */
export function dateFormat(options) {
  const format = new Intl.DateTimeFormat(LOCALE, options);
  return (iso) =>
    format
      .formatToParts(new Date(iso))
      .map(({ type, value }) =>
        LANGUAGE === "fr" && type === "day" && value === "1" ? "1er" : value,
      )
      .join("");
}

/**
 * Puts the markup in the page's language, and offers the other.
 * @param {Record<string, string>} french By the English of each text and attribute.
 */
export function speak(french) {
  if (LANGUAGE === "fr") translate(document.body, new Map(Object.entries(chosen({}, french))));
  document.documentElement.lang = LANGUAGE;
  if (!control) return;
  const other = LANGUAGE === "fr" ? "en" : "fr";
  Object.assign(control, { lang: other, textContent: NAMES[other], hidden: false });
  control.addEventListener("click", () => {
    // Where storage is denied, the choice still outlasts this one reload.
    if (!keep("language", other)) history.replaceState({ ...history.state, language: other }, "");
    location.reload();
  });
}

/**
 * @param {Node} node
 * @param {Map<string, string>} french
 */
function translate(node, french) {
  /** @param {string} text The spaces around it stay. */
  const translated = (text) =>
    text.replace(/\S(?:.*\S)?/s, (words) => french.get(words.replace(/\s+/g, " ")) ?? words);
  if (node instanceof Text) node.data = translated(node.data);
  if (node instanceof Element) {
    if (node.matches(".brand")) return;
    for (const attribute of node.attributes) {
      if (SPOKEN_ATTRIBUTES.includes(attribute.name)) attribute.value = translated(attribute.value);
    }
  }
  const { childNodes } = node instanceof HTMLTemplateElement ? node.content : node;
  for (const child of childNodes) translate(child, french);
}

/**
 * French is written here with plain spaces, and a line must not break at these.
 * @param {string} text
 */
function typeset(text) {
  return text.replace(/(?<=«) | (?=[»:])/g, "\u00a0");
}
