/**
 * @file One search, from a hashed request to a page of results.
 *
 * It ranks at once but reads no text by itself: it says which cards it wants, and whoever runs it
 * supplies them. A page stops at the first document whose phrases have not been checked, so more
 * cards only ever add to its end.
 */

import { firstFew, release, where } from "../runtime/numbers.js";
import { Filters } from "../search/filters.js";
import { findHeadings } from "../search/headings.js";
import { Matcher } from "../search/matcher.js";
import { rank } from "../search/ranking.js";
import { Answers } from "./answers.js";
import { asDefined } from "./definitions.js";
import { explain } from "./explanation.js";
import { Presenter } from "./hits.js";
import { PassageChooser } from "./passage_choice.js";
import { Pinpoint } from "./pinpoint.js";
import { Verifier } from "./verification.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Flags } from "../runtime/numbers.js" */
/** @import { TermReader } from "../search/term_reader.js" */
/** @import { SearchRequest } from "../wire/search.js" */
/** @import { Spot } from "./settling.js" */

/** @typedef {(passages: number[]) => Promise<Map<number, Card>>} ReadCards */
/**
 * @typedef {object} State All that changes as cards are supplied. A trial copies every field.
 * @property {Flags} matching
 * @property {Flags} unchecked
 * @property {Map<number, Card>} cards By passage.
 * @property {Map<number, number>} supplied By document, how many cards.
 * @property {Map<number, Spot>} shown By document.
 */

const MAX_READS = 5000; // For one page of results.
export const COUNTING_READS = 300; // After the page is full, to make the counts exact.
const MAX_COPIES = 5; // For one hit.

