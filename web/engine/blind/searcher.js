/**
 * @file Blind search, start to finish. What it sends depends on the snapshot, never on the words.
 *
 * It knows nothing of aborts: once called, it sends every round of the call.
 */

import { DamagedError, NotFoundError, SearchError } from "../errors.js";
import { parse } from "../query/parser.js";
import { needsAsking } from "../runtime/browser.js";
import { isWhole } from "../runtime/numbers.js";
import { SnapshotLoader } from "../runtime/snapshot_loader.js";
import { amend } from "../spelling/amendment.js";
import { complete } from "../spelling/completion.js";
import { label } from "../spelling/labels.js";
import { MAX_LIMIT, MAX_OFFSET } from "../wire/search.js";
import { QuerySession } from "./query_session.js";

/** @import { Loaded } from "../runtime/snapshot_loader.js" */
/** @import { Snapshot } from "../snapshot/reader.js" */
/** @import { Answer, OnProgress, Place, Reading, SearchRequest } from "../wire/search.js" */
/** @import { Trip } from "./rounds.js" */

const HITS_PER_ROUND = 10;
const MAX_TERMS_IN_A_TICK = 48; // More could not be ranked in time, and the round would leave late.
const REPLACED = "The site has replaced its index. Reload the page to get the new one.";
const KEPT_SNAPSHOTS = 3;
const RETIRED = "The index has changed since this result was found. Search again to read it.";

export class BlindSearcher {
  /** @type {Loaded[]} Those last searched, newest first, so that their hits can be read. */
  #searched = [];
  /** @type {?QuerySession} */
  #last = null;
  #closing = new AbortController();
  #loader;

  /** @param {string} api The address of the site's API, ending in a slash. */
  constructor(api) {
    this.#loader = new SnapshotLoader({ api, signal: this.#closing.signal });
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

  /** @param {string} text */
  complete(text) {
    const { vocabulary } = this.#loader;
    return vocabulary ? complete(text, vocabulary) : [];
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
    const loaded = await this.#loader.load();
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    return this.#page(loaded, text, offset, limit, trip).catch(async (error) => {
      if (!(error instanceof NotFoundError)) throw error;
      // The snapshot was retired under us.
      if (needsAsking(await this.#loader.cost())) throw new SearchError(REPLACED);
      const newest = await this.#loader.update();
      trip.since = Date.now();
      return this.#page(newest, text, offset, limit, trip);
    });
  }

  /**
   * @param {Place} place
   * @param {number} index
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Reading>}
   */
  async read(place, index, calledAt) {
    const loaded = this.#searched.find(({ snapshot }) => snapshot.identity === place.snapshot);
    if (!loaded) throw new SearchError(RETIRED);
    const { snapshot, cards } = loaded;
    const [first, end] = snapshot.catalogue.bounds(place.document);
    if (!isWhole(index, 0, end - first - 1)) {
      throw new SearchError(`There is no such passage. Ask for one from 0 to ${end - first - 1}.`);
    }
    const passage = first + index;
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    try {
      const session =
        this.#resumed(snapshot, place.request) ?? new QuerySession(snapshot, place.request);
      if (cards) session.takeCards(await cards.read(session.pagesFor([passage]), trip));
      return { passage: await session.passage(passage), requests: trip.requests };
    } catch (error) {
      if (error instanceof DamagedError) this.#dropWhatWasRead();
      throw error instanceof NotFoundError ? new SearchError(RETIRED) : error;
    } finally {
      prepareSoon(loaded);
    }
  }

  close() {
    this.#closing.abort();
  }

  /**
   * @param {Loaded} loaded
   * @param {string} text
   * @param {number} offset
   * @param {number} limit
   * @param {Trip} trip Its tick is already running, and hides the time that spelling takes.
   * @returns {Promise<Answer>}
   */
  async #page(loaded, text, offset, limit, trip) {
    const typed = parse(text);
    const hasRounds = loaded.cards || loaded.postings;
    const query = amend(hasRounds ? shortened(typed) : typed, loaded.vocabulary);
    const { request, words } = query;
    const others = this.#searched.filter((other) => other !== loaded);
    this.#searched = [loaded, ...others].slice(0, KEPT_SNAPSHOTS);
    trip.since = Math.max(trip.since, loaded.readyAt);
    const resumed = this.#resumed(loaded.snapshot, request);
    const session = (this.#last = resumed ?? new QuerySession(loaded.snapshot, request));
    // More postings can change the order, which must not happen between two pages of results.
    const postings = resumed && offset ? null : loaded.postings;
    try {
      await readPage({ ...loaded, postings }, session, offset, limit, trip);
      const result = { ...(await session.result(offset, limit)), incomplete: loaded.incomplete };
      return { result: label(result, query), requests: trip.requests, words };
    } catch (error) {
      if (error instanceof DamagedError) this.#dropWhatWasRead();
      throw error;
    } finally {
      prepareSoon(loaded);
    }
  }

  /** The query stays, or the next page's rounds would show that a spoiled page had been read. */
  #dropWhatWasRead() {
    this.#last &&= new QuerySession(this.#last.snapshot, this.#last.request);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {SearchRequest} request
   */
  #resumed(snapshot, request) {
    const last = this.#last;
    const same = JSON.stringify(last?.request) === JSON.stringify(request);
    return same && last?.snapshot === snapshot ? last : null;
  }
}

/**
 * Makes a round of postings, and one of cards for each ten results, where those are tables.
 * @param {Loaded} loaded
 * @param {QuerySession} session
 * @param {number} offset
 * @param {number} limit
 * @param {Trip} trip
 */
async function readPage({ postings, cards }, session, offset, limit, trip) {
  let damage = null;
  /** @param {unknown} error Stopping for it would tell a server which page it had spoiled. */
  const note = (error) => {
    if (!(error instanceof DamagedError)) throw error;
    damage = error;
    return [];
  };
  if (postings) {
    session.takePostings(await postings.read(await session.postingsWanted().catch(note), trip));
  }
  for (let asked = 0; cards && asked < limit; asked += HITS_PER_ROUND) {
    session.takeCards(await cards.read(await session.cardsWanted(offset, limit).catch(note), trip));
  }
  if (damage) throw damage;
}

/**
 * Makes the next rounds' reads, once the caller has its answer.
 * @param {Loaded} loaded
 */
function prepareSoon({ postings, cards }) {
  setTimeout(() => [postings, cards].forEach((rounds) => rounds?.prepare()));
}

/**
 * Returns the query without the words and phrases that are past the limit.
 * @param {import("../query/parser.js").Query} query
 */
function shortened(query) {
  let room = MAX_TERMS_IN_A_TICK;
  const clauses = query.request.clauses
    .map(({ any, occur }) => ({
      any: any.filter(({ terms }) => (room -= terms.length) >= 0),
      occur,
    }))
    .filter(({ any }) => any.length);
  const request = { ...query.request, clauses };
  return { ...query, request, truncated: query.truncated || room < 0 };
}
