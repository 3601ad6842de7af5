/** @file Keeps the current snapshot loaded. What it fetches is the same for every visitor. */

import { parse } from "../query.js";
import { Files } from "./files.js";
import { blindTable, fetchManifest, firstFiles, identity } from "./manifest.js";
import { DEGREE, publicSpectra } from "./pir.js";
import { Search } from "./results.js";
import { Rounds, roundBytes } from "./rounds.js";
import { Snapshot } from "./snapshot.js";

/** @import { Cost, OnProgress } from "../wire.js" */
/** @import { Segment } from "./manifest.js" */

/**
 * @typedef {object} Edition A snapshot that is ready to search.
 * @property {Snapshot} snapshot
 * @property {?Rounds} rounds Null if its cards are whole.
 * @property {boolean} incomplete
 * @property {number} readyAt By `Date.now`.
 * @property {Promise<void>} [masks] Their download, unless it has failed.
 */

// Ranking this once has the browser compile the code, so the first real search makes its tick.
const REHEARSAL = 'for a "in the"';

export class Loader {
  /** @type {?Edition} */
  #current = null;
  /** @type {?Promise<Edition>} */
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

  /** @returns {Promise<Cost>} */
  async cost() {
    const { segment } = await fetchManifest(this.#site.api, this.#site.signal);
    const snapshot = this.#holding(segment)?.snapshot;
    const table = blindTable(segment);
    const hasMasks = snapshot?.lexicon.lists.hasMasks;
    return {
      firstBytes: snapshot ? 0 : await this.#files.bytesToDownload(firstFiles(segment)),
      laterBytes: hasMasks ? 0 : await this.#files.bytesToDownload([segment.masks]),
      searchBytes: table ? roundBytes(table) : 0,
    };
  }

  /**
   * Returns the edition in use, and makes no request if there is one.
   * @param {OnProgress} [onProgress]
   */
  async load(onProgress) {
    if (this.#current) return this.#current;
    if (onProgress) this.#listeners.add(onProgress);
    return this.update();
  }

  /** Returns the site's newest edition. Calls that overlap share one download. */
  update() {
    return (this.#updating ??= this.#fetchNewest().finally(() => {
      this.#updating = null;
      this.#listeners.clear();
    }));
  }

  /** Says whether a newer snapshot is now in use. If not, it sees to masks that are still due. */
  async refresh() {
    const before = this.#current;
    const edition = await this.update();
    if (edition === before) await this.#fetchMasks(edition);
    return edition !== before;
  }

  async #fetchNewest() {
    const { segment, incomplete } = await fetchManifest(this.#site.api, this.#site.signal);
    const edition = this.#holding(segment) ?? (await this.#open(segment));
    edition.incomplete = incomplete;
    // Searches are right without masks. `refresh` tries them again, and reports a failure.
    this.#fetchMasks(edition).catch(() => {});
    return (this.#current = edition);
  }

  /** @param {Segment} segment */
  #holding(segment) {
    return this.#current?.snapshot.identity === identity(segment) ? this.#current : null;
  }

  /**
   * @param {Segment} segment
   * @returns {Promise<Edition>}
   */
  async #open(segment) {
    // The older snapshot is in memory, so its files can make room first.
    await this.#files.keepOnly([...firstFiles(segment), segment.masks]);
    const total = await this.#files.bytesToDownload(firstFiles(segment));
    let loaded = 0;
    /** @param {number} bytes */
    const advance = (bytes) => {
      loaded += bytes;
      for (const listener of this.#listeners) listener(loaded, Math.max(loaded, total));
    };
    advance(0);
    const snapshot = await Snapshot.open(segment, (file) => this.#files.fetch(file, advance));
    const { table } = snapshot;
    const rounds =
      table && new Rounds(snapshot, table, await publicSpectra(table.pages / DEGREE), this.#site);
    if (rounds) new Search(snapshot, (await parse(REHEARSAL)).request).likeliest(1);
    return { snapshot, rounds, incomplete: false, readyAt: Date.now() };
  }

  /** @param {Edition} edition */
  #fetchMasks(edition) {
    return (edition.masks ??= this.#files
      .fetch(edition.snapshot.segment.masks)
      .then((content) => edition.snapshot.addMasks(content))
      .catch((error) => {
        delete edition.masks;
        throw error;
      }));
  }
}
