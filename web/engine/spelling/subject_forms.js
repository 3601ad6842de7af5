/** @file Lists other forms of a phrase to define: another correction, its singular or plural. */

import { hexHash } from "../analysis/terms.js";
import { MAX_SUBJECT_FORMS } from "../wire/search.js";

/** @import { Query } from "../query/parser.js" */
/** @import { Correction } from "./corrections.js" */

/** @type {[RegExp, string][]} */
const PLURALS = [[/ies$/, "y"], [/(?<!e)aux$/, "al"], [/(?<=ss|.[xz]|[cs]h|us)es$/, ""]];
const PLAIN_PLURAL = /(?<=..[^s])[sx]$/;

/**
 * Sets the `subject_forms` of a query that asks for a definition.
 * @param {Query} query
 * @param {Correction[]} corrections
 */
export function addSubjectForms({ request, words: known }, corrections) {
  if (!request.subject?.length) return;
  const typed = request.subject.map((term) => known.get(term) ?? "");
  const fixes = typed.map((word) => corrections.find((c) => c.unasked && c.typed === word));
  const words = typed.map((word, at) => fixes[at]?.key ?? word);
  /** @type {(word: string, at: number) => string[]} */
  const having = (word, at) => words.map((own, place) => (place === at ? word : own));
  const forms = [
    words,
    ...[typed, words].flatMap(inOtherNumbers),
    ...fixes.flatMap((fix, at) => fix?.rivals.map(({ key }) => having(key, at)) ?? []),
  ];
  const others = new Map(forms.map((form) => [String(form), form]));
  others.delete(String(typed));
  const kept = [...others.values()].slice(0, MAX_SUBJECT_FORMS);
  request.subject_forms = kept.map((form) => form.map(hexHash));
  for (const word of kept.flat()) known.set(hexHash(word), word);
}

/** @param {string[]} words */
function inOtherNumbers(words) {
  const last = words[words.length - 1];
  const endings = [last.replace(PLAIN_PLURAL, ""), singular(last), plural(last)];
  return [...endings.map((each) => [...words.slice(0, -1), each]), words.map(singular)];
}

/** @param {string} word */
function singular(word) {
  const [ending, other] = PLURALS.find(([each]) => each.test(word)) ?? [PLAIN_PLURAL, ""];
  return word.replace(ending, other);
}

/** @param {string} word */
function plural(word) {
  if (/(?:ss|[xz]|[cs]h)$/.test(word)) return `${word}es`;
  return word.endsWith("s") ? word : `${word.replace(/(?<![aeiou])y$/, "ie")}s`;
}
