/** @file Turns a query's tree into clauses, and fits those into a number of terms. */

import { isUnspaced } from "../analysis/terms.js";
import { MAX_PHRASE_TERMS, MAX_TERMS, leaves } from "../wire/search.js";
import { alternatives } from "./grammar.js";

/** @import { Term } from "../analysis/terms.js" */
/** @import { Choice, Clause } from "../wire/search.js" */
/** @import { Node } from "./grammar.js" */
/** @import { Query } from "./parser.js" */
/** @import { Part } from "./tokens.js" */

const SHORTEST_STEM = 4;

/** Writes one query's clauses. Their words are not yet hashed. */
export class ClauseWriter {
  truncated = false;
  widened = false;

  /**
   * Unless the query is strict, a plain word is not required.
   * @param {Node} root
   * @param {boolean} isStrict
   */
  clauses(root, isStrict) {
    return root.children.flatMap((node) => this.#top(node, isStrict));
  }

  /**
   * @param {Node} node
   * @param {boolean} isStrict
   * @returns {Clause[]}
   */
  #top(node, isStrict) {
    const { part, occur } = node;
    // One clause each, since to leave out an excluded alternative would widen the search.
    if (occur === "not") return alternatives(node).map((n) => ({ any: [this.#cut(n)], occur }));
    const isOptional = !isStrict && occur === "should";
    /** @type {(any: Choice[]) => Clause} */
    const clauseOf = (any) => {
      const hasPhrase = any.some(({ exact, forms }) => exact && !forms);
      return { any: any.slice(0, MAX_TERMS), occur: isOptional && !hasPhrase ? "should" : "must" };
    };
    if (!part) {
      this.truncated ||= alternatives(node).length > MAX_TERMS;
      return [clauseOf(alternatives(node).map((each) => this.#choice(each, false)))];
    }
    // `broker-dealer` on its own is two plain words.
    const pieces =
      isOptional && !part.quoted
        ? part.runs.flatMap((run) => piecesOf(run, part.isPrefix && run === part.runs.at(-1)))
        : wordOf(part, node, false);
    // Only a required phrase can be checked in pieces.
    return pieces.map((piece) => clauseOf([piece]));
  }

  /**
   * Returns what is excluded. The start of a long phrase excludes all that the whole would.
   * @param {Node} node
   */
  #cut(node) {
    if (!node.part) return this.#choice(node, true);
    const [first, ...rest] = wordOf(node.part, node, true);
    this.truncated ||= rest.length > 0;
    return first;
  }

  /**
   * @param {Node} node
   * @param {boolean} isExcluded
   * @returns {Choice}
   */
  #choice(node, isExcluded) {
    const { part, children, distances, title } = node;
    if (part) return this.#capped(wordOf(part, node, isExcluded), 1)[0];
    const empty = { terms: [], exact: false, shorter: [] };
    if (distances) {
      const operands = children.map((each) => this.#any(each, isExcluded));
      for (const choice of operands.flat()) delete choice.title;
      return { ...empty, near: { operands, distances }, ...(title && { title }) };
    }
    /** @type {Clause[]} */
    const group = children.map((each) =>
      each.occur === "not"
        ? { any: this.#any(each, true), occur: "not" }
        : { any: this.#any(each, isExcluded), occur: "must" },
    );
    return { ...empty, group: this.#capped(group, MAX_TERMS) };
  }

  /** @type {(node: Node, isExcluded: boolean) => Choice[]} */
  #any(node, isExcluded) {
    const choices = alternatives(node).map((each) => this.#choice(each, isExcluded));
    return this.#capped(choices, MAX_TERMS);
  }

  /** @type {<T>(items: T[], most: number) => T[]} */
  #capped(items, most) {
    if (items.length > most) this.truncated = this.widened = true;
    return items.slice(0, most);
  }
}

/**
 * Returns the query with as much of its clauses as has `room` terms.
 *
 * Leaving out a plain word or an alternative adds no document to the results, so long as one
 * stays. Exclusions and what is required would, so they get their room first. A group or a chain
 * of near words is kept or left out whole.
 * @template {Pick<Query, "request" | "truncated" | "widened">} T
 * @param {T} query
 * @param {number} room
 * @returns {T}
 */
export function fit(query, room) {
  const { clauses } = query.request;
  /** @param {Choice} choice */
  const size = (choice) => leaves(choice).reduce((sum, { terms }) => sum + terms.length, 0);
  const hasRequired = clauses.some(({ occur }) => occur === "must");
  const firstPlain = hasRequired ? null : clauses.find(({ occur }) => occur === "should");
  const vital = new Set(clauses.filter((each) => each.occur !== "should" || each === firstPlain));
  let spare = [...vital].reduce((left, { any }) => left - size(any[0]), room);
  const widened = query.widened || spare < 0;
  let { truncated } = query;
  const kept = clauses.flatMap((clause) => {
    const any = clause.any.filter((choice, place) =>
      !place && vital.has(clause) ? (room -= size(choice)) >= 0 : (spare -= size(choice)) >= 0,
    );
    truncated ||= any.length < clause.any.length;
    return any.length ? { ...clause, any } : [];
  });
  return { ...query, request: { ...query.request, clauses: kept }, truncated, widened };
}

/**
 * Returns the word less one letter, two letters and so on, for an index that lacks it.
 * @param {string} word
 */
export function shorterForms(word) {
  const letters = /^\p{L}+$/u.test(word) ? [...word] : [];
  return [1, 2, 3, 4]
    .filter((dropped) => letters.length - dropped >= SHORTEST_STEM)
    .map((dropped) => letters.slice(0, -dropped).join(""));
}

/** @type {(part: Part, node: Node, isExcluded: boolean) => Choice[]} */
function wordOf({ runs, isPrefix, quoted }, { title }, isExcluded) {
  return piecesOf(runs.flat(), isPrefix, quoted).map((piece) => {
    return { ...piece, ...(title && { title }), ...(isExcluded && { shorter: [] }) };
  });
}

/**
 * Returns a word or phrase. A phrase too long to check at once comes in pieces.
 * @param {Term[]} terms
 * @param {boolean} isPrefix
 * @returns {Choice[]}
 */
function piecesOf([first, ...rest], isPrefix, isQuoted = false) {
  if (!rest.length && isPrefix) {
    // No document has the term with the star. It names the word that the forms make up.
    return [{ terms: [`${first.text}*`], exact: true, shorter: [], forms: [first.text] }];
  }
  if (!rest.length && !isQuoted && !isUnspaced(first.text)) {
    return [{ terms: [first.text], exact: false, shorter: shorterForms(first.text) }];
  }
  let piece = [first];
  const pieces = [piece];
  for (const term of rest) {
    if (term.position + term.width - piece[0].position > MAX_PHRASE_TERMS) {
      pieces.push((piece = piece.slice(-1)));
    }
    piece.push(term);
  }
  return pieces.map((own) => ({ terms: own.map(({ text }) => text), exact: true, shorter: [] }));
}
