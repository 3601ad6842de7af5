/**
 * @file Blind search, start to finish. What it sends depends on the snapshot, never on the words.
 *
 * It knows nothing of aborts: once called, it sends every round of the call. Only `stopList` cuts
 * one short.
 */

import { DamagedError, NotFoundError, SearchError } from "../errors.js";
import { parseSearch } from "../query/naming.js";
import { fit } from "../query/parser.js";
import { promptCollection } from "../runtime/browser.js";
import { isWhole } from "../runtime/numbers.js";
import { ReadingSession } from "../runtime/reading_session.js";
import { SnapshotLoader } from "../runtime/snapshot_loader.js";
import { amend } from "../spelling/amendment.js";
import { complete } from "../spelling/completion.js";
import { label, needsVocabulary, unamended } from "../spelling/labels.js";
import { MAX_LIMIT, MAX_MORE, MAX_OFFSET } from "../wire/search.js";
import { Listing } from "./listing.js";
import { QuerySession } from "./query_session.js";
import { HITS_PER_ROUND } from "./rounds.js";

/** @import { Loaded, Manifest } from "../runtime/snapshot_loader.js" */
/** @import { Query } from "../query/parser.js" */
/** @import { Aim, Browsed, Contents, Source } from "../wire/reading.js" */
/** @import { Answer, OnProgress, Place, Reading, Step } from "../wire/results.js" */
/** @import { Trip } from "./rounds.js" */

/** @typedef {{ offset: number, limit: number, more: number }} Page */
/** @typedef {Pick<QuerySession, "snapshot" | "request">} Asked */
/** @typedef {{ loaded: Loaded, fitted: Query, query: ReturnType<typeof unamended> }} Begun */

const MAX_ROUNDS_TO_SKIP = 9; // For checking the documents that come before a page.
const MAX_TERMS_IN_A_TICK = 48; // More could not be ranked in time, and the round would leave late.
const NO_VOCABULARY =
  "This search needs the list of words, for spelling or a prefix*, and that has not arrived. " +
  "Try again shortly.";
const TOO_LONG =
  `A blind search here takes up to ${MAX_TERMS_IN_A_TICK} words that are quoted, ` +
  "required or excluded. Take some out.";
const KEPT_SNAPSHOTS = 3;
const RETIRED = "The index has changed since this result was found. Search again to read it.";

/** A result owes nothing to earlier searches. The last is kept only to go on with it. */
export class BlindSearcher {
  /** @type {Loaded[]} Those last searched, newest first, so that their hits can be read. */
  #searched = [];
  /** @type {?{ page: Page, session: QuerySession, vocabulary: Loaded["vocabulary"] }} */
  #last = null;
  /** @type {?ReadingSession} That of the document last read. */
  #reading = null;
  /** @type {?(Begun & Pick<Loaded, "vocabulary"> & { listing: Listing })} The last begun. */
  #list = null;
  #closing = new AbortController();
  #loader;

  /** @param {string} api The address of the site's API, ending in a slash. */
  constructor(api) {
    this.#loader = new SnapshotLoader({ api, signal: this.#closing.signal });
  }

  cost() {
    return this.#loader.cost();
  }

  /**
   * @param {?Manifest} [manifest] One that has just been fetched.
   * @param {OnProgress} [onProgress]
   */
  async load(manifest, onProgress) {
    await this.#loader.load(onProgress, manifest);
  }

