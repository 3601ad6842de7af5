/** @file Recognises a question, or a request for a definition, in English or French. */

import { MAX_SUBJECT_TERMS } from "../wire/search.js";
import { expectedAnswer } from "./answer_kinds.js";

/** @import { Part } from "./tokens.js" */

const ARTICLE = "(?:(?:an?|the|une?|les?|la) )?";
const DEFINE = new RegExp(`^(?:define|definir|definition (?:of|de|du)) ${ARTICLE}`);
const WHAT_IS = new RegExp(
  `^(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) ${ARTICLE}`,
);
const QUESTION = new RegExp(
  "^(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often|old))?" +
    "|quand|comment|pourquoi|combien(?: de(?: temps)?)?|quel(?:le)?s?|qui|ou) " +
    "((?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?",
);

/**
 * Takes off a `define` or the first words of a question, and notes what answer is wanted.
 * @param {Part[]} all
 * @param {boolean} hasMark
 */
export function withoutLead(all, hasMark) {
  /** @param {Part} part */
  const termsOf = (part) => part.runs.flat().map(({ text }) => text);
  const end = all.findIndex((p) => p.kind !== "word" || p.occur !== "should" || p.quoted || p.name);
  const words = all.slice(0, end).map((part) => termsOf(part).join(" "));
  const { count, definition, sentence } = questionPrefix(words, hasMark);
  const parts = all.slice(count);
  // As in `define OR declare`, they are words to search for.
  if (count && (!["word", "("].includes(parts[0].kind) || parts[0].occur === "not")) {
    return { parts: all, wanted: {} };
  }
  const last = parts.findIndex(({ kind }) => kind !== "word" && kind !== "OR");
  const asked = last < 0 ? parts : parts.slice(0, last);
  const subject = asked.filter(({ occur, name }) => occur !== "not" && !name).flatMap(termsOf);
  const isDefined = definition && subject.length <= MAX_SUBJECT_TERMS;
  const expects = expectedAnswer(words);
  const question = sentence && { question: true, ...(expects && { expects }) };
  return { parts, wanted: { ...(isDefined && { subject }), ...question } };
}

/**
 * Returns how many words only introduce a question, and which answers are wanted.
 * @param {string[]} words Folded, with a space between terms, and without the query's last.
 * @param {boolean} hasMark The query ends in a question mark.
 */
function questionPrefix(words, hasMark) {
  const text = words.map((word) => `${word} `).join("");
  const [define, whatIs, asking] = [DEFINE, WHAT_IS, QUESTION].map((each) => each.exec(text));
  // `WHO guidelines` and `comment letters` are no questions.
  const question = hasMark || asking?.[1] ? asking : null;
  let length = (define ?? whatIs ?? question)?.[0].length ?? 0;
  return {
    count: words.filter((word) => (length -= word.length + 1) >= 0).length,
    definition: Boolean(define ?? whatIs),
    sentence: Boolean(whatIs ?? question) || (hasMark && words.length > 0),
  };
}
