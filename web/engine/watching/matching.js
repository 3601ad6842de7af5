/**
 * @file Decides which changes a watch matches, and where.
 *
 * A change's text is its title and the hunks in the watch's scope: their removed and added lines,
 * labels and headings. Every clause that is not negated must match somewhere in it, and no negated
 * one. `watch-vectors.json` has examples.
 */

import { codePointCount, documentTerms, fold, termHash } from "../analysis/terms.js";
import { find, occurrences } from "../results/highlighter.js";
import { Scope } from "./scope.js";

/** @import { HashedTerm } from "../analysis/raw_tokens.js" */
/** @import { Query } from "../query/parser.js" */
/** @import { Hunk, LoggedChange } from "../wire/changes.js" */

/**
 * @typedef {object} Stretch Lines that a phrase may run across, with their unchanged neighbours.
 * @property {"title" | "heading" | "removed" | "added"} kind
 * @property {Hunk} [hunk] The title has none.
 * @property {string} before
 * @property {string[]} lines
 * @property {string} after
 */
/** @typedef {{ start: number, end: number }} Span In code points, from the start of `before`. */
/** @typedef {Stretch & { spans: Span[] }} MarkedStretch */
/** @typedef {{ found: HashedTerm[], start: number, end: number }} Reading Bounds the lines. */
/**
 * @typedef {object} Sought A phrase, or a word as a phrase of one.
 * @property {Set<number>[]} forms What each of its terms stands for.
 * @property {string} [prefix] Without its star.
 */
/** @typedef {{ negated: boolean, any: Sought[] }} WatchClause */

/** Matches some watches against the changes of one file, reading each change once. */
export class WatchMatcher {
  #watches;
  #wanted;
  #prefixes;

  /**
   * @param {string[]} queries
   * @param {string[][]} families The file's own.
   */
  constructor(queries, families) {
    this.#watches = queries.map((query) => {
      const scope = new Scope(query);
      return { scope, clauses: clausesOf(scope.query, families) };
    });
    const sought = this.#watches.flatMap(({ clauses }) => clauses.flatMap(({ any }) => any));
    this.#wanted = new Set(sought.flatMap(({ forms }) => forms.flatMap((each) => [...each])));
    this.#prefixes = sought.flatMap(({ prefix }) => prefix ?? []);
  }

  /**
   * Returns, for each query, null or the title and the hunks that matched, with their marks.
   * For a watch that matched by title or by filters, those are all that are in its scope.
   * @param {LoggedChange} change
   * @param {string} site Its site's label.
   * @returns {(MarkedStretch[] | null)[]}
   */
  match(change, site) {
    const scopes = this.#watches.map(({ scope }) => scope.hunks(change, site));
    const all = scopes.some(Boolean) ? stretchesOf(change) : [];
    const starting = startingWith(this.#prefixes, all);
    const added = [...starting.values()].flatMap((terms) => [...terms]);
    const wanted = added.length ? new Set([...this.#wanted, ...added]) : this.#wanted;
    const readings = all.map((stretch) => ({ stretch, reading: read(stretch, wanted) }));
    return this.#watches.map(({ clauses }, index) => {
      const hunks = scopes[index];
      if (!hunks) return null;
      const within = new Set(hunks);
      const own = readings.filter(({ stretch: { hunk } }) => !hunk || within.has(hunk));
      const spans = spansOf(
        clauses,
        own.map(({ reading }) => reading),
        starting,
      );
      if (!spans) return null;
      const marked = own.map(({ stretch }, at) => ({ ...stretch, spans: spans[at] }));
      const hit = marked.filter((each) => each.spans.length);
      const isInLines = hit.some(({ kind }) => kind === "removed" || kind === "added");
      const isSitewide = change.sitewide || (hunks.length && hunks.every((h) => h.sitewide));
      if (hit.length && !isInLines && isSitewide) return null;
      const shown = new Set(hit.flatMap(({ hunk }) => hunk ?? []));
      return marked.filter(({ hunk }) => !hunk || !shown.size || shown.has(hunk));
    });
  }
}

/**
 * One word in quotes stands only for itself.
 * @param {Query} query
 * @param {string[][]} families
 * @returns {WatchClause[]}
 */
