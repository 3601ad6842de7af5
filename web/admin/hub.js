/** @file Asks the hub, with the admin token. The token is kept for this tab alone. */

import { labels } from "./wording.js";

const KEY = "hushfind-admin-token";
const UNAUTHORIZED = 401;

/** The hub refused, or was not there. The message is for the operator. */
export class HubError extends Error {}

/** Fires `refused` when the hub turns the token down, and `changed` when a request altered it. */
export const hub = new EventTarget();

/** Where this page found the hub, without any reader key that its address carried. */
export const ADDRESS = new URL(".", location.origin + location.pathname).href;

let token = stored((storage) => storage.getItem(KEY)) ?? "";
let session = new AbortController();

export const hasToken = () => token !== "";

/** @param {string} given Empty signs out. Answers to the token before it are dropped. */
export function useToken(given) {
  session.abort();
  session = new AbortController();
  token = given;
  stored((storage) => (given ? storage.setItem(KEY, given) : storage.removeItem(KEY)));
}

/**
 * @param {string} path
 * @param {number} [patienceSeconds]
 */
export function read(path, patienceSeconds = 60) {
  return ask("GET", path, undefined, AbortSignal.timeout(patienceSeconds * 1000));
}

/**
 * @param {string} path Of a route that gives CSV.
 * @returns {Promise<Blob>}
 */
export function download(path) {
  return ask("GET", path, undefined);
}

/**
 * Waits as long as it takes, since a check or a removal goes on whether or not anyone waits.
 * @param {"POST" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 */
export async function change(method, path, body) {
  const answer = await ask(method, path, body);
  hub.dispatchEvent(new Event("changed"));
  return answer;
}

/**
 * Runs some work, and hands on why the hub would not do it. After signing out it says nothing.
 * @param {() => Promise<void>} work
 * @param {(message: string) => void} explain
 */
export async function attempt(work, explain) {
  const { signal } = session;
  try {
    await work();
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    if (!signal.aborted) explain(error.message);
  }
}

/**
 * Asks without firing `changed`, as for a preview of what a change would do.
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {AbortSignal[]} deadline
 * @returns {Promise<any>}
 */
export async function ask(method, path, body, ...deadline) {
  const request = new AbortController();
  const { signal } = request;
  for (const reason of [session.signal, ...deadline]) {
    reason.addEventListener("abort", () => request.abort(), { signal });
  }
  let response, answer;
  try {
    response = await fetch(`${ADDRESS}api/v1/${path}`, {
      method,
      body: JSON.stringify(body),
      // A header cannot hold every character, and no token has those that it cannot.
      headers: {
        Authorization: `Bearer ${token.replace(/[^ -~]/g, "?")}`,
        "Content-Type": "application/json",
      },
      credentials: "omit",
      signal,
    });
    // A proxy in front of a stopped hub answers with a page of its own, which fails here.
    const isFile = response.headers.get("Content-Type")?.startsWith("text/csv");
    answer = response.status === 204 ? null : await (isFile ? response.blob() : response.json());
  } catch {
    throw new HubError(labels.away);
  } finally {
    request.abort(); // This takes its listeners off the session.
  }
  if (response.ok) return answer;
  if (response.status === UNAUTHORIZED) hub.dispatchEvent(new Event("refused"));
  throw new HubError(answer?.error ?? labels.away);
}

/**
 * Where the browser forbids storage, the token lasts until the page is reloaded.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
