/**
 * @file Adds to a request what names a document and a provision in it: a title, initials, a citation.
 *
 * Their words stay in the clauses, so a query that names nothing is searched as any other.
 */

import { SMALL_WORDS, nameTerm } from "../analysis/names.js";
import { fold, hexHash, queryTerms } from "../analysis/terms.js";
import { MAX_NAME_WORDS, leaves } from "../wire/search.js";
import { citationTerms, findCitation } from "./citations.js";
import { parse, tidy } from "./parser.js";

/** @import { SearchRequest } from "../wire/search.js" */
/** @import { Citation } from "./citations.js" */

const MAX_INITIALS = 12;
const MAX_NAMED_LENGTH = 1200; // A longer query is no title with a citation.
export const MAX_ACRONYMS = 2; // Each costs a blind round a read.
const CHANCE_INITIALS = 3; // So few letters are some title's initials by chance.

const CAPITALS = /(?<![\p{L}\p{N}])\p{Lu}{2,}(?![\p{L}\p{N}])/gu;
const OPERATOR =
  /(?<![^ ])(?:-?(?:site|type|lang|category|after|before|in|sort):|-(?=[^ ]))(?:"[^"]*"|[^ ]+)/gi;
const CONNECTOR = /(?<![^ (])(?:OR|NOT|\/[^ ]+|(?:title|section|like):[^ ]+)(?![^ ])/;

/**
 * Returns the words that are typed in capitals, folded.
 * @param {string} text
 */
export function capitalWords(text) {
  return [...new Set(text.match(CAPITALS)?.map(fold))];
}

/**
 * Reads a search, with what it names.
 * @param {string} text
 */
export function parseSearch(text) {
  const query = parse(text);
  addNames(query.request, tidy(text));
  return query;
}

/**
 * Adds what the tidied text of a search names.
 * @param {SearchRequest} request
 * @param {string} typed
 */
function addNames(request, typed) {
  keepAsTyped(request, capitalWords(typed));
  if (typed.length > MAX_NAMED_LENGTH) return;
  const text = typed.replace(OPERATOR, "").replace(/ +/g, " ").trim();
  if (CONNECTOR.test(text)) return;
  const cited = findCitation(text);
  const letters = text.replaceAll(".", "");
  if (cited && text.slice(0, cited.start).split('"').length % 2) addCitation(request, text, cited);
  else if (letters.match(CAPITALS)?.[0] === letters && letters.length <= MAX_INITIALS) {
    request.names = [hexHash(nameTerm(letters))];
    if (letters.length <= CHANCE_INITIALS) request.name_words = titleWords(letters);
  }
}

/**
 * A word in capitals is never shortened, and matches the documents that it is a name of.
 * @param {SearchRequest} request
 * @param {string[]} capitals
 */
function keepAsTyped({ clauses }, capitals) {
  const words = new Map(capitals.map((word) => [hexHash(word), word]));
  let room = MAX_ACRONYMS;
  for (const choice of clauses.flatMap(({ any }) => any).flatMap(leaves)) {
    const word = words.get(choice.terms[0]);
    if (choice.exact || !word) continue;
    choice.shorter = [];
    if (isAcronym(word) && room-- > 0) choice.forms = [hexHash(nameTerm(word))];
  }
}

/**
 * @param {SearchRequest} request
 * @param {string} text
 * @param {Citation} cited
 */
function addCitation(request, text, cited) {
  const before = text.slice(0, cited.start);
  const rest = `${before} ${text.slice(cited.end)}`;
  const isNamed = Boolean(nameTerm(rest));
  // With `site:`, the filter names the document.
  if (isNamed || request.filters.some(({ facet, exclude }) => facet === "site" && !exclude)) {
    request.pinpoint = citationTerms(cited).map(hexHash);
  }
  if (!isNamed) return;
  const names = [cited.word && text, rest, before, capitalWords(rest).find(isAcronym) ?? ""];
  request.names = [...new Set(names.map(nameTerm))].filter(Boolean).map(hexHash);
  if (cited.isSure) request.name_words = titleWords(rest);
}

/** @param {string} word */
function isAcronym(word) {
  return word.length <= MAX_INITIALS && !SMALL_WORDS.has(word);
}

/** @param {string} name */
function titleWords(name) {
  const words = new Set(queryTerms(fold(name)).flatMap((run) => run.map(({ text }) => text)));
  const kept = [...words].filter((word) => !SMALL_WORDS.has(word));
  return kept.slice(0, MAX_NAME_WORDS).map(hexHash);
}
