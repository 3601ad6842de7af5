/** @file Gets the snapshot that blind search needs, and keeps it fresh, whatever the words. */

import { whileReachable } from "../../engine/errors.js";
import { show } from "../common/dom.js";
import { progressBar } from "../common/status.js";
import { isOffline } from "./freshness.js";
import { labels } from "./wording.js";

/** @import { Searcher } from "../../search.js" */

// For all the snapshots of one crawl together, each of which is soon out of date.
const MOST_CRAWL_BYTES = 10_000_000;

export class Download {
  /** @type {?number} When the index in use was last known to be the site's newest. */
  checkedAt = null;
  #searcher;
  /** @type {?Promise<void>} */
  #loading = null;
  #loaded = false;
  #crawlBytes = 0;
  #closed = false;

  /** @param {Searcher} searcher */
  constructor(searcher) {
    this.#searcher = searcher;
  }

  /** Resolves once searching can start. After a failure, the next call tries again. */
  ready() {
    return (this.#loading ??= this.#load().catch((error) => {
      this.#loading = null;
      throw error;
    }));
  }

  /** Resolves when the download that is under way has ended, in whatever way. */
  async ended() {
    await this.#loading?.catch(() => {});
  }

  /**
   * Moves to the newest snapshot, unless a crawl has cost too many. Results say how old theirs is.
   * @param {boolean} crawling
   */
  async update(crawling) {
    if (!crawling) this.#crawlBytes = 0;
    if (!this.#loaded || this.#crawlBytes > MOST_CRAWL_BYTES) return;
    const before = this.#crawlBytes;
    /** @param {number} bytes */
    const onProgress = (bytes) => (this.#crawlBytes = before + bytes);
    await whileReachable(() => this.#current(() => this.#searcher.refresh({ onProgress })));
  }

  close() {
    this.#show();
    this.#closed = true;
  }

  async #load() {
    const { bar, onProgress: advance } = progressBar(labels.downloading);
    /** @type {typeof advance} */
    const onProgress = (loaded, total) => {
      advance(loaded, total);
      if (total && !bar.isConnected) this.#show(bar);
    };
    await this.#current(() => this.#searcher.load({ onProgress })).finally(() => this.#show());
    this.#loaded = true;
  }

  /** @param {() => Promise<unknown>} fetchNewest */
  async #current(fetchNewest) {
    const askedAt = Date.now();
    await fetchNewest();
    if (!isOffline()) this.checkedAt = askedAt;
  }

  /** @param {Node[]} contents */
  #show(...contents) {
    if (!this.#closed) show("download", ...contents);
  }
}
