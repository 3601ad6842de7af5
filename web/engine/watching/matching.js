/**
 * @file Decides which changes a watch matches, and where.
 *
 * A change's text is its title and all its removed and added lines. Every clause that is not
 * negated must match somewhere in it, and no negated one. `watch-vectors.json` has examples.
 */

import { codePointCount, documentTerms, fold, termHash } from "../analysis/terms.js";
import { filterValue } from "../query/parser.js";
import { find, occurrences } from "../results/highlighter.js";
import { urlPlaces, valueNames } from "../search/filters.js";
import { asksAnything } from "../wire/search.js";

/** @import { HashedTerm } from "../analysis/raw_tokens.js" */
/** @import { Query } from "../query/parser.js" */
/** @import { Change, LoggedChange } from "../wire/changes.js" */
/** @import { Choice, Facet } from "../wire/search.js" */

/**
 * @typedef {object} Stretch Lines that a phrase may run across, with their unchanged neighbours.
 * @property {"title" | "removed" | "added"} kind
 * @property {string} before
 * @property {string[]} lines
 * @property {string} after
 */
/** @typedef {{ start: number, end: number }} Span In code points, from the start of `before`. */
/** @typedef {Stretch & { spans: Span[] }} MarkedStretch */
/** @typedef {{ found: HashedTerm[], start: number, end: number }} Reading Bounds the lines. */
/**
 * @typedef {object} WatchClause One clause.
 * @property {boolean} negated
 * @property {number[][]} phrases A word is a phrase of one.
 * @property {string[]} prefixes Without their stars.
 */

/** Matches some watches against the changes of one file, reading each change once. */
export class WatchMatcher {
  #watches;
  #wanted;
  #prefixes;

  /**
   * @param {Query[]} queries
   * @param {string[][]} families The file's own.
   */
  constructor(queries, families) {
    this.#watches = queries.map((query) => ({ query, clauses: soughtBy(query, families) }));
    const clauses = this.#watches.flatMap((watch) => watch.clauses);
    this.#wanted = new Set(clauses.flatMap(({ phrases }) => phrases.flat()));
    this.#prefixes = clauses.flatMap(({ prefixes }) => prefixes);
  }

  /**
   * Returns, for each query, the change's text with what matched, or null.
   * @param {LoggedChange} change
   * @param {string} site Its site's label.
   * @returns {(MarkedStretch[] | null)[]}
   */
  match(change, site) {
    const stretches = stretchesOf(change);
    const lines = this.#prefixes.length ? stretches.flatMap(({ lines }) => lines) : [];
    const terms = new Set(
      lines.flatMap((line) => documentTerms(fold(line)).map(({ text }) => text)),
    );
    /** @param {string[]} prefixes */
    const starting = (prefixes) =>
      [...terms].filter((term) => prefixes.some((each) => term.startsWith(each))).map(termHash);
    const added = starting(this.#prefixes);
    const wanted = added.length ? new Set([...this.#wanted, ...added]) : this.#wanted;
    /** @type {Reading[] | undefined} */
    let readings;
    return this.#watches.map(({ query, clauses }) => {
      if (!asksAnything(query.request) || !passesFilters(query, change, site)) return null;
      readings ??= stretches.map((stretch) => read(stretch, wanted));
      const expanded = clauses.map((clause) => {
        const words = starting(clause.prefixes).map((term) => [term]);
        return { ...clause, phrases: [...clause.phrases, ...words] };
      });
      const spans = spansOf(expanded, readings);
      return spans && stretches.map((stretch, index) => ({ ...stretch, spans: spans[index] }));
    });
  }
}

/**
 * @param {Query} query
 * @param {string[][]} families
 * @returns {WatchClause[]}
 */
function soughtBy({ request, words }, families) {
  /** @param {Choice} choice */
  function phrasesOf({ terms, exact }) {
    const typed = terms.map((term) => String(words.get(term)));
    if (exact) return [typed.map(termHash)];
    const related = families.filter((family) => family.includes(typed[0])).flat();
    return Array.from(new Set([...typed, ...related]), (word) => [termHash(word)]);
  }
  return request.clauses.map(({ any, occur }) => ({
    negated: occur === "not",
    phrases: any.flatMap(phrasesOf),
    prefixes: any.flatMap(({ forms = [] }) => forms.map((form) => String(words.get(form)))),
  }));
}

/**
 * @param {LoggedChange} change
 * @returns {Stretch[]} The title first.
 */
function stretchesOf({ title, hunks }) {
  /** @type {Stretch[]} */
  const stretches = [{ kind: "title", before: "", lines: [title], after: "" }];
  for (const { before = "", removed = [], added = [], after = "" } of hunks) {
    if (removed.length) stretches.push({ kind: "removed", before, lines: removed, after });
    if (added.length) stretches.push({ kind: "added", before, lines: added, after });
  }
  return stretches;
}

/**
 * @param {Stretch} stretch
 * @param {Set<number>} wanted
 * @returns {Reading}
 */
function read({ before, lines, after }, wanted) {
  const changed = lines.join("\n");
  const start = codePointCount(before) + 1;
  const found = find([before, changed, after].join("\n"), wanted);
  return { found, start, end: start + codePointCount(changed) };
}

/**
 * Returns what matched in each stretch, or null if the clauses are not met.
 * @param {WatchClause[]} clauses
 * @param {Reading[]} readings
 */
function spansOf(clauses, readings) {
  /** @type {Span[][]} */
  let all = readings.map(() => []);
  for (const { negated, phrases } of clauses) {
    const own = readings.map((reading) => changedOccurrences(reading, phrases));
    if (own.some((spans) => spans.length) === negated) return null;
    all = all.map((spans, index) => spans.concat(own[index]));
  }
  return all;
}

/**
 * @param {Reading} reading
 * @param {number[][]} phrases
 */
function changedOccurrences({ found, start, end }, phrases) {
  return occurrences(found, phrases)
    .filter((terms) => terms.some((term) => start <= term.start && term.start < end))
    .map((terms) => ({ start: terms[0].start, end: terms[terms.length - 1].end }));
}

/**
 * Filters of one facet are alternatives. A change with no date fails any bound on dates.
 * @param {Query} query
 * @param {Change} change
 * @param {string} site Its site's label.
 */
function passesFilters({ request, words }, change, site) {
  const { filters, after, before } = request;
  const { published } = change;
  if (after && !(published && published >= after)) return false;
  if (before && !(published && published < before)) return false;
  return [...new Set(filters.map(({ facet }) => facet))].every((facet) => {
    const own = namesOf(facet, change, site);
    /** @param {boolean} exclude */
    const picked = (exclude) =>
      filters
        .filter((filter) => filter.facet === facet && filter.exclude === exclude)
        .map(({ value }) => own.includes(String(words.get(value))));
    const wanted = picked(false);
    return (!wanted.length || wanted.includes(true)) && !picked(true).includes(true);
  });
}

/**
 * @param {Facet} facet
 * @param {Change} change
 * @param {string} site
 */
function namesOf(facet, { url, type, language, category }, site) {
  if (facet === "site") return [site, ...urlPlaces(url)].map((name) => filterValue(facet, name));
  return valueNames(facet, { type, lang: language, category }[facet] ?? "");
}
