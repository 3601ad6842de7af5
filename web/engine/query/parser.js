/**
 * @file The query syntax: typed text in, a request made of hashes out.
 *
 * `parse` refuses nothing: what is not syntax is read as plain words, with a notice if it looks
 * like syntax. `term-vectors.json` and `connector-vectors.json` have examples.
 */

import { hexHash } from "../analysis/terms.js";
import { SearchError } from "../errors.js";
import {
  MAX_FILTERS,
  MAX_NESTING,
  MAX_PHRASE_TERMS,
  MAX_SECTIONS,
  MAX_TERMS,
  leaves,
} from "../wire/search.js";
import { ClauseWriter, fit, shorterForms } from "./clauses.js";
import { withConnectors } from "./connectors.js";
import { asFilter, freed, sectionOf } from "./filters.js";
import { balanced, described, isBoolean, isTooDeep, tree, withoutBrackets } from "./grammar.js";
import { withoutLead } from "./questions.js";
import { addSpellings } from "./spellings.js";
import { filterValue, tidy } from "./text.js";
import { cut, partOf } from "./tokens.js";

export { filterValue, fit, shorterForms, tidy };

/** @import { Choice, Clause, SearchRequest } from "../wire/search.js" */
/** @import { Notice } from "./notices.js" */
/** @import { Part } from "./tokens.js" */

/**
 * @typedef {object} Query A parsed query. Only `request` may leave this machine.
 * @property {SearchRequest} request
 * @property {Map<string, string>} words What each hash in the request stands for.
 * @property {boolean} truncated
 * @property {boolean} widened What was left out may have kept documents from the results.
 * @property {boolean} tooDeep So it was read without its brackets.
 * @property {{ source: string, isPlain: boolean }[]} tokens A plain one is a word that is no
 *   prefix, and is neither quoted nor excluded.
 * @property {?string} understood
 * @property {Notice[]} notices
 */

