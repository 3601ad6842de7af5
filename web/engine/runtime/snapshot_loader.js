/** @file Keeps the current snapshot loaded. What it fetches is the same for every visitor. */

import { QuerySession } from "../blind/query_session.js";
import { Rounds, searchBytes } from "../blind/rounds.js";
import { parse } from "../query/parser.js";
import { Files } from "../snapshot/files.js";
import { Snapshot } from "../snapshot/reader.js";
import { amend } from "../spelling/amendment.js";
import { Vocabulary } from "../spelling/vocabulary.js";
import { FORMAT, fetchManifest, firstFiles, identity } from "../wire/snapshot.js";

/** @import { Cost, OnProgress } from "../wire/search.js" */
/** @import { File, Segment } from "../wire/snapshot.js" */

/**
 * @typedef {object} Loaded A snapshot that is ready to search.
 * @property {Snapshot} snapshot
 * @property {Vocabulary} vocabulary
 * @property {?Rounds} postings Null if they are whole.
 * @property {?Rounds} cards The same.
 * @property {boolean} incomplete
 * @property {number} readyAt By `Date.now`.
 */

// Spelling and ranking this has the browser compile the code, so the first search makes its tick.
const WARM_UP_QUERY = 'define a* "in the" rehaersla';

export class SnapshotLoader {
  /** @type {?Loaded} */
  #current = null;
  /** @type {?Promise<Loaded>} */
  #updating = null;
  /** @type {Set<OnProgress>} */
  #listeners = new Set();
  #site;
  #files;

  /** @param {{ api: string, signal: AbortSignal }} site */
  constructor(site) {
    this.#site = site;
    this.#files = new Files(site.api, site.signal);
  }

  /** That of the snapshot in use, if there is one yet. */
  get vocabulary() {
    return this.#current?.vocabulary;
  }

  /** @returns {Promise<Cost>} */
  async cost() {
    const { segments } = await fetchManifest(this.#site.api, this.#site.signal);
    const snapshot = this.#holding(segments)?.snapshot;
    return {
      firstBytes: snapshot ? 0 : await this.#files.bytesToDownload(firstFiles(segments)),
      searchBytes: searchBytes(segments),
    };
  }

  /**
   * Returns the snapshot in use, and makes no request if there is one.
   * @param {OnProgress} [onProgress]
   */
  async load(onProgress) {
    if (this.#current) return this.#current;
    if (onProgress) this.#listeners.add(onProgress);
    return this.update();
  }

  /** Returns the site's newest snapshot. Calls that overlap share one download. */
  update() {
    return (this.#updating ??= this.#fetchNewest().finally(() => {
      this.#updating = null;
      this.#listeners.clear();
    }));
  }

  /** Says whether a newer snapshot is now in use. */
  async refresh() {
    const before = this.#current;
    return (await this.update()) !== before;
  }

  async #fetchNewest() {
    const { segments, incomplete } = await fetchManifest(this.#site.api, this.#site.signal);
    const loaded = this.#holding(segments) ?? (await this.#open(segments));
    if (loaded !== this.#current)
      await this.#files.keepManifest({ format: FORMAT, segments, incomplete });
    loaded.incomplete = incomplete;
    return (this.#current = loaded);
  }

  /** @param {Segment[]} segments */
  #holding(segments) {
    return this.#current?.snapshot.identity === identity(segments) ? this.#current : null;
  }

  /**
   * @param {Segment[]} segments
   * @returns {Promise<Loaded>}
   */
  async #open(segments) {
    // The older snapshot is in memory, so its files can make room first.
    await this.#files.keepOnly(segments);
    const total = await this.#files.bytesToDownload(firstFiles(segments));
    let loaded = 0;
    /** @param {number} bytes */
    const advance = (bytes) => {
      loaded += bytes;
      for (const listener of this.#listeners) listener(loaded, Math.max(loaded, total));
    };
    advance(0);
    /** @param {File} file */
    const fetch = (file) => this.#files.fetch(file, advance);
    const [snapshot, vocabulary] = await Promise.all([
      Snapshot.open(segments, fetch),
      Vocabulary.open(segments, fetch),
    ]);
    const postings = await Rounds.of(snapshot.postingsTables, snapshot.work, this.#site);
    const cards = await Rounds.of(snapshot.cardTables, snapshot.work, this.#site);
    postings?.prepare(); // The reads of cards are made while these are away.
    if (cards) {
      const { request } = amend(parse(WARM_UP_QUERY), vocabulary);
      await new QuerySession(snapshot, request).cardsWanted(0, 1);
    }
    return { snapshot, vocabulary, postings, cards, incomplete: false, readyAt: Date.now() };
  }
}
