/**
 * @file One search, from a hashed request to a page of results.
 *
 * It ranks at once but reads no text by itself: it says which cards it wants, and whoever runs it
 * supplies them. A document whose phrases have not been checked is never a hit.
 * `hushfind/search.py` is the same in Python.
 */

import { Filters } from "./filters.js";
import { Presenter } from "./hits.js";
import { holds } from "./matches.js";
import { where } from "./numbers.js";
import { bestPassage, rank } from "./ranking.js";
import { Selection } from "./selection.js";

/** @import { SearchRequest } from "../wire.js" */
/** @import { Card } from "./cards.js" */
/** @import { Lexicon } from "./lexicon.js" */

/** @typedef {(passages: number[]) => Promise<Map<number, Card>>} ReadCards */

const MAX_READS = 5000; // For one page of results.
export const COUNTING_READS = 300; // After the page is full, to make the counts exact.

/** Keeps what it has read, so that later pages and further rounds build on it. */
export class Search {
  /** @type {Map<number, Card>} By passage. */
  cards = new Map();
  /** @type {Map<number, number>} By document, the passage to show. */
  #shown = new Map();
  #lexicon;
  #catalogue;
  #origin;
  #selection;
  #filters;
  #unchecked;
  #ranking;

  /**
   * @param {Lexicon} lexicon
   * @param {SearchRequest} request
   * @param {string} snapshot Its identity.
   */
  constructor(lexicon, request, snapshot) {
    const { catalogue } = lexicon;
    this.#lexicon = lexicon;
    this.#origin = { snapshot, request };
    this.#catalogue = catalogue;
    this.#selection = new Selection(lexicon, request);
    this.#filters = new Filters(lexicon, request);
    const { matching, checks, words } = this.#selection;
    this.#unchecked = matching.map((flag, document) =>
      flag && checks.some(({ applies }) => applies[document]) ? 1 : 0,
    );
    const documents = where(catalogue.size, (each) => matching[each] && this.#filters.keeps(each));
    this.#ranking = rank(catalogue, words, documents, this.#selection.firstClass());
    this.presenter = new Presenter(catalogue, this.#selection);
  }

  /**
   * Reads all that a page of results needs, where any card can be read at once.
   * @param {ReadCards} read
   * @param {number} offset
   * @param {number} limit
   */
  async readAll(read, offset, limit) {
    await this.#readWhile(read, MAX_READS, () => this.wanted(offset, limit));
    await this.#readWhile(read, COUNTING_READS, (room) => this.wantedForCounts(room));
  }

  /**
   * Returns the passages to read next for a page of results: at most one a document.
   * @param {number} offset
   * @param {number} limit
   */
  wanted(offset, limit) {
    return this.#matches()
      .slice(0, offset + limit)
      .filter((document, place) => place >= offset || this.#unchecked[document])
      .map((document) => this.#nextPassage(document))
      .filter((passage) => !this.cards.has(passage));
  }

  /**
   * Returns passages that would settle further documents: results first, then facets.
   * @param {number} most
   */
  wantedForCounts(most) {
    if (!this.#selection.checks.length) return [];
    const unchecked = this.#unchecked;
    const inside = this.#ranking.order.filter((document) => unchecked[document]);
    const outside = where(unchecked.length, (d) => unchecked[d] && this.#filters.onlyCounts(d));
    return [...inside, ...outside].slice(0, most).map((document) => this.#nextPassage(document));
  }

  /**
   * Returns the passages with the best odds of adding a match, wherever they rank.
   * @param {number} most
   */
  likeliest(most) {
    const check = this.#selection.checks.find(({ required }) => required);
    if (!check) return [];
    // A document's passages are checked in order, so only its first unread one can settle it.
    return where(this.#catalogue.size, (each) => this.#unchecked[each] && this.#filters.keeps(each))
      .flatMap((each) => check.passagesIn(each).find((passage) => !this.cards.has(passage)) ?? [])
      .sort((a, b) => check.odds[b] - check.odds[a])
      .slice(0, most);
  }

  /**
   * Takes in cards, and settles the documents that they can.
   * @param {Map<number, Card>} cards By passage.
   */
  supply(cards) {
    for (const [passage, card] of cards) this.cards.set(passage, card);
    for (const passage of cards.keys()) {
      const document = this.#catalogue.documentOf[passage];
      if (this.#unchecked[document] && !this.#check(document)) this.#unchecked[document] = 0;
    }
  }

  /**
   * Returns as much of a page as the cards so far allow.
   * @param {number} offset
   * @param {number} limit
   */
  result(offset, limit) {
    const matches = this.#matches();
    const settled = matches.filter((document) => !this.#unchecked[document]);
    const hits = [];
    for (const document of settled.slice(offset, offset + limit)) {
      const passage = this.#nextPassage(document);
      const card = this.cards.get(passage);
      if (!card) break;
      const place = { ...this.#origin, document };
      const score = this.#ranking.scores[document];
      hits.push({ ...this.presenter.hit(passage, card), score, place });
    }
    const words = this.#selection.words.map(({ term, entry, shortenedBy }) => ({
      term: term.toString(16).padStart(12, "0"),
      documents: entry.documents,
      shortened_by: shortenedBy,
      partial: entry.partial,
      text: "",
    }));
    const facets = this.#filters.counts(this.#selection.matching, this.#unchecked);
    const total = matches.length;
    const { partial } = this.#lexicon;
    return { hits, total, unchecked: total - settled.length, words, facets, partial };
  }

  /** Returns the documents that match or still may, best first. */
  #matches() {
    return this.#ranking.order.filter((document) => this.#selection.matching[document]);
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
    return (
      (this.#unchecked[document] && this.#check(document)) ||
      this.#shown.get(document) ||
      bestPassage(this.#catalogue, this.#selection.words, document)
    );
  }

  /**
   * Goes through a document's phrases. Returns the first passage whose card is lacking, if one is.
   * @param {number} document
   */
  #check(document) {
    for (const { phrases, required, applies, passagesIn, verdicts } of this.#selection.checks) {
      if (!applies[document]) continue;
      let found = false;
      for (const passage of passagesIn(document)) {
        const card = this.cards.get(passage);
        if (!card) return passage;
        found = verdicts.get(passage) ?? holds(card, phrases);
        verdicts.set(passage, found);
        if (!found) continue;
        if (!this.#shown.has(document)) this.#shown.set(document, passage);
        break;
      }
      if (found !== required) {
        this.#selection.matching[document] = 0;
        break;
      }
    }
    return null;
  }
}
