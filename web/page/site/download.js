/**
 * @file Gets the index that blind search needs, and keeps it fresh.
 *
 * Nothing large is downloaded unasked, and what is downloaded never depends on the words.
 */

import { whileReachable } from "../../engine/errors.js";
import { needsAsking } from "../../engine/runtime/browser.js";
import { button, byId, element, fromTemplate, show } from "../common/dom.js";
import { patch } from "../common/patch.js";
import { progressBar } from "../common/status.js";
import * as common from "../common/wording.js";
import { isOffline } from "./freshness.js";
import * as wording from "./wording.js";

/** @import { Cost } from "../../engine/wire/search.js" */
/** @import { Searcher } from "../../search.js" */

const { labels } = wording;
// For all the snapshots of one crawl together, each of which is soon out of date.
const MOST_CRAWL_BYTES = 10_000_000;

export class Download {
  /** @type {?number} When the index in use was last known to be the site's newest. */
  checkedAt = null;
  #searcher;
  #chooseHashed;
  /** @type {?Promise<void>} */
  #loading = null;
  #loaded = false;
  #updating = false;
  #agreedBytes = 0;
  #crawlBytes = 0;
  #closed = false;

  /**
   * @param {Searcher} searcher
   * @param {() => void} chooseHashed Called if the visitor would rather not download.
   */
  constructor(searcher, chooseHashed) {
    this.#searcher = searcher;
    this.#chooseHashed = chooseHashed;
  }

  /** Resolves once searching can start. After a failure, the next call tries again. */
  ready() {
    return (this.#loading ??= this.#load().catch((error) => {
      this.#loading = null;
      this.#show();
      throw error;
    }));
  }

  /**
   * Moves to the newest snapshot if that is cheap, and otherwise offers to.
   * @param {boolean} crawling
   */
  async update(crawling) {
    if (!this.#loaded || this.#updating) return;
    await whileReachable(async () => {
      const cost = await this.#searcher.cost();
      const bytes = cost.firstBytes;
      const crawlBytes = crawling ? this.#crawlBytes + bytes : 0;
      if (needsAsking(cost) || crawlBytes > MOST_CRAWL_BYTES) return this.#offerUpdate(bytes);
      this.#crawlBytes = crawlBytes;
      await this.#current(() => this.#searcher.refresh());
      this.#show();
    });
  }

  close() {
    this.#show();
    this.#closed = true;
  }

  async #load() {
    const cost = await this.#searcher.cost();
    if (needsAsking(cost) && cost.firstBytes > this.#agreedBytes) await this.#ask(cost);
    const { bar, onProgress } = progressBar(labels.downloading);
    onProgress(0, cost.firstBytes);
    if (cost.firstBytes) this.#show(bar);
    await this.#current(() => this.#searcher.load({ onProgress }));
    this.#loaded = true;
    this.#show();
  }

  /** @param {() => Promise<unknown>} fetchNewest */
  async #current(fetchNewest) {
    const askedAt = Date.now();
    await fetchNewest();
    if (!isOffline()) this.checkedAt = askedAt;
  }

  /** @param {Cost} cost */
  async #ask(cost) {
    await new Promise((agree) => {
      const blind = choice(wording.blindCost(cost), common.download(cost.firstBytes), agree);
      const hashed = choice(labels.hashedCost, labels.useHashed, this.#chooseHashed);
      this.#show(fromTemplate("cost", element("div", { class: "choices" }, blind, hashed)));
    });
    this.#agreedBytes = cost.firstBytes;
    byId("query").focus();
  }

  /** @param {number} bytes */
  #offerUpdate(bytes) {
    if (this.#closed || this.#updating) return;
    const accept = element("button", { class: "pill" }, common.download(bytes));
    accept.onclick = () => this.#acceptUpdate();
    // During a crawl this comes every few seconds, and the button must keep the focus.
    patch("download", element("p", { class: "update" }, labels.newerIndex, accept));
  }

  async #acceptUpdate() {
    this.#updating = true;
    this.#show(element("p", { class: "update" }, labels.updating));
    await whileReachable(() => this.#current(() => this.#searcher.refresh()));
    this.#updating = false;
    this.#show();
  }

  /** @param {Node[]} contents */
  #show(...contents) {
    if (!this.#closed) show("download", ...contents);
  }
}

/**
 * @param {string} terms
 * @param {string} label
 * @param {(event: Event) => void} choose
 */
function choice(terms, label, choose) {
  return element("div", {}, element("p", {}, terms), button(label, choose));
}
