/**
 * @file Blind search, start to finish. What it sends depends on the snapshot, never on the words.
 *
 * It knows nothing of aborts: once called, it sends every round of the call.
 * `hushfind/blind/searcher.py` is the same in Python.
 */

import { needsAsking } from "./cost.js";
import { parse } from "../query.js";
import { MAX_LIMIT, MAX_OFFSET } from "../wire.js";
import { DamagedError, NotFoundError, SearchError } from "./errors.js";
import { Loader } from "./loader.js";
import { isWhole } from "./numbers.js";
import { READS_PER_ROUND } from "./pir.js";
import { Search } from "./results.js";

/** @import { Answer, OnProgress, Place, Reading, SearchRequest } from "../wire.js" */
/** @import { Edition } from "./loader.js" */
/** @import { Trip } from "./rounds.js" */
/** @import { Snapshot } from "./snapshot.js" */

const HITS_PER_ROUND = 10;
const SPARE_PASSAGES = 2 * READS_PER_ROUND;
const REPLACED = "The site has replaced its index. Reload the page to get the new one.";
const KEPT_EDITIONS = 3;
const RETIRED = "The index has changed since this result was found. Search again to read it.";

export class Engine {
  /** @type {Edition[]} Those last searched, newest first, so that their hits can be read. */
  #searched = [];
  /** @type {?Search} */
  #last = null;
  #closing = new AbortController();
  #loader;

  /** @param {string} api The address of the site's API, ending in a slash. */
  constructor(api) {
    this.#loader = new Loader({ api, signal: this.#closing.signal });
  }

  cost() {
    return this.#loader.cost();
  }

  /** @param {OnProgress} [onProgress] */
  async load(onProgress) {
    await this.#loader.load(onProgress);
  }

  refresh() {
    return this.#loader.refresh();
  }

  /**
   * @param {string} text
   * @param {number} offset
   * @param {number} limit
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Answer>}
   */
  async search(text, offset, limit, calledAt) {
    if (!isWhole(offset, 0, MAX_OFFSET) || !isWhole(limit, 1, MAX_LIMIT)) {
      throw new SearchError(`Give an offset of 0 to ${MAX_OFFSET}, a limit of 1 to ${MAX_LIMIT}.`);
    }
    const edition = await this.#loader.load();
    const { request, words, truncated } = await parse(text);
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    const result = await this.#page(edition, request, offset, limit, trip).catch(async (error) => {
      if (!(error instanceof NotFoundError)) throw error;
      // The snapshot was retired under us.
      if (needsAsking(await this.#loader.cost())) throw new SearchError(REPLACED);
      const newest = await this.#loader.update();
      trip.since = Date.now();
      return this.#page(newest, request, offset, limit, trip);
    });
    return { result: { ...result, truncated }, requests: trip.requests, words };
  }

  /**
   * @param {Place} place
   * @param {number} index
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Reading>}
   */
  async read(place, index, calledAt) {
    const edition = this.#searched.find(({ snapshot }) => snapshot.identity === place.snapshot);
    if (!edition) throw new SearchError(RETIRED);
    const { snapshot, rounds } = edition;
    const [first, end] = snapshot.lexicon.catalogue.bounds(place.document);
    if (!isWhole(index, 0, end - first - 1)) {
      throw new SearchError(`There is no such passage. Ask for one from 0 to ${end - first - 1}.`);
    }
    const passage = first + index;
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    try {
      const [card] = rounds
        ? (await rounds.read([passage], trip)).values()
        : [await snapshot.card(passage)];
      const { presenter } = this.#resume(snapshot, place.request);
      return { passage: presenter.passage(passage, card), requests: trip.requests };
    } catch (error) {
      throw error instanceof NotFoundError ? new SearchError(RETIRED) : error;
    } finally {
      prepareSoon(edition);
    }
  }

  close() {
    this.#closing.abort();
  }

  /**
   * @param {Edition} edition
   * @param {SearchRequest} request
   * @param {number} offset
   * @param {number} limit
   * @param {Trip} trip
   */
  async #page(edition, request, offset, limit, trip) {
    const others = this.#searched.filter((other) => other !== edition);
    this.#searched = [edition, ...others].slice(0, KEPT_EDITIONS);
    trip.since = Math.max(trip.since, edition.readyAt);
    const search = this.#resume(edition.snapshot, request);
    try {
      await readPage(edition, search, offset, limit, trip);
      return { ...search.result(offset, limit), incomplete: edition.incomplete };
    } finally {
      prepareSoon(edition);
    }
  }

  /**
   * @param {Snapshot} snapshot
   * @param {SearchRequest} request
   */
  #resume(snapshot, request) {
    const last = this.#last;
    const same = JSON.stringify(last?.request) === JSON.stringify(request);
    if (same && last?.snapshot === snapshot) return last;
    return (this.#last = new Search(snapshot, request));
  }
}

/**
 * Supplies a search with cards: all that it wants, or one round for each ten results.
 * @param {Edition} edition
 * @param {Search} search
 * @param {number} offset
 * @param {number} limit
 * @param {Trip} trip
 */
async function readPage({ rounds }, search, offset, limit, trip) {
  if (!rounds) return search.readWhole(offset, limit);
  let damage = null;
  for (let asked = 0; asked < limit; asked += HITS_PER_ROUND) {
    const spare = [...search.likeliest(SPARE_PASSAGES), ...search.wantedForCounts(SPARE_PASSAGES)];
    const wanted = [...search.wanted(offset, limit), ...spare];
    try {
      search.supply(await rounds.read(wanted, trip));
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      damage = error; // Stopping now would tell a server which page it had spoiled.
    }
  }
  if (damage) throw damage;
}

/**
 * Makes the next round's reads, once the caller has its answer.
 * @param {Edition} edition
 */
function prepareSoon({ rounds }) {
  setTimeout(() => rounds?.prepare());
}
