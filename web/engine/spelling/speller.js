/** @file Holds the vocabulary for hashed mode, which needs no other part of the snapshot. */

import { parseSearch } from "../query/naming.js";
import { Files } from "../snapshot/files.js";
import { fetchManifest } from "../wire/snapshot.js";
import { amend } from "./amendment.js";
import { complete } from "./completion.js";
import { unamended } from "./labels.js";
import { Vocabulary } from "./vocabulary.js";

export class Speller {
  /** @type {?Vocabulary} */
  #vocabulary = null;
  #identity = "";
  #closing = new AbortController();
  #api;
  #files;

  /** @param {string} api The address of the site's API, ending in a slash. */
  constructor(api) {
    this.#api = api;
    this.#files = new Files(api, this.#closing.signal);
  }

  /** Gets the newest vocabulary, and says whether that is another than before. */
  async refresh() {
    const { segments } = await fetchManifest(this.#api, this.#closing.signal);
    const identity = segments.map(({ vocabulary }) => vocabulary.name).join();
    if (identity === this.#identity) return false;
    await this.#files.keepOnly(segments);
    this.#vocabulary = await Vocabulary.open(segments, (file) => this.#files.fetch(file));
    await this.#files.stored();
    this.#identity = identity;
    return true;
  }

  /** @param {string} text */
  amend(text) {
    const query = parseSearch(text);
    return this.#vocabulary ? amend(query, this.#vocabulary) : unamended(query);
  }

  /** @param {string} text */
  complete(text) {
    return this.#vocabulary ? complete(text, this.#vocabulary) : [];
  }

  close() {
    this.#closing.abort();
  }
}
