/** @file Applies a query's clauses: which documents match, and which must be read to be sure. */

import { Field } from "../index/postings.js";
import { include, keep, locate, lowerBound, release } from "../runtime/numbers.js";
import { asksAnything } from "../wire/search.js";
import { LEAST_TITLES } from "./common_words.js";
import { Conditions, Level, combined, flattened, isCompound } from "./connectors.js";
import { candidates, pairTerms } from "./phrases.js";

/** @import { Flags } from "../runtime/numbers.js" */
/** @import { Choice, Clause, SearchRequest } from "../wire/search.js" */
/** @import { Condition } from "./connectors.js" */
/** @import { Phrase } from "./phrases.js" */
/** @import { Lookup, QueryTerm, TermReader, TermStats } from "./term_reader.js" */

/**
 * @typedef {object} Check A clause with phrases, and the passages that settle it.
 * @property {Phrase[]} phrases
 * @property {boolean} required False if a document must not hold them.
 * @property {Flags} certain The documents that are known to hold a phrase without reading.
 * @property {(passage: number) => boolean} isSure The same for one of its passages.
 * @property {Flags} applies
 * @property {(document: number) => number[]} passagesIn What there is to read, likeliest first.
 * @property {Map<number, boolean>} verdicts Whether the text of each passage read holds one.
 */

const SHORT_QUERY_CLAUSES = 6;
// The documents seen to have a partly read word come first, if they are this share of all that do.
const LEADING_SHARE = 0.4;