  /** @param {OnProgress} [onProgress] */
  refresh(onProgress) {
    return this.#loader.refresh(onProgress);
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
   * @param {number} more How many times it is to go on after the page's own rounds.
   * @returns {Promise<Answer>}
   */
  async search(text, offset, limit, calledAt, more = 0) {
    if (!isWhole(more, 0, MAX_MORE)) throw new SearchError(`Give \`more\` as 0 to ${MAX_MORE}.`);
    if (!isWhole(offset, 0, MAX_OFFSET) || !isWhole(limit, 1, MAX_LIMIT)) {
      throw new SearchError(`Give an offset of 0 to ${MAX_OFFSET}, a limit of 1 to ${MAX_LIMIT}.`);
    }
    const loaded = await this.#loader.load();
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    return this.#page(loaded, text, { offset, limit, more }, trip).catch(async (error) => {
      if (!(error instanceof NotFoundError)) throw error;
      // The snapshot was retired under us.
      const newest = await this.#loader.update();
      trip.since = Date.now();
      return this.#page(newest, text, { offset, limit, more }, trip);
    });
  }

  /**
   * Takes a step through a whole list of results.
   * @param {?string} text Null goes on with the last list.
   * @param {number} size
   * @param {number} calledAt By `Date.now`.
   * @param {OnProgress} [onProgress]
   * @returns {Promise<Step>}
   */
  async list(text, size, calledAt, onProgress) {
    if (!isWhole(size, 1, MAX_OFFSET)) throw new SearchError(`Give a size of 1 to ${MAX_OFFSET}.`);
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    if (text !== null) {
      this.stopList();
      const loaded = await this.#loader.load();
      const begun = this.#begin(loaded, text, trip);
      const listing = new Listing(loaded, begun.query.request);
      this.#list = { ...begun, loaded, vocabulary: loaded.vocabulary, listing };
    }
    if (!this.#list) throw new SearchError("There is no list to go on with. Begin it again.");
    const { loaded, fitted, query, vocabulary, listing } = this.#list;
    let retired = false;
    await listing.read(size, trip, onProgress).catch((error) => {
      if (!(retired = error instanceof NotFoundError)) throw error;
    });
    prepareSoon(loaded);
    if (fitted.widened) throw new SearchError(TOO_LONG);
    const result = labelled(await listing.take(), query, loaded, vocabulary);
    return { result, requests: trip.requests, words: query.words, retired };
  }

  stopList() {
    if (this.#list) this.#list.listing.isStopped = true;
  }

  /**
   * @param {Place} place
   * @param {number} index
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Reading>}
   */
  async read(place, index, calledAt) {
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    return this.#readIn(place, async (reading) => {
      const [first, end] = reading.snapshot.catalogue.bounds(place.document);
      if (!isWhole(index, 0, end - first - 1)) {
        throw new SearchError(`There is no such passage. Ask for one from 0 to ${end - first - 1}.`);
      }
      const { passages } = await reading.read(place.document, { passage: index, labels: [] }, trip);
      const [passage] = passages.filter((each) => each.index === index);
      return { passage, requests: trip.requests };
    });
  }

  /**
   * @param {Source} source
   * @param {Aim} aim
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Browsed>}
   */
  async browse({ url = "", query = "", place }, aim, calledAt) {
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    const { requests } = trip;
    if (place) {
      const excerpt = await this.#readIn(place, (own) => own.read(place.document, aim, trip));
      return { ...excerpt, place, requests };
    }
    const opened = await this.#open(await this.#loader.load(), url, query, aim, trip).catch(
      async (error) => {
        if (!(error instanceof NotFoundError)) throw error;
        const newest = await this.#loader.update();
        trip.since = Date.now();
        return this.#open(newest, url, query, aim, trip);
      },
    );
    return { ...opened, requests };
  }

  /**
   * @param {Place} place
   * @param {number} calledAt By `Date.now`.
   * @returns {Promise<Contents>}
   */
  async contents(place, calledAt) {
    /** @type {Trip} */
    const trip = { since: calledAt, requests: [] };
    const outline = await this.#readIn(place, (own) => own.outline(place.document, trip));
    return { outline, requests: trip.requests };
  }

  close() {
    this.#closing.abort();
  }

  /**
   * @param {Loaded} loaded
   * @param {string} text
   * @param {Page} page
   * @param {Trip} trip Its tick is already running, and hides the time that spelling takes.
   * @returns {Promise<Answer>}
   */
  async #page(loaded, text, page, trip) {
    const { offset, limit, more } = page;
    const { vocabulary } = loaded;
    const { fitted, query } = this.#begin(loaded, text, trip);
    const { request, words } = query;
    const fresh = new QuerySession(loaded.snapshot, request);
    // Or the number of rounds would show whether a late vocabulary had changed the request.
    const last = this.#last?.vocabulary === vocabulary ? this.#lastLike(fresh) : null;
    const goesOn =
      last?.page.offset === offset && last.page.limit === limit && last.page.more < more;
    const session = goesOn ? last.session : fresh;
    const done = goesOn ? 1 + last.page.more : 0;
    this.#last = null;
    try {
      const damage = await readPage(loaded, session, page, done, trip);
      const finish = async () => {
        if (damage) throw damage;
        if (fitted.widened) throw new SearchError(TOO_LONG);
        return session.result(offset, limit, more);
      };
      // Even if it is damaged, or the rounds for more would show that a spoiled page was read.
      const found = await finish().finally(() => (this.#last = { page, session, vocabulary }));
      const result = labelled(found, query, loaded, vocabulary);
      return { result, requests: trip.requests, words };
    } finally {
      prepareSoon(loaded);
    }
  }

  /**
   * @param {Loaded} loaded
   * @param {string} url
   * @param {string} text
   * @param {Aim} aim
   * @param {Trip} trip
   */
  async #open(loaded, url, text, aim, trip) {
    const { fitted, query } = this.#begin(loaded, text, trip);
    const { request } = query;
    const reading = new ReadingSession(loaded, request);
    try {
      const { document, excerpt } = await reading.open(url, aim, trip);
      if (fitted.widened) throw new SearchError(TOO_LONG);
      this.#reading = reading;
      return { ...excerpt, place: { snapshot: loaded.snapshot.identity, request, document } };
    } finally {
      prepareSoon(loaded);
    }
  }

  /**
   * Does some reading with the postings that were last read for a place's query.
   * @template T
   * @param {Place} place
   * @param {(reading: ReadingSession) => Promise<T>} work
   */
  async #readIn({ snapshot: identity, request }, work) {
    const loaded = this.#searched.find(({ snapshot }) => snapshot.identity === identity);
    if (!loaded) throw new SearchError(RETIRED);
    const wanted = { snapshot: loaded.snapshot, request };
    if (!this.#reading || !isAlike(this.#reading, wanted)) {
      this.#reading = new ReadingSession(loaded, request, this.#lastLike(wanted)?.session);
    }
    try {
      return await work(this.#reading);
    } catch (error) {
      throw error instanceof NotFoundError ? new SearchError(RETIRED) : error;
    } finally {
      prepareSoon(loaded);
    }
  }

  /**
   * Reads a query for a snapshot, which is then kept so that its documents can be read.
   * @param {Loaded} loaded
   * @param {string} text
   * @param {Trip} trip
   */
  #begin(loaded, text, trip) {
    const typed = parseSearch(text);
    const fitted = loaded.cards || loaded.postings ? fit(typed, MAX_TERMS_IN_A_TICK) : typed;
    const query = loaded.vocabulary ? amend(fitted, loaded.vocabulary) : unamended(fitted);
    const others = this.#searched.filter((other) => other !== loaded);
    this.#searched = [loaded, ...others].slice(0, KEPT_SNAPSHOTS);
    trip.since = Math.max(trip.since, loaded.readyAt);
    return { fitted, query };
  }

  /**
   * Returns the last search, if it has the same query and snapshot.
   * @param {Asked} asked
   */
  #lastLike(asked) {
    return this.#last && isAlike(this.#last.session, asked) ? this.#last : null;
  }
}

