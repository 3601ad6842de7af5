/**
 * @file Reaches the speller for hashed searches, which go on without it while it is slow or broken.
 *
 * Only `load` and `refresh` make a request, so what is fetched never depends on the words.
 */

import { parseSearch } from "../query/naming.js";
import { prefixesOf } from "../query/parser.js";
import { label, unamended } from "../spelling/labels.js";
import { within } from "./waiting.js";
import { connect } from "./worker_link.js";
import { SPELLER_WORKER } from "./worker_scripts.js";

/** @import { Amended, Unlabelled } from "../spelling/labels.js" */
/** @import { Connection } from "./worker_link.js" */

// How long a search that found nothing waits for the first download of the vocabulary.
const PATIENCE_MILLISECONDS = 500;

export class SpellerLink {
  /** @type {?Connection} */
  #speller = null;
  /** @type {?Promise<boolean>} */
  #loading = null;
  #isLoaded = false;
  #api;

  /** @param {string} api The address of the site's API, ending in a slash. */
  constructor(api) {
    this.#api = api;
  }

  async load() {
    if (!this.#isLoaded) await this.refresh();
  }

  /** Calls that overlap share one download. */
  refresh() {
    this.#speller ??= connect(this.#api, {
      script: SPELLER_WORKER,
      load: async () => (await import("../spelling/speller.js")).Speller,
    });
    return (this.#loading ??= this.#speller
      .call("refresh", [])
      .then((isNew) => {
        this.#isLoaded = true;
        return isNew;
      })
      .finally(() => (this.#loading = null)));
  }

  /**
   * @param {string} text
   * @returns {Promise<string[]>}
   */
  async complete(text) {
    return (await this.#ask("complete", text)) ?? [];
  }

  /**
   * Returns the query to send. Only one with a prefix waits for a download that is under way.
   * @param {string} text
   * @returns {Promise<Amended>}
   */
  async amend(text) {
    const query = parseSearch(text);
    if (prefixesOf(query.request).length) await this.#firstDownload();
    return (await this.#ask("amend", text)) ?? unamended(query);
  }

  /**
   * A vocabulary that came too late for the request may still suggest something.
   * @param {Unlabelled} result
   * @param {Amended} query
   * @param {string} text
   */
  async label(result, query, text) {
    if (query.corrections.length || result.words.every(({ documents }) => documents)) {
      return label(result, query);
    }
    await within(this.#firstDownload(), PATIENCE_MILLISECONDS);
    const { corrections } = (await this.#ask("amend", text)) ?? query;
    return label(result, { ...query, corrections });
  }

  close() {
    this.#speller?.close();
    this.#isLoaded = false;
  }

  async #firstDownload() {
    if (!this.#isLoaded) await this.#loading?.catch(() => {}); // `load` reports the failure.
  }

  /**
   * Returns null if there is no vocabulary, or the worker has gone.
   * @param {"amend" | "complete"} method
   * @param {string} text
   */
  async #ask(method, text) {
    return this.#isLoaded ? this.#speller?.call(method, [text]).catch(() => null) : null;
  }
}
