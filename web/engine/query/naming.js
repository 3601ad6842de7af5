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
const MAX_ACRONYMS = 2; // Each costs a blind round a read.
const CHANCE_INITIALS = 3; // So few letters are some title's initials by chance.

const CAPITALS = /(?<![\p{L}\p{N}])\p{Lu}{2,}(?![\p{L}\p{N}])/gu;
const OPERATOR =
  /(?<![^ ])(?:-?(?:site|type|lang|category|after|before|in|sort):|-(?=[^ ]))(?:"[^"]*"|[^ ]+)/gi;
const LONG_NUMBER = /\d[.–-]\d/;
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
  const plain = typed.length <= MAX_NAMED_LENGTH ? typed.replace(OPERATOR, "") : "";
  const text = plain.replace(/ +/g, " ").trim();
  const cited = CONNECTOR.test(text) ? null : findCitation(text);
  const letters = text.replaceAll(".", "");
  let name = "";
  if (cited && text.slice(0, cited.start).split('"').length % 2) {
    name = `${text.slice(0, cited.start)} ${text.slice(cited.end)}`;
    addCitation(request, text, cited, name);
  } else if (letters.match(CAPITALS)?.[0] === letters && letters.length <= MAX_INITIALS) {
    [name, request.names] = [text, [hexHash(nameTerm(letters))]];
    if (letters.length <= CHANCE_INITIALS) request.name_words = [hexHash(fold(letters))];
  }
  addForms(request, capitalWords(typed), titleWords(name));
}

/**
 * Lets a word in capitals, or a name of one word, match the documents that it names.
 * @param {SearchRequest} request
 * @param {string[]} capitals
 * @param {string[]} name
 */
function addForms({ clauses }, capitals, name) {
  const acronyms = [...(name.length === 1 ? name : []), ...capitals.filter(isAcronym)];
  const forms = new Map(acronyms.map((word) => [hexHash(word), hexHash(nameTerm(word))]));
  const asTyped = new Set(capitals.map(hexHash));
  let room = MAX_ACRONYMS;
  for (const choice of clauses.flatMap(({ any }) => any).flatMap(leaves)) {
    if (choice.exact) continue;
    const form = forms.get(choice.terms[0]);
    if (asTyped.has(choice.terms[0])) choice.shorter = [];
    if (form && room-- > 0) (choice.forms ??= []).push(form);
  }
}

/**
 * @param {SearchRequest} request
 * @param {string} text
 * @param {Citation} cited
 * @param {string} rest The text without it.
 */
function addCitation(request, text, cited, rest) {
  const before = text.slice(0, cited.start);
  const isNamed = Boolean(nameTerm(rest));
  // With `site:`, the filter names the document. A long number needs no name.
  const hasSite = request.filters.some(({ facet, exclude }) => facet === "site" && !exclude);
  if (isNamed || hasSite || (cited.isSure && LONG_NUMBER.test(cited.label))) {
    request.pinpoint = citationTerms(cited).map(hexHash);
  }
  if (!isNamed) return;
  const names = [cited.word && text, rest, before, capitalWords(rest).find(isAcronym) ?? ""];
  request.names = [...new Set(names.map(nameTerm))].filter(Boolean).map(hexHash);
  if (cited.isSure) request.name_words = titleWords(rest).map(hexHash);
}

/** @param {string} word */
function isAcronym(word) {
  return word.length <= MAX_INITIALS && !SMALL_WORDS.has(word);
}

/** @param {string} name */
function titleWords(name) {
  const words = new Set(queryTerms(fold(name)).flatMap((run) => run.map(({ text }) => text)));
  const kept = [...words].filter((word) => !SMALL_WORDS.has(word));
  return kept.slice(0, MAX_NAME_WORDS);
}
