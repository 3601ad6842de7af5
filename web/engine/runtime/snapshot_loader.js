/** @file Keeps the current snapshot loaded. What it fetches is the same for every visitor. */

import { DEGREE, Read, publicSpectra } from "../blind/pir.js";
import { QuerySession } from "../blind/query_session.js";
import { Rounds, searchBytes } from "../blind/rounds.js";
import { parseSearch } from "../query/naming.js";
import { Files } from "../snapshot/files.js";
import { Snapshot } from "../snapshot/reader.js";
import { amend } from "../spelling/amendment.js";
import { Vocabulary } from "../spelling/vocabulary.js";
import { FORMAT, blindTables, fetchManifest, firstFiles, identity } from "../wire/snapshot.js";
import { startDownloads } from "./downloads.js";
import { slowdown } from "./speed.js";
import { within } from "./waiting.js";

/** @import { Cost, OnProgress } from "../wire/results.js" */
/** @import { Segment } from "../wire/snapshot.js" */

/** @typedef {Awaited<ReturnType<typeof fetchManifest>>} Manifest */
/**
 * @typedef {object} Loaded A snapshot that is ready to search.
 * @property {Snapshot} snapshot
 * @property {?Vocabulary} vocabulary Null while a slow first download of it is under way.
 * @property {?Rounds} postings Null if they are whole.
 * @property {?Rounds} cards The same.
 * @property {boolean} incomplete
 * @property {number} readyAt By `Date.now`.
 */

// Spelling and ranking this has the browser compile the code, so the first search makes its tick.
const WARM_UP_QUERY = 'define a* "in the" rehaersla décret s. 1';
const WARM_UP_READS = 6;
// Searches wait this long for the first vocabulary, whatever their words, and then go without it.
const PATIENCE_MILLISECONDS = 2000;

export class SnapshotLoader {
  /** @type {?Loaded} */
  #current = null;
  /** @type {?Promise<Loaded>} */
  #updating = null;
  /** @type {?Promise<void>} A download of the vocabulary that searches have stopped waiting for. */
  #late = null;
  /** @type {Set<OnProgress>} */
  #listeners = new Set();
  /** @type {?[number, number]} Of the download under way, for a call that joins it. */
  #progress = null;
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
   * @param {?Manifest} [manifest] One that has just been fetched.
   */
  async load(onProgress, manifest) {
    if (this.#current) return this.#current;
    if (onProgress) this.#listeners.add(onProgress);
    if (this.#progress) onProgress?.(...this.#progress);
    return this.update(manifest);
  }

  /**
   * Returns the site's newest snapshot. Calls that overlap share one download.
   * @param {?Manifest} [manifest]
   */
  update(manifest) {
    return (this.#updating ??= this.#fetchNewest(manifest).finally(() => {
      this.#updating = this.#progress = null;
      this.#listeners.clear();
    }));
  }

  /**
   * Says whether a newer snapshot is now in use.
   * @param {OnProgress} [onProgress]
   */
  async refresh(onProgress) {
    const before = this.#current;
    if (onProgress) this.#listeners.add(onProgress);
    return (await this.update()) !== before;
  }

  /** @param {?Manifest} [manifest] */
  async #fetchNewest(manifest) {
    const { api, signal } = this.#site;
    const { segments, incomplete } = manifest ?? (await fetchManifest(api, signal));
    const loaded = this.#holding(segments) ?? (await this.#open(segments));
    if (loaded !== this.#current) {
      await this.#files.keepManifest({ format: FORMAT, segments, incomplete });
      loaded.readyAt = Date.now();
    } else if (!loaded.vocabulary && !this.#late) {
      const fetching = Vocabulary.open(segments, (file) => this.#files.fetch(file));
      this.#addLate(loaded, fetching);
    }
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
    const [, total] = await Promise.all([
      this.#files.keepOnly(segments),
      this.#files.bytesToDownload(firstFiles(segments)),
    ]);
    let loaded = 0;
    /** @param {number} bytes */
    const advance = (bytes) => {
      loaded += bytes;
      if (!this.#updating) return; // A late vocabulary is no part of it.
      this.#progress = [loaded, Math.max(loaded, total)];
      for (const listener of this.#listeners) listener(...this.#progress);
    };
    advance(0);
    const { fetch, vocabulary: fetching } = startDownloads(this.#files, segments, advance);
    const [snapshot] = await Promise.all([
      Snapshot.open(segments, fetch),
      !this.#current && total && blindTables(segments).length && warmUpMeanwhile(),
    ]);
    const postings = await Rounds.of(snapshot.postingsTables, snapshot.work, this.#site);
    const cards = await Rounds.of(snapshot.cardTables, snapshot.work, this.#site);
    postings?.prepare(); // The reads of cards are made while these are away.
    /** @type {Loaded} */
    const opened = { snapshot, vocabulary: null, postings, cards, incomplete: false, readyAt: 0 };
    await warmUp(opened);
    const vocabulary = await (this.#current ? fetching : within(fetching, PATIENCE_MILLISECONDS));
    if (vocabulary) addVocabulary(opened, vocabulary);
    else this.#addLate(opened, fetching);
    return opened;
  }

  /**
   * @param {Loaded} loaded
   * @param {Promise<Vocabulary>} fetching If it fails, the next update tries again.
   */
  #addLate(loaded, fetching) {
    this.#late = fetching
      .then((vocabulary) => addVocabulary(loaded, vocabulary))
      .catch(() => {})
      .finally(() => (this.#late = null));
  }
}

/** Uses the wait for the first files to compile what needs none of them. These reads are not sent. */
async function warmUpMeanwhile() {
  const publics = await publicSpectra([DEGREE]);
  for (let made = 0; made < WARM_UP_READS; made++) {
    // The downloads go on in between, or the vocabulary would be asked for late.
    await new Promise((resolve) => setTimeout(resolve));
    new Read(publics, publics.alpha);
  }
  amend(parseSearch(WARM_UP_QUERY), new Vocabulary([]));
  slowdown();
}

/** @param {Loaded} loaded */
async function warmUp({ snapshot, cards }) {
  if (cards) await new QuerySession(snapshot, parseSearch(WARM_UP_QUERY).request).cardsWanted(0, 1);
}

/**
 * @param {Loaded} loaded
 * @param {Vocabulary} vocabulary
 */
function addVocabulary(loaded, vocabulary) {
  if (loaded.cards) amend(parseSearch(WARM_UP_QUERY), vocabulary);
  loaded.vocabulary = vocabulary;
}