/**
 * @param {Awaited<ReturnType<QuerySession["result"]>>} found
 * @param {Begun["query"]} query
 * @param {Loaded} loaded
 * @param {Loaded["vocabulary"]} vocabulary The one that the query was read with.
 */
function labelled(found, query, { incomplete }, vocabulary) {
  // With it, the results could be others.
  if (!vocabulary && needsVocabulary(query.request, found)) throw new SearchError(NO_VOCABULARY);
  return label({ ...found, incomplete }, query);
}

/**
 * @param {Asked} a
 * @param {Asked} b
 */
function isAlike(a, b) {
  return a.snapshot === b.snapshot && JSON.stringify(a.request) === JSON.stringify(b.request);
}

/**
 * Returns how many rounds of cards follow each of postings: at first, and for each of `more`.
 * @param {Page} page
 * @returns {number[]}
 */
function schedule({ offset, limit, more }) {
  const own = Math.ceil(limit / HITS_PER_ROUND);
  const skipped = Math.min(Math.ceil(offset / HITS_PER_ROUND), MAX_ROUNDS_TO_SKIP);
  return [own + skipped, ...Array(more).fill(own)];
}

/**
 * Makes the rounds of postings and of cards, where those are tables. Returns any damage found.
 * @param {Loaded} loaded
 * @param {QuerySession} session
 * @param {Page} page
 * @param {number} done How many steps of its schedule were made before.
 * @param {Trip} trip
 */
async function readPage({ postings, cards }, session, page, done, trip) {
  const { offset, limit } = page;
  /** @type {?DamagedError} */
  let damage = null;
  /** @param {unknown} error Stopping for it would tell a server which page it had spoiled. */
  const note = (error) => {
    if (!(error instanceof DamagedError)) throw error;
    damage = error;
    return [];
  };
  for (const [step, rounds] of [...schedule(page).entries()].slice(done)) {
    if (postings) {
      const wanted = await session.postingsWanted().catch(note);
      session.takePostings(await postings.read(wanted, trip, { opening: !step, next: cards }));
    }
    for (let made = 0; cards && made < rounds; made++) {
      const wanted = await session.cardsWanted(offset, limit).catch(note);
      const next = made + 1 < rounds ? cards : step < page.more ? postings : null;
      session.takeCards(await cards.read(wanted, trip, { next }));
    }
  }
  return damage;
}

/**
 * Makes the next rounds' reads and clears up after the last, once the caller has its answer.
 * @param {Loaded} loaded
 */
function prepareSoon({ postings, cards }) {
  setTimeout(() => {
    for (const rounds of [postings, cards]) rounds?.prepare();
    if (postings || cards) promptCollection();
  });
}
