/**
 * @file Puts the words back into a result, with what was corrected and what is suggested.
 *
 * It needs no vocabulary, so it can run on a page's own thread.
 */

import { fold } from "../analysis/terms.js";
import { prefixesOf } from "../query/parser.js";
import { written } from "../query/tokens.js";
import { addSubjectForms } from "./subject_forms.js";

/** @import { Query } from "../query/parser.js" */
/** @import { SearchResult, Word } from "../wire/results.js" */
/** @import { Correction } from "./corrections.js" */

/** @typedef {Query & { corrections: Correction[] }} Amended */
/**
 * @typedef {Omit<SearchResult, "words" | "truncated" | "suggestion" | "understood" | "notices">
 *   & { words: Omit<Word, "text" | "typed">[] }} Unlabelled A result that knows only hashes.
 */

const TERM = /[\p{L}\p{N}\p{M}]+(?:[._][\p{L}\p{N}\p{M}]+)*/gu;

/**
 * Without a vocabulary nothing is corrected, and a prefix stands only for itself.
 * @param {Query} query
 * @returns {Amended}
 */
export function unamended(query) {
  const truncated = query.truncated || prefixesOf(query.request).length > 0;
  addSubjectForms(query, []);
  return { ...query, truncated, corrections: [] };
}

/**
 * Says whether the result of an unamended request could be another once it is amended.
 * @param {Query["request"]} request
 * @param {Pick<Unlabelled, "words">} result
 */
export function needsVocabulary(request, { words }) {
  const isUnknown = words.some(({ documents, shortened_by }) => !documents || shortened_by);
  return isUnknown || prefixesOf(request).length > 0;
}

/**
 * @param {Unlabelled} result
 * @param {Amended} query
 * @returns {SearchResult}
 */
export function label(result, query) {
  const { words: known, truncated, tokens, understood, notices } = query;
  const plain = result.words.map((word) => {
    return { ...word, text: known.get(word.term) ?? word.term, typed: null };
  });
  const searched = plain.filter((word) => word.corrected).map(({ text }) => text);
  const corrections = query.corrections.map(
    (own) => [own, ...own.rivals].find(({ key }) => searched.includes(key)) ?? own,
  );
  const words = plain.map((word) => {
    const own = word.corrected && corrections.find((c) => c.unasked && c.key === word.text);
    return own ? { ...word, text: own.written, typed: own.typed } : word;
  });
  const offered = new Map(
    corrections.filter((each) => helps(each, plain)).map((each) => [each.typed, each.written]),
  );
  const suggestion = offered.size ? respelled(tokens, offered) : null;
  return { ...result, words, truncated, suggestion, understood, notices };
}

/**
 * Returns a query's text with some of its plain words in other spellings.
 * @param {Query["tokens"]} tokens
 * @param {Map<string, string>} spellings By the folded word that each replaces.
 */
export function respelled(tokens, spellings) {
  const sources = tokens.map(({ source, isPlain }) =>
    isPlain ? source.replace(TERM, (term) => spellings.get(fold(term)) ?? term) : source,
  );
  return written(sources);
}

/**
 * Says whether a correction is worth offering, given what the typed word found.
 * @param {Correction} correction
 * @param {Word[]} words
 */
function helps({ typed, key, striking }, words) {
  const word = words.find(({ text }) => text === typed);
  if (word?.shortened_by) return !typed.startsWith(key); // That has been said already.
  return striking || !word?.documents;
}
