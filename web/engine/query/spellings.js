/**
 * @file Has a query look for the spellings that a document's own terms do not stand for.
 *
 * A document with `Gebühr` is found by `Gebuehr`, as it has that term too. One with `Gebuehr` cannot
 * be given `gebuhr`, or `pot` would find `poet`. So the query `Gebühr` asks for both.
 */

import { fold, otherSpelling } from "../analysis/terms.js";

/** @import { Choice, Clause } from "../wire/search.js" */

const SPELLABLE = /\d+(?:(?:\.\d{3})+|(?: \d{3})+)(?!\d)|[\p{L}\p{N}\p{M}]+/gu;

/**
 * Gives a plain word its other spelling as a form, and a phrase as an alternative.
 * @param {Clause[]} clauses Their words are not yet hashed.
 * @param {string} typed
 */
export function addSpellings(clauses, typed) {
  /** @type {Map<string, string>} */
  const others = new Map();
  for (const word of typed.match(SPELLABLE) ?? []) {
    const other = otherSpelling(word);
    // It may be a section, so a document that has it as typed counts it twice.
    if (word.includes(".")) others.set(word.replaceAll(".", ""), word);
    // It may be several numbers, as `101 102` is.
    else if (word.includes(" ")) {
      for (const part of word.split(" ")) others.set(part, word.replaceAll(" ", ""));
    } else if (other) others.set(fold(word), other);
  }
  /** @param {Choice[]} choices */
  function widen(choices) {
    for (const choice of [...choices]) {
      (choice.near?.operands ?? choice.group?.map(({ any }) => any))?.forEach(widen);
      if (!choice.terms.some((term) => others.has(term))) continue;
      const terms = choice.terms.map((term) => others.get(term) ?? term);
      if (choice.exact) choices.push({ ...choice, terms });
      else choice.forms = terms;
    }
  }
  for (const { any } of clauses) widen(any);
}
