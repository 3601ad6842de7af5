/**
 * @file Applies a query's clauses: which documents match, and which must be read to be sure.
 *
 * `hushfind/selection.py` is the same in Python, and says what a partly read word means here.
 */

import { asksAnything } from "../wire.js";
import { including } from "./hearsay.js";
import { startingOdds } from "./phrases.js";
import { Field } from "./postings.js";

/** @import { Choice, Clause, SearchRequest } from "../wire.js" */
/** @import { Lexicon } from "./lexicon.js" */
/** @import { Flags } from "./numbers.js" */
/** @import { Phrase } from "./phrases.js" */
/** @import { Sought } from "./ranking.js" */

/**
 * @typedef {object} Check A clause that postings cannot settle, because it has phrases.
 * @property {Phrase[]} phrases
 * @property {boolean} required False if a document must not hold them.
 * @property {Flags} applies
 * @property {Float64Array} odds For each passage, that one of them starts there.
 * @property {(document: number) => number[]} passagesIn What there is to read, likeliest first.
 * @property {Map<number, boolean>} verdicts Whether each passage that was read holds them.
 */

const SHORT_QUERY_CLAUSES = 6;

/** The outcome of the clauses, before filters and before any text is read. */
export class Selection {
  /** @type {Sought[]} */
  words = [];
  /** @type {Check[]} */
  checks = [];
  /** @type {{ having: Flags, own: number[] }[]} Who has each optional clause, and its words. */
  #optional = [];
  /** @type {Flags[]} Who has an optional clause, or words related to it. */
  #close = [];
  #required = 0;
  #lexicon;

  /**
   * @param {Lexicon} lexicon
   * @param {SearchRequest} request
   */
  constructor(lexicon, request) {
    this.#lexicon = lexicon;
    /** @type {Flags} */
    this.matching = lexicon.catalogue.live.slice();
    if (!asksAnything(request)) this.matching.fill(0);
    for (const clause of request.clauses) this.#apply(clause);
    const optional = this.#optional;
    if (optional.length && !this.#required) {
      this.#keep((document) => this.#close.some((having) => having[document]));
    }
    const isShort = optional.length + this.#required <= SHORT_QUERY_CLAUSES;
    this.#optional = optional.filter(
      ({ own }) => isShort && !own.some((word) => this.words[word].entry.partial),
    );
  }

  /** Marks the documents that have every word of a short query that any document has. */
  firstClass() {
    return this.#optional
      .filter(({ having }) => having.includes(1))
      .reduce((all, { having }) => all.map((flag, each) => flag & having[each]), this.matching);
  }

  /**
   * Returns which words of a short query a document lacks.
   * @param {number} document
   */
  missing(document) {
    const lacking = this.#optional.flatMap(({ having, own }) => (having[document] ? [] : own));
    return [...new Set(lacking)].sort((a, b) => a - b);
  }

  /**
   * Returns which words a document lacks, but is related to.
   * @param {number} document
   */
  related(document) {
    return this.words.flatMap(({ entry }, index) =>
      entry.heard.get(Field.RELATED)?.[document] && !entry.frequency[document] ? index : [],
    );
  }

  /** @param {Clause} clause */
  #apply({ any, occur }) {
    const wanted = occur !== "not";
    const having = new Uint8Array(this.matching.length);
    const phrases = [];
    const own = [];
    let partial = false;
    for (const choice of any) {
      const terms = choice.terms.map((term) => parseInt(term, 16));
      if (terms.length > 1) {
        phrases.push(terms);
        if (this.#lexicon.unread(terms)) partial = true;
        for (const term of wanted ? terms : []) {
          const entry = this.#lexicon.entry(term, true);
          this.#seek({ term, entry, shortenedBy: 0, alone: false, repeats: 1 });
        }
        continue;
      }
      const word = { ...this.#lookUp(terms[0], choice), alone: true, repeats: 1 };
      const { frequency } = word.entry;
      for (let each = 0; each < frequency.length; each++) if (frequency[each]) having[each] = 1;
      partial ||= word.entry.partial;
      if (wanted) own.push(this.#seek(word));
    }
    const deferred = phrases.length ? this.#defer(phrases, wanted, having) : having;
    if (!wanted) {
      this.#keep((document) => !having[document] && !partial);
    } else if (occur === "must" || phrases.length) {
      this.#keep((document) => having[document] | deferred[document]);
      this.#required += 1;
    } else {
      const heard = own.map((word) => this.words[word].entry.heard);
      const named = including(having, heard, Field.ANCHOR);
      this.#optional.push({ having: named, own });
      this.#close.push(including(named, heard, Field.RELATED));
    }
  }

  /** @param {(document: number) => unknown} passes */
  #keep(passes) {
    const { matching } = this;
    for (let each = 0; each < matching.length; each++) if (!passes(each)) matching[each] = 0;
  }

  /**
   * @param {number} term
   * @param {Choice} choice
   */
  #lookUp(term, { exact, shorter, instead, forms: joined }) {
    const entry = this.#lexicon.entry(
      term,
      exact,
      joined?.map((form) => parseInt(form, 16)),
    );
    const forms = entry.documents || entry.heard.size ? [] : [instead, ...shorter];
    for (const [letters, form] of forms.entries()) {
      if (!form) continue;
      const other = this.#lexicon.entry(parseInt(form, 16), exact);
      const own = letters ? term : parseInt(form, 16);
      if (other.seen) return { term: own, entry: other, shortenedBy: letters, corrected: !letters };
      if (other.partial) return { term, entry: { ...entry, partial: true }, shortenedBy: 0 };
    }
    return { term, entry, shortenedBy: 0 };
  }

  /**
   * Adds a word to those that score, once, and returns its place among them.
   * @param {Sought} word
   */
  #seek(word) {
    const index = this.words.findIndex(
      ({ term, entry }) => term === word.term && entry.terms.join() === word.entry.terms.join(),
    );
    if (index < 0) return this.words.push(word) - 1;
    this.words[index].repeats += 1;
    this.words[index].alone ||= word.alone;
    return index;
  }

  /**
   * Records a check for the phrases, and marks the documents that it applies to.
   * @param {Phrase[]} phrases
   * @param {boolean} required
   * @param {Flags} having Those that satisfy the clause by a single word.
   */
  #defer(phrases, required, having) {
    const { catalogue } = this.#lexicon;
    const odds = startingOdds(this.#lexicon, phrases);
    const applies = new Uint8Array(having.length);
    for (let passage = 0; passage < odds.length; passage++) {
      const document = catalogue.documentOf[passage];
      if (odds[passage] && !having[document]) applies[document] = 1;
    }
    /** @param {number} document */
    const passagesIn = (document) =>
      catalogue
        .passagesOf(document)
        .filter((passage) => odds[passage])
        .sort((a, b) => odds[b] - odds[a]);
    this.checks.push({ phrases, required, applies, odds, passagesIn, verdicts: new Map() });
    return applies;
  }
}
