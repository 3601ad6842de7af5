/**
 * @file Fetches a snapshot's files, checks each against its name, and keeps them in Cache Storage.
 *
 * Every visitor keeps the same files, so they say nothing of what was searched for. Where storage
 * is denied, full or silent, they are downloaded on each visit.
 */

import { DamagedError } from "../errors.js";
import { inTime } from "../runtime/browser.js";
import { hex } from "../runtime/numbers.js";
import { collect } from "../runtime/streams.js";
import { send } from "../transport.js";
import { firstFiles } from "../wire/snapshot.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { File, Segment } from "../wire/snapshot.js" */

/** The files of one site. */
export class Files {
  #api;
  #signal;
  #isSilent = false;
  /** @type {Promise<unknown>} The files that are being stored. Their readers do not wait. */
  #keeping = Promise.resolve();
  /** @type {Set<string>} Known not to be kept. Looking would wait behind what is being stored. */
  #absent = new Set();

  /**
   * @param {string} api
   * @param {AbortSignal} signal Ends every download.
   */
  constructor(api, signal) {
    this.#api = api;
    this.#signal = signal;
  }

  /**
   * Returns a file's content.
   * @param {File} file
   * @param {(bytes: number) => void} [onBytes] Told the size of each piece that is downloaded.
   */
  async fetch(file, onBytes) {
    const url = this.#url(file);
    const kept = this.#absent.delete(file.name) ? null : await this.#kept(file);
    if (kept && (await isSound(file, kept))) return kept;
    const options = { mostBytes: file.bytes, onBytes, signal: this.#signal };
    const content = await send({ method: "GET", url }, options);
    if (!(await isSound(file, content))) {
      throw new DamagedError(
        `The snapshot file ${file.name} is damaged: its content does not match its name. ` +
          "Try again shortly, and tell the site's operator if it lasts.",
      );
    }
    const copy = new Response(content);
    const keeping = this.#withCache((cache) => cache.put(url, copy));
    this.#keeping = this.#keeping.then(() => keeping);
    return content;
  }

  /**
   * Returns the size of those files that are not kept.
   * @param {File[]} files
   */
  async bytesToDownload(files) {
    const kept = (await this.#withCache((cache) => cache.keys()))?.map(({ url }) => url) ?? [];
    const absent = files.filter((file) => !kept.includes(this.#url(file)));
    this.#absent = new Set(absent.map(({ name }) => name));
    return absent.reduce((sum, file) => sum + file.bytes, 0);
  }

  /**
   * Drops the files of older snapshots.
   * @param {Segment[]} segments
   */
  async keepOnly(segments) {
    await this.#keeping;
    const wanted = firstFiles(segments).map((file) =>
      this.#url(file),
    );
    await this.#withCache(async (cache) => {
      for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
    });
  }

  /**
   * Keeps the manifest of the files that are kept, for the service worker to give when offline.
   * It goes with them in `keepOnly`.
   * @param {object} manifest
   */
  async keepManifest(manifest) {
    await this.#keeping;
    await this.#withCache((cache) => cache.put(`${this.#api}snapshot`, Response.json(manifest)));
  }

  /** Resolves once the files that have been fetched are stored, or cannot be. */
  async stored() {
    await this.#keeping;
  }

  /** @param {File} file */
  #kept(file) {
    return this.#withCache(async (cache) => {
      const response = await cache.match(this.#url(file));
      return response && collect(response.body, file.bytes);
    });
  }

  /** @param {File} file */
  #url(file) {
    return `${this.#api}snapshot/files/${file.name}`;
  }

  /**
   * @template T
   * @param {(cache: Cache) => Promise<T>} use
   * @returns {Promise<?T>} Null where storage is denied, full or silent.
   */
  async #withCache(use) {
    if (this.#isSilent) return null;
    try {
      return await inTime(caches.open(`hushfind ${this.#api}`).then(use));
    } catch (error) {
      this.#isSilent ||= error instanceof DOMException && error.name === "TimeoutError";
      return null;
    }
  }
}

/**
 * @param {File} file
 * @param {Bytes} content
 */
export async function isSound(file, content) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  return content.length === file.bytes && hex(digest) === file.name;
}
