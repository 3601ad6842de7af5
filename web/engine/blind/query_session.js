/**
 * @file One query on one snapshot: which pages each round should read, and what they add up to.
 *
 * Taking pages in costs the same whatever they hold. All work that depends on the words is left
 * for the next choice of pages, or for the result.
 */

import { inflateBundle } from "../index/cards.js";
import { COUNTING_READS, Search } from "../results/execution.js";
import { TermReader } from "../search/term_reader.js";
import { KnownLists } from "../snapshot/reader.js";
import { Table } from "../snapshot/tables.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { pagesWanted } from "./needs.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Snapshot } from "../snapshot/reader.js" */
/** @import { Pages } from "../snapshot/tables.js" */
/** @import { SearchRequest } from "../wire/search.js" */

export const PASSAGES_IN_A_ROUND = 5 * READS_PER_ROUND; // Cards share pages.
export const CARDS_IN_A_TICK = 12; // Of a downloaded segment. The others wait for the last round.

/** Serves one page of results. It keeps what it has read, so further rounds build on that. */
export class QuerySession {
  /** @type {Set<number>} The passages whose pages have been asked for. */
  #awaited = new Set();
  /** @type {?Promise<Search>} */
  #search = null;
  /** @type {Pages[]} For each table of cards. */
  #pages;
  #known;

  /**
   * @param {Snapshot} snapshot
   * @param {SearchRequest} request
   */
  constructor(snapshot, request) {
    this.snapshot = snapshot;
    this.request = request;
    this.#known = new KnownLists(snapshot);
    this.#pages = snapshot.cardTables.map(() => new Map());
  }

  /** Returns the pages to read of each table of postings. */
  async postingsWanted() {
    return pagesWanted(await this.termReader(), this.request);
  }

  /** @param {Pages[]} read What a round has read. */
  takePostings(read) {
    addPages(
      this.#known.records.map(({ pages }) => pages),
      read,
    );
    // Ranking again means checking every card again, inside one tick.
    if (read.some((pages) => pages.size)) this.#search = null;
  }

  /**
   * Returns the pages to read of each table of cards for a page of results.
   * @param {number} offset
   * @param {number} limit
   */
  async cardsWanted(offset, limit) {
    return this.pagesFor(await this.wanted(forPage(offset, limit), CARDS_IN_A_TICK));
  }

  /**
   * Returns the pages to read of each table of cards, for as many of the passages as fit.
   * @param {number[]} passages
   */
  pagesFor(passages) {
    /** @type {number[][]} */
    const chosen = this.#pages.map(() => []);
    for (const passage of passages) {
      const { source, start, end } = this.snapshot.locate(passage);
      if (!(source instanceof Table)) continue;
      const number = this.snapshot.cardTables.indexOf(source);
      const lacking = source.pagesOf(start, end).filter((page) => !this.#pages[number].has(page));
      const pages = new Set([...chosen[number], ...lacking]);
      if (pages.size > READS_PER_ROUND) continue;
      chosen[number] = [...pages];
      this.#awaited.add(passage);
    }
    return chosen;
  }

  /** @param {Pages[]} read What a round has read. */
  takeCards(read) {
    addPages(this.#pages, read);
  }

  /**
   * Returns as much of a page as the rounds so far allow. Asking changes no later round.
   *
   * It checks only so many of the cards that are at hand, and as many again for each of `more`.
   * @param {number} offset
   * @param {number} limit
   */
  async result(offset, limit, more = 0) {
    const search = await this.ranked();
    return search.trial(async () => {
      for (let done = 0; done <= more; done++) {
        if (this.#pages.length) await this.wanted(forPage(offset, limit), COUNTING_READS);
        else await search.readAll((passages) => this.#atHand(passages), offset, limit);
      }
      return search.result(offset, limit);
    });
  }

  /**
   * Returns a passage's card, or undefined if that needs a further round.
   * @param {number} passage
   */
  async card(passage) {
    const [card] = (await this.#atHand([passage])).values();
    return card;
  }

  /** Returns a term reader of all that has been read for the query. */
  async termReader() {
    await this.#known.open();
    return new TermReader(this.snapshot.catalogue, this.#known, this.snapshot.largeDocuments);
  }

  /** Returns the search of the postings that have been read. */
  ranked() {
    return (this.#search ??= this.termReader().then(
      (termReader) => new Search(termReader, this.request, this.snapshot.identity),
    ));
  }

  /**
   * Gives the search what was read and `room` more cards, and returns what it wants next.
   * @param {(search: Search) => number[]} lacking
   * @param {number} room
   */
  async wanted(lacking, room) {
    const search = await this.ranked();
    // After ranking again it lacks those of every round, which are too many for one tick.
    const read = [...this.#awaited].filter((each) => !search.cards.has(each));
    search.supply(await this.#atHand(read, Math.max(room, PASSAGES_IN_A_ROUND)));
    for (;;) {
      const wanted = search.lookingAhead([...new Set(lacking(search))], PASSAGES_IN_A_ROUND);
      const cards = await this.#atHand(wanted, room);
      if (!cards.size) return wanted;
      search.supply(cards);
      room -= cards.size;
    }
  }

  /**
   * Returns those of the cards that need no round.
   * @param {number[]} passages
   * @returns {Promise<Map<number, Card>>}
   */
  async #atHand(passages, most = Infinity) {
    const stored = passages
      .flatMap((passage) => {
        const { source, start, end, line } = this.snapshot.locate(passage);
        const data =
          source instanceof Table
            ? source.stretch(this.#pages[this.snapshot.cardTables.indexOf(source)], start, end)
            : source.subarray(start, end);
        return data ? { passage, data, line } : [];
      })
      .slice(0, most);
    /** @type {Map<number, ReturnType<typeof inflateBundle>>} By first passage. */
    const bundles = new Map();
    const cards = await Promise.all(
      stored.map(async ({ passage, data, line }) => {
        const bundle = bundles.get(passage - line) ?? inflateBundle(data);
        bundles.set(passage - line, bundle);
        return (await bundle)(line);
      }),
    );
    return new Map(stored.map(({ passage }, index) => [passage, cards[index]]));
  }
}

/**
 * @param {number} offset
 * @param {number} limit
 * @returns {(search: Search) => number[]}
 */
function forPage(offset, limit) {
  return (search) => [
    ...search.wanted(offset, limit),
    ...search.wantedForCopies(offset, limit),
    ...search.wantedForCounts(PASSAGES_IN_A_ROUND),
  ];
}

/**
 * @param {Pages[]} known
 * @param {Pages[]} read
 */
function addPages(known, read) {
  for (const [number, pages] of read.entries()) {
    for (const [page, content] of pages) known[number].set(page, content);
  }
}
