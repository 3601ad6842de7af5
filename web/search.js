/**
 * @file Searches a Hushfind site from any page or worker. It touches no DOM.
 *
 *     const searcher = new Searcher("https://search.example.org/");
 *     const { result } = await searcher.search('"virtual currency" type:pdf');
 *
 * Words are hashed here, and only the hashes are sent. That keeps them out of logs, but the
 * operator can reverse them with little effort.
 */

import { parse } from "./query.js";

/** @import { Collection, SearchResult } from "./wire.js" */

/** @typedef {{ method: string, url: string, body?: string }} Sent A request, exactly as it left. */
/**
 * @typedef {object} Answer
 * @property {SearchResult} result With the words put back.
 * @property {Sent[]} requests None if the text held nothing to search for.
 * @property {Map<string, string>} words What each hash that was sent stands for.
 */

const TIMEOUT_SECONDS = 30;

/** The site could not be reached, or refused. The message gives the cause and the remedy. */
export class SearchError extends Error {
  name = "SearchError";
}

export class Searcher {
  #base;

  /** @param {string | URL} baseUrl The address of the site's search page, in full. */
  constructor(baseUrl) {
    this.#base = new URL(baseUrl);
    if (!this.#base.pathname.endsWith("/")) this.#base.pathname += "/";
  }

  /**
   * @param {string} text A query as a person types it.
   * @param {{ offset?: number, limit?: number, signal?: AbortSignal }} [options]
   * @returns {Promise<Answer>}
   */
  async search(text, { offset = 0, limit = 10, signal } = {}) {
    if (!isSecureContext) {
      throw new SearchError("Browsers hash words only on HTTPS or localhost. Use an HTTPS page.");
    }
    const { request, words, truncated } = await parse(text);
    if (!(request.clauses.length || request.filters.length || request.after || request.before)) {
      const nothing = { hits: [], total: 0, unchecked: 0, words: [], facets: {} };
      return { result: { ...nothing, incomplete: false, truncated }, requests: [], words };
    }
    const body = JSON.stringify({ ...request, offset, limit });
    const sent = { method: "POST", url: this.#url("search"), body };
    /** @type {SearchResult} */
    const result = await send(sent, signal);
    for (const word of result.words) word.text = words.get(word.term) ?? word.term;
    return { result: { ...result, truncated }, requests: [sent], words };
  }

  /**
   * Returns what there is to search.
   * @param {{ signal?: AbortSignal }} [options]
   * @returns {Promise<Collection>}
   */
  collection({ signal } = {}) {
    return send({ method: "GET", url: this.#url("collection") }, signal);
  }

  /** @param {string} route */
  #url(route) {
    return new URL(`api/v1/${route}`, this.#base).href;
  }
}

/**
 * @param {Sent} request
 * @param {AbortSignal} [signal] When it aborts, its own reason is thrown, never a `SearchError`.
 */
async function send({ method, url, body }, signal) {
  const deadline = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const response = await fetch(url, {
    method,
    body,
    headers: body ? { "Content-Type": "application/json" } : {},
    credentials: "omit",
    referrerPolicy: "no-referrer",
    signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
  }).catch(() => null);
  // A proxy in front of a stopped site answers with a page of its own, not with JSON.
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  if (typeof answer?.error === "string") throw new SearchError(answer.error);
  throw new SearchError(
    response
      ? `The server answered ${response.status} with nothing usable. Try again shortly.`
      : `${new URL(url).host} did not answer. Check your connection, and that Hushfind is running.`,
  );
}
