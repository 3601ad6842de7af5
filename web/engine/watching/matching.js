/**
 * @file Decides which changes a watch matches, and where.
 *
 * A change's text is its title and the hunks in the watch's scope: their removed and added lines,
 * labels and headings. Every clause that is not negated must match somewhere in it, and no negated
 * one. `watch-vectors.json` has examples.
 */

import { codePointCount, documentTerms, fold, termHash } from "../analysis/terms.js";
import { find, occurrences } from "../results/highlighter.js";
import { chains } from "../search/proximity.js";
import { leaves } from "../wire/search.js";
import { Scope } from "./scope.js";

/** @import { HashedTerm } from "../analysis/raw_tokens.js" */
/** @import { Query } from "../query/parser.js" */
/** @import { Hunk, LoggedChange } from "../wire/changes.js" */
/** @import { Choice, Clause } from "../wire/search.js" */
/** @import { Place } from "../search/proximity.js" */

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
/** @typedef {Span & { text: string, found: HashedTerm[] }} Reading Its span is the lines. */
/**
 * @typedef {object} Sought A phrase, or a word as a phrase of one.
 * @property {Set<number>[]} forms What each of its terms stands for.
 * @property {string} [prefix] Without its star.
 */
/** @typedef {(choice: Choice) => Set<number>[]} FormsOf */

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
      return { scope, sought: soughtBy(scope.query, families) };
    });
    const sought = this.#watches.flatMap((watch) => [...watch.sought.values()]);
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
    return this.#watches.map(({ scope, sought }, index) => {
      const hunks = scopes[index];
      if (!hunks) return null;
      const within = new Set(hunks);
      const own = readings.filter(({ stretch: { hunk } }) => !hunk || within.has(hunk));
      /** @type {FormsOf} */
      const formsOf = (choice) => {
        const { forms = [], prefix } = sought.get(choice) ?? {};
        return prefix ? [starting.get(prefix) ?? new Set()] : forms;
      };
      const texts = own.map(({ reading }) => reading);
      const spans = spansOf(scope.query.request.clauses, texts, formsOf);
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
 * Returns what each word and phrase stands for. One word in quotes stands only for itself.
 * @param {Query} query
 * @param {string[][]} families
 * @returns {Map<Choice, Sought>}
 */
function soughtBy({ request, words }, families) {
  /** @type {(term: string, spellings?: string[]) => Set<number>} */
  function formsOf(term, spellings = []) {
    const names = [words.get(term), `#${term}`];
    const related = families.filter((family) => family.some((word) => names.includes(word)));
    return new Set([...[term, ...spellings].map((each) => `#${each}`), ...related.flat()].map(hashOf));
  }
  /** @param {Choice} choice */
  const soughtOf = ({ terms, exact, forms }) => ({
    forms: exact && terms.length === 1 ? [new Set([parseInt(terms[0], 16)])] : terms.map((term) => formsOf(term, forms)),
    prefix: exact && forms ? words.get(forms[0]) : undefined,
  });
  const choices = request.clauses.flatMap(({ any }) => any.flatMap(leaves));
  return new Map(choices.map((choice) => [choice, soughtOf(choice)]));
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
    for (const name of new Set(isPartOfLine(hunk) ? [...names, before, after] : names)) {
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
function read({ hunk, before, lines, after }, wanted) {
  if (!wanted.size) return { text: "", found: [], start: 0, end: 0 };
  const changed = lines.join("\n");
  const start = codePointCount(before) + 1;
  const text = [before, changed, after].join(hunk && isPartOfLine(hunk) ? " " : "\n");
  return { text, found: find(text, wanted), start, end: start + codePointCount(changed) };
}

/**
 * Says whether a hunk's `before` and `after` are the rest of the line that changed.
 * @param {Hunk} hunk
 */
function isPartOfLine({ column, kind }) {
  return Boolean(column) || !["text", "moved"].includes(kind ?? "text");
}

/**
 * Returns what matched in each stretch, or null if the clauses are not met.
 * @param {Clause[]} clauses
 * @param {Reading[]} readings The title's first.
 * @param {FormsOf} formsOf
 * @returns {?Span[][]}
 */
function spansOf(clauses, readings, formsOf) {
  /** @param {Choice} choice */
  function ofChoice(choice) {
    if (choice.group) return spansOf(choice.group, readings, formsOf);
    const own = readings.map((reading, at) =>
      (at && choice.title ? [] : placesOf(choice, reading, formsOf))
        .filter(({ start, end }) => end > reading.start && start < reading.end)
        .map(({ start, end }) => ({ start, end })),
    );
    return own.some((spans) => spans.length) ? own : null;
  }
  /** @type {Span[][]} */
  let all = readings.map(() => []);
  for (const { occur, any } of clauses) {
    const met = any.map(ofChoice).filter((each) => each !== null);
    if (met.length > 0 === (occur === "not")) return null;
    all = all.map((spans, at) => spans.concat(...met.map((own) => own[at])));
  }
  return all;
}

/**
 * Returns where a word, a phrase or the words of a whole chain stand in a stretch.
 * @param {Choice} choice
 * @param {Reading} reading
 * @param {FormsOf} formsOf
 * @returns {Place[]}
 */
function placesOf(choice, reading, formsOf) {
  if (!reading.found.length) return [];
  if (choice.near) {
    const { operands, distances } = choice.near;
    const places = operands.map((any) => any.flatMap((each) => placesOf(each, reading, formsOf)));
    return chains(reading.text, places, distances).flat();
  }
  const forms = formsOf(choice);
  // Each term is named by the places in the phrase that it can fill.
  const placed = reading.found.flatMap((each) =>
    forms.flatMap((own, term) => (own.has(each.term) ? { ...each, term } : [])),
  );
  return occurrences(placed, [[...forms.keys()]]).map((terms) => {
    const { position, width, end } = terms[terms.length - 1];
    return { first: terms[0].position, last: position + width - 1, start: terms[0].start, end };
  });
}
