/**
 * @file A whole list of results, read in steps. A step's rounds follow from its size, never the words.
 *
 * Rounds go on after the list has ended, and stop at their number where it has not. Rows are made
 * only afterwards, since the time that takes would show between two rounds.
 */

import { DamagedError } from "../errors.js";
import { CARDS_IN_A_TICK, PASSAGES_IN_A_ROUND, QuerySession } from "./query_session.js";
import { HITS_PER_ROUND } from "./rounds.js";

/** @import { Search } from "../results/execution.js" */
/** @import { Loaded } from "../runtime/snapshot_loader.js" */
/** @import { OnProgress } from "../wire/results.js" */
/** @import { SearchRequest } from "../wire/search.js" */
/** @import { Trip } from "./rounds.js" */

const MIN_POSTINGS_ROUNDS = 2;
const HITS_PER_POSTINGS_ROUND = 100;

/** Keeps its snapshot and all that it has read, so no document is checked twice. */
export class Listing {
  /** Setting it ends the step after the round that is under way. */
  isStopped = false;
  /** @type {?DamagedError} */
  #damage = null;
  #taken = 0;
  #end = 0;
  /** How many results, from the first, lack no card. */
  #ready = 0;
  /** All postings that the order rests on have been read. */
  #isOrdered = false;
  #loaded;
  #session;

  /**
   * @param {Loaded} loaded
   * @param {SearchRequest} request
   */
  constructor(loaded, request) {
    this.#loaded = loaded;
    this.#session = new QuerySession(loaded.snapshot, request);
  }

  /**
   * Makes the rounds for so many more results.
   * @param {number} size
   * @param {Trip} trip
   * @param {OnProgress} [onProgress] It is told how many are made, and of how many.
   */
  async read(size, trip, onProgress) {
    const { postings, cards } = this.#loaded;
    const session = this.#session;
    const first = postings ? MIN_POSTINGS_ROUNDS + Math.ceil(size / HITS_PER_POSTINGS_ROUND) : 0;
    const all = first + (cards ? Math.ceil(size / HITS_PER_ROUND) : 0);
    /** @param {unknown} error Stopping for it would tell a server which page it had spoiled. */
    const note = (error) => {
      if (!(error instanceof DamagedError)) throw error;
      this.#damage = error;
      return [];
    };
    [this.#end, this.isStopped] = [this.#taken + size, false];
    for (let made = 0; made < all && !this.isStopped; made++) {
      onProgress?.(made, all);
      const next = made + 1 < first ? postings : cards;
      if (postings && made < first) {
        const wanted = this.#isOrdered ? [] : await session.postingsWanted().catch(note);
        const pages = await postings.read(wanted, trip, { next });
        if (this.#isOrdered) continue;
        session.takePostings(pages);
        this.#ready = 0;
      } else if (cards) {
        const wanted = await session.wanted(this.#lacking, CARDS_IN_A_TICK).catch(note);
        session.takeCards(await cards.read(session.pagesFor(wanted), trip, { next }));
      }
    }
  }

  /** Returns the rows that the step has made ready. There are none while it is `partial`. */
  async take() {
    if (this.#damage) throw this.#damage;
    await this.#session.wanted(this.#lacking, Infinity);
    const count = Math.max(0, Math.min(this.#ready, this.#end) - this.#taken);
    const result = (await this.#session.ranked()).result(this.#taken, count);
    if (result.partial) [result.hits, this.#isOrdered] = [[], false];
    this.#taken += result.hits.length;
    return result;
  }

  /**
   * Passes the results that are ready, and returns what the next ones lack.
   * @param {Search} search
   */
  #lacking = (search) => {
    this.#isOrdered = !search.isPartial;
    while (this.#isOrdered && this.#ready < this.#end) {
      const rows = search.wantedForRows(this.#ready, PASSAGES_IN_A_ROUND);
      const waiting = rows.findIndex((row) => row.length);
      this.#ready += waiting < 0 ? rows.length : waiting;
      if (waiting >= 0 || !rows.length) return rows.flat();
    }
    return [];
  };
}
