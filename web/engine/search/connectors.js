/**
 * @file Turns groups, `title:`, proximity and `section:` into a tree of conditions, from postings.
 *
 * Each condition gives every document a level. AND takes the lowest of its parts' levels and OR the
 * highest. NOT is moved down to the leaves. `results/settling.js` reads the text left in doubt.
 */

import { COUNT, Field } from "../index/postings.js";
import { lowerBound, release, where } from "../runtime/numbers.js";
import { leaves } from "../wire/search.js";
import { candidates, pairTerms } from "./phrases.js";
import { listed, reachTerms, windows } from "./windows.js";

/** @import { Flags } from "../runtime/numbers.js" */
/** @import { Choice, Clause, Distance, SearchRequest } from "../wire/search.js" */
/** @import { Phrase } from "./phrases.js" */
/** @import { TermReader, TermStats } from "./term_reader.js" */

/** @typedef {{ words: TermStats[], phrases: Phrase[] }} Operand They are joined by OR. */
/**
 * @typedef {object} TextCheck A chain to look for in the text, or without operands a wanted section.
 * @property {Operand[]} operands
 * @property {Distance[]} distances
 * @property {Int32Array} firsts The runs of passages where it may be, in order.
 * @property {Int32Array} lasts
 * @property {Int32Array} titled First passages, where the title may hold it.
 * @property {boolean} [described] What describes a document counts as its title does.
 */
/**
 * @typedef {object} Condition A node of the tree. It keeps only the parts that may need text.
 * @property {Uint8Array} levels For each document.
 * @property {Condition[]} parts
 * @property {boolean} [needsAll]
 * @property {TextCheck} [check]
 * @property {boolean} [negated] Its `check` must fail.
 */

/** What postings say of a document. Only the lowest and highest are the same in both modes. */
export const Level = { LACKS_WORDS: 0, FAILS: 1, IN_DOUBT: 2, HOLDS: 3, HAS_WORDS: 4 };

const NONE = new Int32Array(0);

/**
 * Says whether a clause needs more than a list of words and phrases does.
 * @param {SearchRequest} request
 * @param {Clause} clause
 */
export function isCompound({ sections }, { any }) {
  return Boolean(sections?.length) || any.some(({ title, terms }) => title || !terms.length);
}

/**
 * Returns the clauses, with each compound one as a list of its words and phrases.
 * @param {SearchRequest} request
 * @returns {Clause[]}
 */
export function flattened(request) {
  return request.clauses.map((clause) =>
    isCompound(request, clause)
      ? { any: clause.any.flatMap(leaves), occur: clause.occur === "not" ? "not" : "must" }
      : clause,
  );
}

/**
 * Returns the terms in `Field.LABEL` that a request's conditions read.
 * @param {SearchRequest} request
 */
export function structureTerms({ sections = [], clauses }) {
  /** @type {(clauses: Clause[]) => Distance[]} */
  const distances = (own) =>
    own.flatMap(({ any }) => any.flatMap((e) => e.near?.distances ?? distances(e.group ?? [])));
  return [...sections.flatMap(({ label }) => label.map(hashOf)), ...reachTerms(distances(clauses))];
}

/**
 * Joins one condition or more by AND, or by OR.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Condition} conditionOf
 * @param {boolean} needsAll
 * @returns {Condition}
 */
export function combined(items, conditionOf, needsAll) {
  const first = conditionOf(items[0]);
  if (items.length === 1) return first;
  const [levels, parts] = [first.levels.slice(), /** @type {Condition[]} */ ([])];
  for (const [place, item] of items.entries()) {
    const part = place ? conditionOf(item) : first;
    const own = part.levels;
    for (let at = 0; at < own.length; at++) if (own[at] < levels[at] === needsAll) levels[at] = own[at];
    if (part.check || part.parts.length) parts.push(part);
    else release(own);
  }
  return { levels, parts, needsAll };
}

