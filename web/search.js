/**
 * @file Searches a Hushfind site from a page, a worker or Node. It touches no DOM.
 *
 *     const searcher = new Searcher("https://search.example.org/");
 *     const { result } = await searcher.search('"virtual currency" type:pdf');
 *
 * In blind mode, the default, the server learns nothing of the words. In hashed mode it is sent
 * their hashes, which its operator can reverse with little effort. Neither falls back to the other.
 */

import { requireSearchable } from "./engine/query/parser.js";
import { SearchError } from "./engine/errors.js";
import { SpellerLink } from "./engine/runtime/speller_link.js";
import { connect } from "./engine/runtime/worker_link.js";
import { SEARCH_WORKER } from "./engine/runtime/worker_scripts.js";
import { call, isPrivate, tokens } from "./engine/transport.js";
import { aimAt } from "./engine/wire/reading.js";
import { asksAnything, isFolderUrl } from "./engine/wire/search.js";
import { fetchManifest } from "./engine/wire/snapshot.js";

/** @import { Manifest } from "./engine/runtime/snapshot_loader.js" */
/** @import { Connection, Method } from "./engine/runtime/worker_link.js" */
/** @import { Aim } from "./engine/wire/reading.js" */

/** @typedef {import("./engine/wire/reading.js").Browsed} Browsed */
/** @typedef {import("./engine/wire/reading.js").Contents} Contents */
/** @typedef {import("./engine/wire/reading.js").Position} Position */
/** @typedef {import("./engine/wire/reading.js").Source} Source */
/** @typedef {import("./engine/wire/results.js").Answer} Answer */
/** @typedef {import("./engine/wire/results.js").Collection} Collection */
/** @typedef {import("./engine/wire/results.js").Cost} Cost */
/** @typedef {import("./engine/wire/results.js").Hit} Hit */
/** @typedef {import("./engine/wire/results.js").Mode} Mode */
/** @typedef {import("./engine/wire/results.js").OnProgress} OnProgress */
/** @typedef {import("./engine/wire/results.js").Passage} Passage */
/** @typedef {import("./engine/wire/results.js").Place} Place */
/** @typedef {import("./engine/wire/results.js").Reading} Reading */
/** @typedef {import("./engine/wire/results.js").SearchResult} SearchResult */
/** @typedef {import("./engine/wire/results.js").Sent} Sent */
/** @typedef {import("./engine/wire/results.js").Step} Step */
/**
 * A `Worker`. The name would not pass where there are only Node's types.
 * @typedef {typeof globalThis extends { Worker: { prototype: infer W } } ? W : never} WebWorker
 */

export { SearchError };

// The answer is small and quick to make, so a page can tell from it whether the site hangs.
const COLLECTION_SILENCE_SECONDS = 8;
const SEEKS = [undefined, "next", "previous", "all"];

export class Searcher {
  #api;
  /** @type {?Connection} */
  #engine = null;
  /** @type {?Promise<?Manifest>} While it is on its way. */
  #firstManifest = null;
  #closing = new AbortController();
  #speller;
  #worker;