/** Keeps what it has read, so that further rounds build on it. */
export class Search {
  /** @type {State} */
  #state;
  #termReader;
  #catalogue;
  #origin;
  #matcher;
  #filters;
  #verifier;
  #chooser;
  #ranking;
  #pinpoint;
  #answers;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   * @param {string} snapshot Its identity.
   */
  constructor(termReader, request, snapshot) {
    request = asDefined(termReader, request);
    const { catalogue } = termReader;
    this.#termReader = termReader;
    this.#origin = { snapshot, request };
    this.#catalogue = catalogue;
    this.#matcher = new Matcher(termReader, request);
    findHeadings(termReader, request, this.#matcher.words);
    this.#filters = new Filters(termReader, request);
    const { eligible, matching, words } = this.#matcher;
    this.#verifier = new Verifier(termReader, this.#matcher);
    const unchecked = this.#verifier.inDoubt();
    this.#state = { matching, unchecked, cards: new Map(), supplied: new Map(), shown: new Map() };
    const documents = where(catalogue.size, (each) => eligible[each] && this.#filters.keeps(each));
    const byDate = request.sort === "date" || (request.tab === "news" && !request.sort);
    const precedence = byDate
      ? catalogue.columns.published
      : words.length
        ? null
        : this.#filters.likeness;
    const firstClass = this.#matcher.firstClass();
    this.#ranking = rank(catalogue, words, documents, firstClass, precedence);
    release(firstClass);
    const isRanked = (/** @type {number} */ each) => eligible[each] && this.#filters.keeps(each);
    this.#pinpoint = new Pinpoint(termReader, request, isRanked);
    this.#pinpoint.lead(this.#ranking.order);
    this.#chooser = new PassageChooser(catalogue, this.#matcher, this.#pinpoint, this.#verifier);
    this.presenter = new Presenter(catalogue, this.#matcher);
    const mayAnswer = (/** @type {number} */ each) => this.#state.matching[each] && isRanked(each);
    this.#answers = new Answers(termReader, request, words, this.presenter.highlighter, mayAnswer);
  }

  /** Those that have been supplied, by passage. */
  get cards() {
    return this.#state.cards;
  }

  /** Whether some postings are unread, so that the order can still change. */
  get isPartial() {
    return this.#termReader.partial;
  }

  /**
   * Reads all that a page of results needs, where any card can be read at once.
   * @param {ReadCards} read
   * @param {number} offset
   * @param {number} limit
   */
  async readAll(read, offset, limit) {
    await this.#readWhile(read, MAX_READS, () => this.wanted(offset, limit));
    this.supply(await read(this.wantedForCopies(offset, limit)));
    await this.#readWhile(read, COUNTING_READS, (room) => this.wantedForCounts(room));
  }

  /**
   * Returns the passages to read next for a page of results, and for its answer.
   * @param {number} offset
   * @param {number} limit
   */
  wanted(offset, limit) {
    const passages = this.#leading(offset + limit)
      .filter((document, place) => place >= offset || this.#state.unchecked[document])
      .map((document) => this.#nextPassage(document));
    const all = this.#answers.withSources(passages, offset, limit);
    return [...new Set(all)].filter((passage) => !this.cards.has(passage));
  }

  /**
   * Returns the passages that would give the addresses of the results' near copies.
   * @param {number} offset
   * @param {number} limit
   */
  wantedForCopies(offset, limit) {
    if (!this.#catalogue.copies.size) return [];
    return this.#leading(offset + limit)
      .slice(offset)
      .flatMap((document) => this.#copies(document))
      .map((copy) => this.#catalogue.first[copy])
      .filter((passage) => !this.cards.has(passage));
  }

  /**
   * Returns for each result the passages that it lacks to be listed with its near copies.
   * @param {number} offset
   * @param {number} limit
   */
  wantedForRows(offset, limit) {
    /** @param {number} copy */
    const ofCopy = (copy) =>
      this.#state.unchecked[copy] ? this.#nextPassage(copy) : this.#catalogue.first[copy];
    return this.#leading(offset + limit)
      .slice(offset)
      .map((document) => [this.#nextPassage(document), ...this.#copies(document, true).map(ofCopy)])
      .map((passages) => passages.filter((each) => !this.cards.has(each)));
  }

  /**
   * Returns passages that would settle further documents: results first, then facets.
   * @param {number} most
   */
  wantedForCounts(most) {
    if (!this.#matcher.readsText) return [];
    const unchecked = this.#state.unchecked;
    const documents = firstFew(this.#ranking.order, most, (document) => unchecked[document]);
    for (let each = -1; documents.length < most && (each = unchecked.indexOf(1, each + 1)) >= 0;) {
      if (this.#filters.onlyCounts(each)) documents.push(each);
    }
    return documents.map((document) => this.#nextPassage(document));
  }

  /**
   * Returns the first passages that are wanted, with those that may be needed after them.
   *
   * One document in doubt holds up a page. So it gets one more passage for each that it has had,
   * and its others come last, for reads that are to spare.
   * @param {number[]} wanted
   * @param {number} most
   */
  lookingAhead(wanted, most) {
    const soon = [];
    const later = [];
    for (const passage of wanted.slice(0, most)) {
      const document = this.#catalogue.documentOf[passage];
      const lacking = this.#state.unchecked[document] ? this.#check(document) : [];
      const others = lacking.filter((each) => each !== passage).slice(0, most);
      soon.push(passage, ...others.slice(0, this.#state.supplied.get(document) ?? 0));
      later.push(...others);
    }
    return [...new Set([...soon, ...later])].slice(0, most);
  }

  /**
   * Forgets afterwards the cards that are supplied meanwhile, and all that they settled.
   * @template T
   * @param {() => Promise<T>} work
   */
  async trial(work) {
    const before = this.#state;
    const copies = Object.entries(before).map(([name, value]) => [
      name,
      value instanceof Map ? new Map(/** @type {Map<number, unknown>} */ (value)) : value.slice(),
    ]);
    this.#state = Object.fromEntries(copies);
    try {
      return await work();
    } finally {
      release(this.#state.matching, this.#state.unchecked);
      this.#state = before;
    }
  }

  /**
   * Takes in cards, and settles the documents that they can.
   * @param {Map<number, Card>} cards By passage.
   */
  supply(cards) {
    for (const [passage, card] of cards) this.cards.set(passage, card);
    for (const passage of cards.keys()) {
      const document = this.#catalogue.documentOf[passage];
      this.#state.supplied.set(document, (this.#state.supplied.get(document) ?? 0) + 1);
      if (this.#state.unchecked[document] && !this.#check(document).length) this.#state.unchecked[document] = 0;
    }
  }

  /**
   * Returns as much of a page as the cards so far allow.
   * @param {number} offset
   * @param {number} limit
   */
  result(offset, limit) {
    /** @param {number} document */
    const isSettled = (document) => !this.#state.unchecked[document];
    const hits = [];
    const shown = [];
    const leading = this.#leading(offset + limit);
    // Until a document is checked, the places of all that follow it are unknown.
    const doubtful = leading.findIndex((document) => !isSettled(document));
    for (const document of leading.slice(offset, doubtful < 0 ? undefined : doubtful)) {
      const passage = this.#nextPassage(document);
      const card = this.cards.get(passage);
      if (!card) break;
      const place = { ...this.#origin, document };
      const score = this.#ranking.scores[document];
      const parts = explain(this.#catalogue, this.#matcher.words, document, score);
      const copies = this.#copies(document).map((copy) => ({
        ...this.presenter.copy(copy, this.cards.get(this.#catalogue.first[copy])),
        place: { ...this.#origin, document: copy },
      }));
      const line = this.#pinpoint.line(passage, card);
      const hit = this.presenter.hit(passage, card, line, this.#state.shown.get(document)?.offset ?? undefined);
      hits.push({ ...hit, score, parts, copies, place });
      shown.push(passage);
    }
    const words = this.#matcher.words.map(({ term, stats, shortenedBy, corrected }) => ({
      term: term.toString(16).padStart(12, "0"),
      documents: stats.documents,
      shortened_by: shortenedBy,
      corrected: Boolean(corrected),
      common: stats.common,
      partial: stats.partial,
      text: "",
    }));
    const facets = this.#filters.counts(this.#state.matching, this.#state.unchecked);
    const total = this.#count(() => true);
    const unchecked = this.#matcher.readsText ? total - this.#count(isSettled) : 0;
    const checks = [this.#state.matching, this.#state.unchecked];
    const answers = this.#answers.ofPage(this.cards, shown, checks, offset, limit);
    const { partial } = this.#termReader;
    const pending = leading.slice(offset).length - hits.length;
    const dated = this.#ranking.order.some((each) => this.#catalogue.columns.published[each]);
    return { hits, pending, total, unchecked, words, facets, dated, ...answers, partial };
  }

  /**
   * Returns the best of the documents that match or still may, and only the first of near copies.
   * @param {number} most
   */
  #leading(most) {
    return firstFew(this.#ranking.order, most, this.#collapsing(() => true));
  }

  /**
   * Returns how many such documents there are.
   * @param {(document: number) => boolean} passes
   */
  #count(passes) {
    const isResult = this.#collapsing(passes);
    return this.#ranking.order.reduce((count, document) => count + Number(isResult(document)), 0);
  }

  /**
   * Returns a test to give the documents in order. It accepts only the first of any near copies.
   * @param {(document: number) => boolean} passes
   * @returns {(document: number) => boolean}
   */
  #collapsing(passes) {
    const catalogue = this.#catalogue;
    const { matching } = this.#state;
    const seen = new Set();
    return (document) => {
      if (!matching[document] || !passes(document)) return false;
      const original = catalogue.original(document);
      if (!catalogue.copies.has(original)) return true;
      return !seen.has(original) && Boolean(seen.add(original));
    };
  }

  /** @param {number} document */
  #copies(document, evenUnchecked = false) {
    const { matching, unchecked } = this.#state;
    return firstFew(
      this.#catalogue.copies.get(this.#catalogue.original(document)) ?? [],
      MAX_COPIES,
      (copy) =>
        copy !== document &&
        matching[copy] &&
        this.#filters.keeps(copy) &&
        (evenUnchecked || !unchecked[copy]),
    );
  }

  /**
   * @param {ReadCards} read
   * @param {number} reads It stops once it has read this many.
   * @param {(room: number) => number[]} choose
   */
  async #readWhile(read, reads, choose) {
    for (let room = reads, wanted; room > 0 && (wanted = choose(room)).length;) {
      this.supply(await read(wanted));
      room -= wanted.length;
    }
  }

  /**
   * Returns the passage that a document needs: one to check, or else the one to show.
   * @param {number} document
   */
  #nextPassage(document) {
    const { unchecked, shown, cards } = this.#state;
    const lacking = unchecked[document] ? this.#check(document).at(0) : undefined;
    const choice = lacking ?? shown.get(document) ?? this.#chooser.choose(document, cards);
    if (typeof choice === "number") return choice;
    shown.set(document, choice);
    return choice.passage;
  }

  /**
   * Rules a document out if its text does. Returns the cards that it lacks to be settled.
   * @param {number} document
   * @returns {number[]}
   */
  #check(document) {
    const verdict = this.#verifier.verdict(document, this.cards);
    if (!verdict) this.#state.matching[document] = 0;
    return Array.isArray(verdict) ? verdict : [];
  }
}