/** Builds the conditions of one request. */
export class Conditions {
  /** @type {Set<number>} All that is looked for in the text. */
  terms = new Set();
  #termReader;
  #catalogue;
  #request;
  #lookUp;
  #excludedOpenings;
  #areLabelsUnread;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   * @param {(choice: Choice, wanted: boolean) => TermStats[]} lookUp Gives the statistics of a
   *   word, or of a phrase's words, and makes them score if they are wanted.
   */
  constructor(termReader, request, lookUp) {
    this.#termReader = termReader;
    this.#catalogue = termReader.catalogue;
    this.#request = request;
    this.#lookUp = lookUp;
    const [wanted, excluded] = [false, true].map((side) =>
      (request.sections ?? []).flatMap((e) => (!e.exclude === side ? [] : [e.label.map(hashOf)])),
    );
    this.wantedLabels = wanted.map(([term]) => term);
    this.excludedLabels = excluded.map(([term]) => term);
    this.isScoped = wanted.length + excluded.length > 0;
    /** Where a wanted section may open. */
    this.openings = this.#opening(wanted.flat());
    this.#excludedOpenings = this.#opening(excluded.flat());
    this.#areLabelsUnread = [wanted, excluded].flat(2).some((term) => termReader.unread([term]));
  }

  /**
   * Returns the condition that a clause is satisfied, or unless `wanted` that it is not.
   * @param {Clause} clause
   * @returns {Condition}
   */
  ofClause({ any, occur }, wanted = true) {
    const holds = wanted !== (occur === "not");
    return combined(any, (choice) => this.#ofChoice(choice, holds), !holds);
  }

  /** Returns the condition, if any, that the sections set by themselves. */
  ofSections() {
    const wanted = this.wantedLabels.length > 0;
    if (!wanted && (this.#request.clauses.length || !this.isScoped)) return [];
    const firsts = wanted ? this.openings : this.#excludedOpenings;
    const sure = this.#marked(this.#opening(wanted ? this.wantedLabels : this.excludedLabels));
    const check = { operands: [], distances: [], firsts, lasts: firsts, titled: NONE };
    return [this.#leaf(check, this.#marked(firsts), sure, wanted, this.#areLabelsUnread)];
  }

  /**
   * @param {Choice} choice
   * @param {boolean} wanted
   * @returns {Condition}
   */
  #ofChoice(choice, wanted) {
    const { group, terms, title } = choice;
    if (group?.length) return combined(group, (clause) => this.ofClause(clause, wanted), wanted);
    if (terms.length !== 1 || (this.isScoped && !title)) return this.#ofText(choice, wanted);
    const [{ having, marks, partial }] = this.#lookUp(choice, wanted);
    const levels = this.#marked(NONE).fill(wanted || partial ? 0 : Level.HAS_WORDS);
    for (let at = 0; at < having.length; at++) {
      if (!title || marks[at] & COUNT) levels[having[at]] = wanted ? Level.HAS_WORDS : 0;
    }
    return { levels, parts: [] };
  }

  /**
   * Returns the condition for a phrase, a chain, or a word that must be in a section.
   * @param {Choice} choice
   * @param {boolean} wanted
   */
  #ofText(choice, wanted) {
    const { operands: chain, distances } = choice.near ?? { operands: [[choice]], distances: [] };
    const all = (1 << chain.length) - 1;
    const [having, sure] = [this.#marked(NONE), this.#marked(NONE)];
    const operands = chain.map((choices, at) => this.#operand(choices, wanted, having, 1 << at));
    for (let at = 0; at < having.length; at++) having[at] = Number(having[at] === all);
    /** @type {TextCheck} */
    const check = { operands, distances, firsts: NONE, lasts: NONE, titled: NONE };
    const unread = operands.flatMap(({ phrases }) => phrases.map(pairTerms));
    let isUnread = operands.some(({ words }) => words.some(({ partial }) => partial));
    if (!choice.title) {
      unread.push(...reachTerms(distances).map((term) => [term]));
      isUnread ||= this.#areLabelsUnread;
      const present = this.#present(operands, [Field.TEXT], sure);
      if (this.wantedLabels.length) this.#clearBeforeOpenings(present);
      Object.assign(check, windows(this.#termReader, present, distances));
      release(present);
      if (this.wantedLabels.length || this.#areLabelsUnread) sure.fill(0);
      for (const passage of this.#excludedOpenings) sure[this.#catalogue.documentOf[passage]] = 0;
    }
    if (choice.title || !this.isScoped) {
      check.described = !(choice.title || choice.near);
      const fields = check.described ? [Field.TITLE, Field.ABOUT] : [Field.TITLE];
      const present = this.#present(operands, fields, sure);
      check.titled = where(present.length, (passage) => present[passage] === all);
      release(present);
    }
    if (distances.length) sure.fill(0);
    for (const terms of unread) if (this.#termReader.unread(terms)) isUnread = true;
    return this.#leaf(check, having, sure, wanted, isUnread);
  }

  /**
   * @param {TextCheck} check
   * @param {Flags} levels The documents with its words. It becomes the condition's.
   * @param {Flags} sure Those that are known to hold it.
   * @param {boolean} wanted
   * @param {boolean} isUnread Any document may hold it.
   * @returns {Condition}
   */
  #leaf(check, levels, sure, wanted, isUnread) {
    if (isUnread && !wanted) return { levels: levels.fill(0), parts: [] };
    if (!wanted) levels.fill(Level.HOLDS);
    for (const passages of [check.firsts, check.titled]) {
      for (const passage of passages) levels[this.#catalogue.documentOf[passage]] = Level.IN_DOUBT;
    }
    const known = wanted ? Level.HOLDS : Level.FAILS;
    for (let at = 0; at < sure.length; at++) if (sure[at]) levels[at] = known;
    release(sure);
    return { levels, parts: [], check, negated: !wanted };
  }

  /**
   * Returns an operand, and sets a bit for the documents that have the words of one of its choices.
   * @param {Choice[]} choices
   * @param {boolean} wanted
   * @param {Uint8Array} bits
   * @param {number} bit
   */
  #operand(choices, wanted, bits, bit) {
    /** @type {Operand} */
    const operand = { words: [], phrases: [] };
    for (const choice of choices) {
      const found = this.#lookUp(choice, wanted);
      if (choice.terms.length > 1) operand.phrases.push(choice.terms.map(hashOf));
      else operand.words.push(...found);
      const [counts, own] = [this.#marked(NONE), found.filter(({ common }) => !common)];
      for (const { having } of own) for (let at = 0; at < having.length; at++) counts[having[at]]++;
      for (let at = 0; at < counts.length; at++) if (counts[at] === own.length) bits[at] |= bit;
      release(counts);
    }
    const sought = [...operand.phrases, ...operand.words.map(({ terms }) => terms)];
    for (const term of sought.flat()) this.terms.add(term);
    return operand;
  }

  /**
   * Returns, for each passage, a bit for each operand that may start there.
   * @param {Operand[]} operands
   * @param {number[]} fields A word is looked for in the first.
   * @param {Flags} sure Gains the documents where one surely does.
   */
  #present(operands, fields, sure) {
    const { documentOf } = this.#catalogue;
    const present = new Uint8Array(documentOf.length);
    for (const [place, { words, phrases }] of operands.entries()) {
      /** @type {{ passages: Int32Array, sure?: Flags }[]} */
      const lists = words
        .flatMap(({ terms }) => terms)
        .flatMap((term) => this.#termReader.lists.postings(term, fields[0]) ?? []);
      if (phrases.length) lists.push(candidates(this.#termReader, phrases, fields));
      for (const { passages, sure: own } of lists) {
        for (let at = 0; at < passages.length; at++) {
          present[passages[at]] |= 1 << place;
          if (!own || own[at]) sure[documentOf[passages[at]]] = 1;
        }
      }
    }
    return present;
  }

  /** @param {Uint8Array} present */
  #clearBeforeOpenings(present) {
    const { documentOf } = this.#catalogue;
    for (let passage = 0; passage < present.length; passage++) {
      if (!present[passage]) continue;
      const opening = this.openings[lowerBound(this.openings, passage + 1) - 1];
      if (documentOf[opening ?? 0] !== documentOf[passage]) present[passage] = 0;
    }
  }

  /** @param {number[]} terms */
  #opening(terms) {
    const passages = terms.flatMap((term) => [...listed(this.#termReader, term)]);
    return Int32Array.from(new Set(passages)).sort();
  }

  /** @param {Int32Array} passages */
  #marked(passages) {
    const marked = new Uint8Array(this.#catalogue.size);
    for (const passage of passages) marked[this.#catalogue.documentOf[passage]] = 1;
    return marked;
  }
}

/** @param {string} digits */
function hashOf(digits) {
  return parseInt(digits, 16);
}