  /**
   * @param {string | URL} baseUrl The address of the site's search page, in full.
   * @param {object} [options]
   * @param {Mode} [options.mode]
   * @param {string} [options.token] A private site's reader key. All of its searchers then use it.
   * @param {() => WebWorker} [options.worker] In a bundle, starts `hushfind/worker` for blind search.
   */
  constructor(baseUrl, { mode = "blind", token = "", worker } = {}) {
    if (!/^\s*https?:/i.test(String(baseUrl))) {
      throw new SearchError("Give the site's address in full, from https:// or http://.");
    }
    if (/[^!-~]/.test(token.trim())) {
      throw new SearchError("A token has only ASCII characters, and no spaces. Copy it again.");
    }
    const base = new URL(baseUrl);
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    this.#api = new URL("api/v1/", base).href;
    if (token) tokens.set(this.#api, token.trim());
    this.#worker = worker;
    this.#speller = new SpellerLink(this.#api);
    /** @type {Mode} */
    this.mode = mode;
  }

  /**
   * Says what blind search would download. It fetches only the manifest.
   * @returns {Promise<Cost>}
   */
  cost() {
    return this.#ask("cost", []);
  }

  /**
   * Resolves when blind search can start. It can be called again, also after a failure. It waits
   * two seconds at most for the vocabulary, which comes last.
   *
   * In hashed mode it fetches only the manifest and the vocabulary. Searches need not wait for it,
   * but until then nothing is corrected or completed, and a `prefix*` stands only for itself.
   * @param {{ onProgress?: OnProgress }} [options]
   * @returns {Promise<void>}
   */
  async load({ onProgress } = {}) {
    requireSecureContext();
    if (this.mode === "hashed") return this.#speller.load();
    if (!this.#engine) this.#firstManifest = this.#start();
    const manifest = await this.#firstManifest?.finally(() => (this.#firstManifest = null));
    return this.#ask("load", [manifest], onProgress);
  }

  /**
   * Loads a newer snapshot if there is one, and says whether there was. The old one answers
   * meanwhile. In hashed mode that is only its vocabulary.
   * @param {{ onProgress?: OnProgress }} [options] As for `load`.
   * @returns {Promise<boolean>}
   */
  async refresh({ onProgress } = {}) {
    requireSecureContext();
    return this.mode === "hashed" ? this.#speller.refresh() : this.#ask("refresh", [], onProgress);
  }

  /**
   * Returns up to eight whole queries that complete the last word or a key phrase. It makes no
   * request and never fails: until `load` has resolved it has none.
   * @param {string} text What has been typed so far.
   * @returns {Promise<string[]>}
   */
  async complete(text) {
    if (this.mode === "hashed") return this.#speller.complete(text);
    return this.#engine?.call("complete", [text]).catch(() => []) ?? [];
  }

  /**
   * Where cards are read blindly, a call is one round for every ten results up to the page's end.
   * Where postings are, a round of those comes first. While a result has `pending`, `unchecked` or
   * `partial`, the same search with `more` one higher goes on.
   * @param {string} text A query as a person types it.
   * @param {{ offset?: number, limit?: number, more?: number, signal?: AbortSignal }} [options]
   * @returns {Promise<Answer>}
   */
  async search(text, { offset = 0, limit = 10, more = 0, signal } = {}) {
    if (this.mode !== "blind" && this.mode !== "hashed") {
      throw new SearchError(`There is no search mode "${this.mode}". Use "blind" or "hashed".`);
    }
    if (more && this.mode === "hashed") throw new SearchError("`more` is only for a blind search.");
    requireSearchable(text);
    /** @type {Answer} */
    const answer = await (this.mode === "hashed"
      ? abortable(signal, () => this.#searchHashed(text, offset, limit, signal))
      : abortable(signal, () => this.#ask("search", [text, offset, limit, Date.now(), more])));
    return this.#withLinks(answer);
  }

  /**
   * Takes a step through a whole list of results, blindly. Its rounds follow from `size` alone.
   * Taking a further step only because the list goes on tells the server that it does.
   * @param {?string} text A query begins a list. Null goes on with the last one.
   * @param {number} size The most hits to return.
   * @param {{ onProgress?: OnProgress, signal?: AbortSignal }} [options] Progress is in rounds. An
   *   abort ends the step early, with the hits that are ready.
   * @returns {Promise<Step>}
   */
  async list(text, size, { onProgress, signal } = {}) {
    if (this.mode !== "blind") throw new SearchError("`list` is only for blind search.");
    requireSearchable(text ?? "");
    signal?.throwIfAborted();
    const stop = () => this.#engine?.call("stopList", []).catch(() => {});
    signal?.addEventListener("abort", stop);
    const step = this.#ask("list", [text, size, Date.now()], onProgress);
    return this.#withLinks(await step.finally(() => signal?.removeEventListener("abort", stop)));
  }

  /**
   * Reads a passage of a blind hit's document, by a round like that of a search.
   * @param {Place} place The hit's.
   * @param {number} index Counted from 0.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Reading>}
   */
  async read(place, index, { signal } = {}) {
    /** @type {Reading} */
    const reading = await abortable(signal, () => this.#ask("read", [place, index, Date.now()]));
    this.#completeLinks(reading.passage);
    return reading;
  }

  /**
   * Reads the text around a position in a document, or seeks the passages that a query matches.
   *
   * A blind call is a round of cards. Without a `place`, which it returns for the next call, a
   * round of postings comes first. A hashed call tells the server the document and the position.
   * @param {Source} source
   * @param {Position & { signal?: AbortSignal }} [options]
   * @returns {Promise<Browsed>}
   */
  async browse(source, { signal, ...position } = {}) {
    const aim = aimAt(position);
    if (!Number.isInteger(aim.passage) || aim.passage < 0 || !SEEKS.includes(aim.seek)) {
      throw new SearchError("Give `passage` as 0 or more, and `seek` as next, previous or all.");
    }
    requireSearchable(source.query ?? "");
    /** @type {Browsed} */
    const browsed = await (this.mode === "hashed"
      ? abortable(signal, () => this.#browseHashed(source, aim, signal))
      : abortable(signal, () => this.#ask("browse", [source, aim, Date.now()])));
    for (const passage of browsed.passages) this.#completeLinks(passage);
    return browsed;
  }

  /**
   * Returns a document's table of contents. A blind call needs a `place`, and is a round of cards.
   * If that was not enough the outline is null, and another call goes on.
   * @param {Source} source
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Contents>}
   */
  async contents({ url, place }, { signal } = {}) {
    if (this.mode === "hashed") {
      const sent = { method: "POST", url: `${this.#api}outline`, body: JSON.stringify({ url }) };
      return { outline: await call(sent, { signal }), requests: [sent] };
    }
    if (!place) throw new SearchError("Give the `place` of a hit, or one that `browse` returned.");
    return abortable(signal, () => this.#ask("contents", [place, Date.now()]));
  }

  /**
   * Returns what there is to search.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Collection>}
   */
  collection({ signal } = {}) {
    const options = { signal, silenceSeconds: COLLECTION_SILENCE_SECONDS };
    return call({ method: "GET", url: `${this.#api}collection` }, options);
  }

  /** Ends downloads and frees the snapshot. Calls under way fail with an `AbortError`. */
  close() {
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#engine?.close();
    this.#engine = null;
    this.#speller.close();
    this.#speller = new SpellerLink(this.#api);
  }

  /**
   * @template {Answer} T
   * @param {T} answer
   */
  #withLinks(answer) {
    const { hits, answer: quotation, definitions } = answer.result;
    const copies = hits.flatMap((hit) => hit.copies);
    for (const shown of [quotation, ...(definitions ?? []), ...hits, ...copies]) {
      if (shown) this.#completeLinks(shown);
    }
    return answer;
  }

  /**
   * @param {{ url: ?string, link: ?string, preview?: ?string, sections?: object[] }} shown
   */
  #completeLinks(shown) {
    const site = new URL("../../", this.#api).href;
    const linked = [shown, ...(shown.sections ?? [])].filter((each) => "link" in each);
    if (isFolderUrl(shown.url ?? "")) for (const each of linked) each.link = site + each.link;
    shown.preview &&= site + shown.preview;
  }

  /**
   * @param {Method} method
   * @param {unknown[]} parameters
   * @param {OnProgress} [onProgress]
   */
  async #ask(method, parameters, onProgress) {
    requireSecureContext();
    return this.#connected().call(method, parameters, onProgress);
  }

  #connected() {
    return (this.#engine ??= connect(this.#api, {
      script: SEARCH_WORKER,
      worker: this.#worker,
      load: async () => (await import("./engine/blind/searcher.js")).BlindSearcher,
    }));
  }

  /** Starts the engine, and meanwhile fetches the manifest for it. */
  async #start() {
    this.#connected().start();
    const manifest = await fetchManifest(this.#api, this.#closing.signal);
    // The engine must meet a private site's refusal itself, or its first round would.
    return isPrivate(this.#api) ? null : manifest;
  }

  /**
   * @param {string} text
   * @param {number} offset
   * @param {number} limit
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async #searchHashed(text, offset, limit, signal) {
    requireSecureContext();
    const query = await this.#speller.amend(text);
    const { request, words, truncated } = query;
    if (!asksAnything(request)) {
      const nothing = { hits: [], pending: 0, total: 0, unchecked: 0, words: [], facets: {} };
      const answers = { definitions: null, definitions_pending: 0, definitions_later: 0 };
      const reading = { understood: query.understood, notices: query.notices };
      const flags = { dated: false, partial: false, incomplete: false, truncated };
      return {
        result: { ...nothing, ...flags, ...answers, ...reading, answer: null, suggestion: null },
        requests: [],
        words,
      };
    }
    const body = JSON.stringify({ ...request, offset, limit });
    const sent = { method: "POST", url: `${this.#api}search`, body };
    const result = await this.#speller.label(await call(sent, { signal }), query, text);
    return { result, requests: [sent], words };
  }

  /**
   * @param {Source} source
   * @param {Aim} aim
   * @param {AbortSignal} [signal]
   * @returns {Promise<Browsed>}
   */
  async #browseHashed({ url, query = "" }, aim, signal) {
    requireSecureContext();
    const { request } = await this.#speller.amend(query);
    const body = JSON.stringify({ url, search: request.clauses.length ? request : null, ...aim });
    const sent = { method: "POST", url: `${this.#api}excerpt`, body };
    return { ...(await call(sent, { signal })), requests: [sent] };
  }
}

function requireSecureContext() {
  // Node has no such flag, and can always hash.
  if (globalThis.isSecureContext === false) {
    throw new SearchError("Browsers hash words only on HTTPS or localhost. Use an HTTPS page.");
  }
}

/**
 * An abort ends the wait, but never the work: a round that was cut short would show.
 * @template T
 * @param {AbortSignal | undefined} signal
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
function abortable(signal, work) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