function clausesOf({ request, words }, families) {
  /** @param {string} term */
  function formsOf(term) {
    const names = [words.get(term), `#${term}`];
    const related = families.filter((family) => family.some((word) => names.includes(word)));
    return new Set([`#${term}`, ...related.flat()].map(hashOf));
  }
  return request.clauses.map(({ any, occur }) => ({
    negated: occur === "not",
    any: any.map(({ terms, exact, forms }) => ({
      forms: exact && terms.length === 1 ? [new Set([parseInt(terms[0], 16)])] : terms.map(formsOf),
      prefix: forms && words.get(forms[0]),
    })),
  }));
}

/** @param {string} member Of a family: a word, or `#` and its hash. */
function hashOf(member) {
  return member.startsWith("#") ? parseInt(member.slice(1), 16) : termHash(member);
}

/**
 * @param {LoggedChange} change
 * @returns {Stretch[]} The title first.
 */
function stretchesOf({ title, hunks }) {
  /** @type {Stretch[]} */
  const stretches = [{ kind: "title", before: "", lines: [title], after: "" }];
  for (const hunk of hunks) {
    const { before = "", removed = [], added = [], after = "", headings = [] } = hunk;
    const names = [hunk.label, hunk.section, ...headings, hunk.row, hunk.column];
    const isPartOfLine = hunk.column || !["text", "moved"].includes(hunk.kind ?? "text");
    for (const name of new Set(isPartOfLine ? [...names, before, after] : names)) {
      if (name) stretches.push({ kind: "heading", hunk, before: "", lines: [name], after: "" });
    }
    if (removed.length) stretches.push({ kind: "removed", hunk, before, lines: removed, after });
    if (added.length) stretches.push({ kind: "added", hunk, before, lines: added, after });
  }
  return stretches;
}

/**
 * Returns, for each prefix, the terms that start so.
 * @param {string[]} prefixes
 * @param {Stretch[]} stretches
 */
function startingWith(prefixes, stretches) {
  const lines = prefixes.length ? stretches.flatMap(({ lines }) => lines) : [];
  const terms = [...new Set(lines.flatMap((line) => documentTerms(fold(line)).map((t) => t.text)))];
  return new Map(
    prefixes.map((each) => [each, new Set(terms.filter((t) => t.startsWith(each)).map(termHash))]),
  );
}

/**
 * @param {Stretch} stretch
 * @param {Set<number>} wanted
 * @returns {Reading}
 */
function read({ before, lines, after }, wanted) {
  if (!wanted.size) return { found: [], start: 0, end: 0 };
  const changed = lines.join("\n");
  const start = codePointCount(before) + 1;
  const found = find([before, changed, after].join("\n"), wanted);
  return { found, start, end: start + codePointCount(changed) };
}

/**
 * Returns what matched in each stretch, or null if the clauses are not met.
 * @param {WatchClause[]} clauses
 * @param {Reading[]} readings
 * @param {Map<string, Set<number>>} starting
 */
function spansOf(clauses, readings, starting) {
  /** @type {Span[][]} */
  let all = readings.map(() => []);
  for (const { negated, any } of clauses) {
    const phrases = any.map(({ forms, prefix }) =>
      prefix ? [starting.get(prefix) ?? new Set()] : forms,
    );
    const own = readings.map((reading) => phrases.flatMap((each) => changedSpans(reading, each)));
    if (own.some((spans) => spans.length) === negated) return null;
    all = all.map((spans, index) => spans.concat(own[index]));
  }
  return all;
}

/**
 * Returns where a phrase touches the stretch's own lines.
 * @param {Reading} reading
 * @param {Set<number>[]} forms
 */
function changedSpans({ found, start, end }, forms) {
  // Each term is named by the places in the phrase that it can fill.
  const placed = found.flatMap((each) =>
    forms.flatMap((own, term) => (own.has(each.term) ? { ...each, term } : [])),
  );
  return occurrences(placed, [[...forms.keys()]])
    .filter((terms) => terms.some((term) => start <= term.start && term.start < end))
    .map((terms) => ({ start: terms[0].start, end: terms[terms.length - 1].end }));
}