const MAX_QUERY_LENGTH = 10_000;
const CONNECTOR = /[ )](?:AND|OR|NOT|\|\|)[ (]|^NOT /; // Perhaps only between filters.
export const TOO_DEEP =
  `Brackets go at most ${MAX_NESTING} deep, and a NOT before several words counts as one more. ` +
  "Take some out.";

/**
 * Reads a query as a person types it.
 * @param {string} text
 * @returns {Query}
 */
export function parse(text) {
  const characters = [...text];
  const typed = tidy(characters.slice(0, MAX_QUERY_LENGTH).join(""));
  /** @type {Notice[]} */
  const notices = [];
  const all = tokensOf(typed, notices).map(partOf);
  const named = all.filter(({ kind }) => kind === "filter");
  const filters = named.flatMap(({ filter }) => filter ?? []);
  const sections = named.filter((p) => p.name === "section").map((p) => sectionOf(p, notices));
  const isCut =
    characters.length > MAX_QUERY_LENGTH ||
    filters.length > MAX_FILTERS ||
    sections.length > MAX_SECTIONS;
  const { root, wanted, isStrict, tooDeep } = treeOf(all, /\? *$/.test(typed), notices);

  const writer = new ClauseWriter();
  const clauses = writer.clauses(root, isStrict);
  addSpellings(clauses, typed);
  /** @type {SearchRequest} */
  const plain = { clauses, filters: filters.slice(0, MAX_FILTERS), ...wanted };
  if (sections.length) plain.sections = sections.slice(0, MAX_SECTIONS);
  for (const { option, bound } of named) {
    Object.assign(plain, option, bound && { [bound.side]: bound.day });
  }
  const [truncated, widened] = [isCut || writer.truncated, isCut || writer.widened];
  const { request, ...losses } = fit({ request: plain, truncated, widened }, MAX_TERMS);
  const hasSyntax = isStrict || notices[0] || sections[0] || CONNECTOR.test(typed);
  const pieces = hasSyntax ? [described(root, isStrict), ...named.map(({ source }) => source)] : [];
  const tokens = all.map(({ source, runs, quoted, occur, isPrefix }) => {
    return { source, isPlain: runs.length > 0 && !quoted && occur !== "not" && !isPrefix };
  });
  const understood = pieces.filter(Boolean).join(" ") || null;
  return { ...hashRequest(request), ...losses, tooDeep, tokens, understood, notices };
}

/**
 * Returns the choices that are a `prefix*`. As parsed, each stands only for itself.
 * @param {SearchRequest} request
 */
export function prefixesOf({ clauses }) {
  return clauses.flatMap(({ any }) => any.flatMap(leaves)).filter((c) => c.exact && c.forms);
}

/**
 * Returns the words and phrases that no NOT or `-` applies to.
 * @param {Clause[]} clauses
 * @returns {Choice[]}
 */
export function wantedOf(clauses) {
  return clauses
    .flatMap(({ any, occur }) => (occur === "not" ? [] : any))
    .flatMap((choice) => (choice.group ? wantedOf(choice.group) : leaves(choice)));
}

/**
 * Cuts a query into its words, phrases, connectors, brackets and filters.
 * @param {string} query
 */
export function scan(query) {
  return tokensOf(tidy(query), []);
}

/**
 * @param {string} text Tidied.
 * @param {Notice[]} notices
 */
function tokensOf(text, notices) {
  return freed(withConnectors(cut(text).map(asFilter), notices), notices);
}

/**
 * Returns each `name:value` as it was typed, but `title:` and those with nothing in them.
 * @param {string} query
 */
export function operators(query) {
  return scan(query)
    .filter(({ name, kind }) => name && name !== "title" && kind !== "(")
    .filter(({ value }) => filterValue("site", value))
    .map(({ name, value, occur }) => ({ name, value, exclude: occur === "not" }));
}

/**
 * Refuses a search that has what only a watch can use, or that is past shortening.
 * @param {string} query
 */
export function requireSearchable(query) {
  const { tokens, tooDeep, widened } = parse(query);
  if (tokens.some(({ source }) => /^[+-]?with:("?)minor\1$/i.test(source))) {
    throw new SearchError(
      "with: works only in a watch. To search, take it out or put a space after it.",
    );
  }
  if (tooDeep) throw new SearchError(TOO_DEEP);
  if (!widened) return;
  throw new SearchError(
    `The query is too long. A search takes up to ${MAX_QUERY_LENGTH.toLocaleString("en")} ` +
      `characters, ${MAX_FILTERS} filters, ${MAX_SECTIONS} sections, ${MAX_TERMS} words that are ` +
      `quoted, required or excluded, and ${MAX_PHRASE_TERMS} words in a phrase beside OR or /5. ` +
      "Take some out.",
  );
}

/**
 * @param {Part[]} all
 * @param {boolean} hasMark The query ends in a question mark.
 * @param {Notice[]} notices
 */
function treeOf(all, hasMark, notices) {
  const meant = all.filter((p) => p.runs[0] || !["word", "filter", "unsupported"].includes(p.kind));
  const { kept, depth } = balanced(meant, notices);
  const isStrict = isBoolean(kept);
  let tooDeep = depth > MAX_NESTING;
  const grouped = isStrict && !tooDeep ? kept : withoutBrackets(kept);
  const { parts, wanted } = withoutLead(grouped, hasMark);
  let root = tree(parts, notices);
  if (isTooDeep(root)) [root, tooDeep] = [tree(withoutBrackets(parts), notices), true];
  return { root, wanted, isStrict, tooDeep };
}

/**
 * Replaces every word of a request by its hash.
 * @param {SearchRequest} plain
 */
function hashRequest(plain) {
  const request = structuredClone(plain);
  /** @type {Query["words"]} */
  const words = new Map();
  /** @param {string} word */
  const hash = (word) => {
    const term = hexHash(word);
    words.set(term, word);
    return term;
  };
  for (const choice of request.clauses.flatMap(({ any }) => any.flatMap(leaves))) {
    choice.terms = choice.terms.map(hash);
    choice.shorter = choice.shorter.map(hash);
    choice.forms &&= choice.forms.map(hash);
  }
  for (const filter of request.filters) filter.value = hash(filter.value);
  for (const section of request.sections ?? []) section.label = section.label.map(hash);
  request.subject &&= request.subject.map(hash);
  return { request, words };
}
