/**
 * @file Every request leaves from here, with no cookie and no referrer. The only retry is for a
 * private site, whose first refusal makes the browser send the reader key from then on.
 */

import { ForbiddenError, NotFoundError, SearchError, UnreachableError } from "./errors.js";
import { collect, parseJson } from "./runtime/streams.js";

/** @import { Bytes } from "./runtime/numbers.js" */

/** @typedef {{ method: string, url: string, body?: string | Bytes }} Outgoing */
/**
 * @typedef {object} Options
 * @property {number} [mostBytes] The answer is cut off one byte past this.
 * @property {number} [silenceSeconds] How long the server may send nothing.
 * @property {(bytes: number) => void} [onBytes]
 * @property {AbortSignal} [signal] When it aborts, its own reason is thrown.
 */

const MAX_REFUSAL_BYTES = 100_000;
/** @type {Record<number, typeof SearchError>} */
const REFUSALS = { 403: ForbiddenError, 404: NotFoundError };

/** @type {Set<string>} The sites that have asked for a reader key. */
const privateSites = new Set();
/** @type {Map<string, string | undefined>} What programs gave as a token, by the API's address. */
export const tokens = new Map();

/**
 * Returns the body of a successful answer.
 * @param {Outgoing} request
 * @param {Options} [options]
 * @returns {Promise<Bytes>}
 */
export async function send({ method, url, body }, options = {}) {
  const { mostBytes = Infinity, silenceSeconds = 30, onBytes, signal } = options;
  signal?.throwIfAborted();
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const watch = () => setTimeout(stop, silenceSeconds * 1000);
  const type = typeof body === "string" ? "application/json" : "application/octet-stream";
  const credentials = isPrivate(url) ? "same-origin" : "omit";
  const token = tokens.get(`${siteOf(url)}/api/v1/`);
  let timer = watch();
  let response, content;
  signal?.addEventListener("abort", stop);
  try {
    response = await fetch(url, {
      method,
      body,
      headers: {
        ...(body && { "Content-Type": type }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      credentials,
      cache: "no-store", // Or Chromium makes a second try wait for the answer to the first.
      referrerPolicy: "no-referrer",
      signal: stopper.signal,
    });
    const { ok } = response;
    content = await collect(response.body, ok ? mostBytes : MAX_REFUSAL_BYTES, (bytes) => {
      clearTimeout(timer);
      timer = watch();
      if (ok) onBytes?.(bytes);
    });
  } catch {
    signal?.throwIfAborted();
    throw new UnreachableError(
      `${new URL(url).host} did not answer. Check your connection, and that Hushfind is running.`,
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
  if (response.ok) return content;
  if (response.status === 401 && credentials === "omit" && !token) {
    privateSites.add(siteOf(url));
    // A blind read is never sent twice.
    if (typeof body !== "object") return send({ method, url, body }, options);
  }
  const reason = jsonOrNull(content)?.error;
  const Refusal = REFUSALS[response.status] ?? SearchError;
  throw new Refusal(typeof reason === "string" ? reason : unusable(response.status));
}

/** @param {string} url Says whether its site has asked this thread for a reader key. */
export function isPrivate(url) {
  return privateSites.has(siteOf(url));
}

/** @param {string} url */
function siteOf(url) {
  return url.split("/api/v1/")[0];
}

/**
 * Returns the JSON of a successful answer.
 * @param {Outgoing} request
 * @param {Options} [options]
 */
export async function call(request, options) {
  const answer = jsonOrNull(await send(request, options));
  if (!answer) throw new SearchError(unusable(200));
  return answer;
}

/**
 * A proxy in front of a stopped site answers with a page of its own, not with JSON.
 * @param {Bytes} content
 */
function jsonOrNull(content) {
  try {
    return parseJson(content);
  } catch {
    return null;
  }
}

/** @param {number} status */
function unusable(status) {
  return `The server answered ${status} with nothing usable. Try again shortly.`;
}