/** The outcome of the clauses, before filters and before any text is read. */
export class Matcher {
  /** @type {QueryTerm[]} */
  words = [];
  /** @type {Check[]} */
  checks = [];
  /** @type {Phrase[]} Those that are wanted. */
  phrases = [];
  /** @type {?Condition} What the compound clauses set together. */
  tree = null;
  /** @type {?Conditions} What built it. */
  conditions = null;
  /** @type {{ having: Flags, own: number[] }[]} Each optional clause's documents and words. */
  #optional = [];
  /** @type {Flags[]} Those documents, for each clause that counts towards the first class. */
  #leading = [];
  /** @type {?Flags} The documents with an optional clause or a related word. */
  #close = null;
  /** @type {?Flags} The documents that the phrases allow, which differ between the modes. */
  #byPhrases = null;
  #required = 0;
  #isShort;
  #inFull;
  #termReader;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   */
  constructor(termReader, request) {
    this.#termReader = termReader;
    /**
     * Ranking treats the best few apart, so it must start from the same documents in both modes.
     * @type {Flags}
     */
    this.eligible = termReader.catalogue.live.slice();
    if (!asksAnything(request)) this.eligible.fill(0);
    const wanted = flattened(request).filter(({ occur }) => occur !== "not");
    this.#isShort = wanted.length <= SHORT_QUERY_CLAUSES;
    this.#inFull = !termReader.isLarge || this.#needsText(wanted);
    this.#applyAll(request);
    if (this.#close && !this.#required) keep(this.eligible, this.#close, 1);
    if (this.#close) release(this.#close);
    /** @type {Flags} */
    this.matching = this.#byPhrases ?? this.eligible;
    if (this.#byPhrases) keep(this.matching, this.eligible, 1);
  }

  /** Whether any document may have to be read to be sure of it. */
  get readsText() {
    return this.checks.length > 0 || this.tree !== null;
  }

  /** Marks the documents that have every word of a short query that any document has. */
  firstClass() {
    const all = this.eligible.slice();
    for (const having of this.#leading) if (having.includes(1)) keep(all, having, 1);
    return all;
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
    return this.words.flatMap(({ stats: { expansions, having } }, index) =>
      expansions.get(Field.RELATED)?.[document] && locate(having, document) < 0 ? index : [],
    );
  }

  /**
   * Says whether all that is asked for is common words that hardly any title has.
   * @param {Clause[]} wanted
   */
  #needsText(wanted) {
    const sought = wanted.flatMap((clause) => clause.any.map((own) => lookups(clause, own, false)));
    if (!sought.length || sought.some(({ length }) => length > 1)) return false;
    const found = sought.map(([word]) => this.#termReader.stats(word));
    return found.every(({ common, partial, seen }) => common && !partial && seen < LEAST_TITLES);
  }

  /** @param {SearchRequest} request */
  #applyAll(request) {
    /** @type {Condition[]} */
    const parts = [];
    const conditions = () =>
      (this.conditions ??= new Conditions(this.#termReader, request, this.#lookUpLeaf.bind(this)));
    for (const clause of request.clauses) {
      if (isCompound(request, clause)) {
        this.#required += Number(clause.occur !== "not");
        parts.push(conditions().ofClause(clause));
      } else {
        this.#apply(clause);
      }
    }
    if (request.sections?.length) parts.push(...conditions().ofSections());
    if (!parts.length) return;
    const { levels } = (this.tree = combined(parts, (part) => part, true));
    const allowed = (this.#byPhrases ??= new Uint8Array(levels.length).fill(1));
    for (let at = 0; at < levels.length; at++) {
      if (levels[at] === Level.LACKS_WORDS) this.eligible[at] = 0;
      if (levels[at] === Level.FAILS) allowed[at] = 0;
    }
  }

  /**
   * Returns the statistics of a word or a wanted phrase within a compound clause.
   * @param {Choice} choice
   * @param {boolean} wanted
   */
  #lookUpLeaf(choice, wanted) {
    const sought = lookups({ any: [choice], occur: "must" }, choice, this.#inFull);
    const alone = sought.length === 1;
    if (!alone && !wanted) return [];
    if (!alone) this.phrases.push(sought.map(({ term }) => term));
    return sought.map((each) => {
      const word = alone
        ? { ...this.#lookUp(each, choice), quoted: choice.exact }
        : { term: each.term, stats: this.#termReader.stats(each), shortenedBy: 0 };
      if (wanted) this.#addTerm({ ...word, alone, repeats: 1 });
      return word.stats;
    });
  }

  /** @param {Clause} clause */
  #apply(clause) {
    const { any, occur } = clause;
    const wanted = occur !== "not";
    const phrases = [];
    const own = [];
    /** @type {TermStats[]} */
    const entries = [];
    let partial = false;
    for (const choice of any) {
      const sought = lookups(clause, choice, this.#inFull);
      const terms = sought.map(({ term }) => term);
      if (terms.length > 1) {
        phrases.push(terms);
        if (this.#termReader.unread(pairTerms(terms))) partial = true;
        for (const each of wanted ? sought : []) {
          const stats = this.#termReader.stats(each);
          this.#addTerm({ term: each.term, stats, shortenedBy: 0, alone: false, repeats: 1 });
        }
        continue;
      }
      const word = {
        ...this.#lookUp(sought[0], choice),
        alone: true,
        repeats: 1,
        quoted: choice.exact,
      };
      entries.push(word.stats);
      partial ||= word.stats.partial;
      if (wanted) own.push(this.#addTerm(word));
    }
    const { eligible } = this;
    if (wanted && occur !== "must" && !phrases.length) return this.#prefer(own);
    const having = mark(new Uint8Array(eligible.length), entries, []);
    if (phrases.length) {
      const { applies, certain } = this.#defer(phrases, wanted, having);
      this.#byPhrases ??= new Uint8Array(eligible.length).fill(1);
      if (wanted) {
        this.phrases.push(...phrases);
        include(having, applies);
        keep(this.#byPhrases, having, 1);
        for (const phrase of phrases) this.#markHavingWords(having, phrase);
      } else {
        keep(this.#byPhrases, certain, 0);
      }
    }
    if (wanted) {
      keep(eligible, having, 1);
      this.#required += 1;
    } else if (partial) {
      eligible.fill(0);
    } else {
      keep(eligible, having, 0);
    }
    release(having);
  }

  /**
   * Marks the documents that have all of a phrase's words, common ones aside.
   * @param {Flags} flags
   * @param {Phrase} phrase
   */
  #markHavingWords(flags, phrase) {
    const terms = new Set(phrase.filter((term) => !this.#termReader.isCommon(term)));
    if (!terms.size) flags.fill(1);
    const counts = new Uint8Array(flags.length);
    for (const term of terms) {
      const { having } = this.#termReader.stats({ term, exact: true, forms: [], inFull: this.#inFull });
      for (let at = 0; at < having.length; at++) {
        if (++counts[having[at]] === terms.size) flags[having[at]] = 1;
      }
    }
    release(counts);
  }

  /**
   * Takes in an optional clause.
   * @param {number[]} own Its words.
   */
  #prefer(own) {
    const entries = own.map((word) => this.words[word].stats);
    const { length } = this.eligible;
    mark((this.#close ??= new Uint8Array(length)), entries, [Field.ANCHOR, Field.RELATED]);
    if (!this.#isShort || entries.some(({ common }) => common)) return;
    if (entries.some(({ seen, documents }) => seen < LEADING_SHARE * documents)) return;
    const having = mark(new Uint8Array(length), entries, [Field.ANCHOR]);
    this.#leading.push(having);
    if (!entries.some(({ partial }) => partial)) this.#optional.push({ having, own });
  }

  /**
   * @param {Lookup} word
   * @param {Choice} choice
   */
  #lookUp(word, { shorter, instead }) {
    const { term } = word;
    const stats = this.#termReader.stats(word);
    const forms = stats.documents || stats.expansions.size ? [] : [instead, ...shorter];
    for (const [letters, form] of forms.entries()) {
      if (!form) continue;
      const other = this.#termReader.stats({ ...word, term: parseInt(form, 16), forms: [] });
      const own = letters ? term : parseInt(form, 16);
      if (other.seen || other.common) {
        return { term: own, stats: other, shortenedBy: letters, corrected: !letters };
      }
      if (other.partial) return { term, stats: { ...stats, partial: true }, shortenedBy: 0 };
    }
    return { term, stats, shortenedBy: 0 };
  }

  /**
   * Adds a word to those that score, once, and returns its place among them.
   * @param {QueryTerm} word
   */
  #addTerm(word) {
    const { common, terms } = word.stats;
    const index = this.words.findIndex(
      ({ term, stats }) =>
        term === word.term &&
        stats.common === common &&
        (common || stats.terms.join() === terms.join()),
    );
    if (index < 0) return this.words.push(word) - 1;
    this.words[index].repeats += 1;
    this.words[index].alone ||= word.alone;
    this.words[index].quoted ||= word.quoted;
    return index;
  }

  /**
   * Records a check for the phrases, and returns it.
   * @param {Phrase[]} phrases
   * @param {boolean} required
   * @param {Flags} having Those that satisfy the clause by a single word.
   */
  #defer(phrases, required, having) {
    const { catalogue } = this.#termReader;
    const { passages, odds, sure } = candidates(this.#termReader, phrases);
    const [applies, certain] = [new Uint8Array(having.length), new Uint8Array(having.length)];
    for (let at = 0; at < passages.length; at++) {
      const document = catalogue.documentOf[passages[at]];
      if (!having[document]) applies[document] = 1;
      if (sure[at]) certain[document] = 1;
    }
    /** @param {number} document */
    const passagesIn = (document) => {
      const [first, end] = catalogue.bounds(document).map((each) => lowerBound(passages, each));
      return Array.from({ length: end - first }, (_, step) => first + step)
        .sort((a, b) => odds[b] - odds[a])
        .map((at) => passages[at]);
    };
    /** @param {number} passage */
    const isSure = (passage) => sure[lowerBound(passages, passage)] > 0;
    /** @type {Check} */
    const check = { phrases, required, certain, isSure, applies, passagesIn, verdicts: new Map() };
    this.checks.push(check);
    return check;
  }
}

/**
 * Returns the words of a choice. Unless `inFull`, those that may be are taken as common.
 * @param {Clause} clause
 * @param {Choice} choice
 * @param {boolean} inFull
 * @returns {Lookup[]}
 */
export function lookups({ any, occur }, choice, inFull) {
  const [terms, forms] = [choice.terms, choice.forms ?? []].map((all) =>
    all.map((term) => parseInt(term, 16)),
  );
  if (terms.length > 1) return terms.map((term) => ({ term, exact: true, forms: [], inFull }));
  const { exact } = choice;
  const isOptional = occur === "should" && any.every((each) => each.terms.length === 1);
  const isWhole = inFull || exact || !isOptional;
  return [{ term: terms[0], exact, forms, inFull: isWhole }];
}

/**
 * Marks the documents that have any of the words, or are given one in any of the fields.
 * @param {Flags} flags
 * @param {TermStats[]} entries
 * @param {number[]} fields
 */
function mark(flags, entries, fields) {
  for (const { having, expansions } of entries) {
    for (let at = 0; at < having.length; at++) flags[having[at]] = 1;
    for (const counts of fields.flatMap((f) => expansions.get(f) ?? [])) include(flags, counts);
  }
  return flags;
}
