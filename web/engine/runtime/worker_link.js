/** @file Calls a service, such as the searcher, in a worker if possible, or else in this thread. */

import { SearchError, UnreachableError } from "../errors.js";
import { tokens } from "../transport.js";

/** @import { OnProgress } from "../wire/results.js" */

/**
 * @typedef {"cost" | "load" | "refresh" | "search" | "read" | "browse" | "contents" | "amend" |
 *   "complete" | "list" | "stopList"} Method
 */
/** @typedef {new (api: string) => any} Service */
/**
 * @typedef {object} Connection
 * @property {(method: Method, parameters: unknown[], onProgress?: OnProgress) => Promise<any>} call
 * @property {() => void} start Starts the service before its first call.
 * @property {() => void} close
 */
/** @typedef {{ resolve: Function, reject: Function, onProgress?: Function }} Waiting */
/** @typedef {{ error?: unknown, refusal?: string, isSilent?: boolean }} Failure */

const NOT_STARTED = "The search engine could not start. Check your connection and reload the page.";
const NO_WORKERS = "This browser denies web workers to this site. Allow them, and reload the page.";

/**
 * @param {string} api The address of the site's API, ending in a slash.
 * @param {object} service
 * @param {?URL} service.script Its worker's address.
 * @param {() => Promise<Service>} service.load Gives its class.
 * @param {() => Worker} [service.worker] Starts its worker, in place of `script`.
 * @returns {Connection}
 */
export function connect(api, { script, load, worker }) {
  if (typeof Worker === "function" && script && script.origin === globalThis.origin) {
    worker ??= () => new Worker(script, { type: "module" });
  }
  return worker ? inWorker(api, worker) : inThisThread(api, load);
}

/**
 * Answers calls, as the worker's end of a connection.
 * @param {Service} Service
 */
export function serve(Service) {
  /** @type {any} */
  let service;
  addEventListener("message", async ({ data: { id, api, token, method, parameters } }) => {
    tokens.set(api, token);
    service ??= new Service(api);
    /** @param {number[]} progress */
    const onProgress = (...progress) => postMessage({ id, progress });
    try {
      postMessage({ id, value: await service[method](...parameters, onProgress) });
    } catch (error) {
      postMessage({ id, failure: described(error) });
    }
  });
}

/**
 * An error's class survives neither a message, nor the way from a module that was loaded late into
 * a page's joined script, which has classes of its own.
 * @param {any} error
 * @returns {Failure}
 */
function described(error) {
  if (error?.name !== "SearchError") return { error };
  return { refusal: error.message, isSilent: error.constructor.name === UnreachableError.name };
}

/** @param {Failure} failure */
function revived({ error, refusal, isSilent }) {
  return refusal === undefined ? error : new (isSilent ? UnreachableError : SearchError)(refusal);
}

/**
 * @param {string} api
 * @param {() => Worker} newWorker
 * @returns {Connection}
 */
function inWorker(api, newWorker) {
  /** @type {Map<number, Waiting>} */
  const calls = new Map();
  /** @type {?Worker} */
  let worker = null;
  let lastId = 0;

  /** @param {Error} reason */
  function stop(reason) {
    worker?.terminate();
    worker = null;
    for (const { reject } of calls.values()) reject(reason);
    calls.clear();
  }

  function start() {
    let started;
    try {
      started = newWorker();
    } catch {
      throw new SearchError(NO_WORKERS);
    }
    started.onerror = () => stop(new SearchError(NOT_STARTED));
    started.onmessage = ({ data: { id, progress, value, failure } }) => {
      const waiting = calls.get(id);
      if (progress) return waiting?.onProgress?.(...progress);
      calls.delete(id);
      if (failure) waiting?.reject(revived(failure));
      else waiting?.resolve(value);
    };
    return started;
  }

  return {
    call: (method, parameters, onProgress) =>
      new Promise((resolve, reject) => {
        const token = tokens.get(api);
        (worker ??= start()).postMessage({ id: ++lastId, api, token, method, parameters });
        calls.set(lastId, { resolve, reject, onProgress });
      }),
    start: () => void (worker ??= start()),
    close: () => stop(new DOMException("The searcher was closed.", "AbortError")),
  };
}

/**
 * @param {string} api
 * @param {() => Promise<Service>} load
 * @returns {Connection}
 */
function inThisThread(api, load) {
  const service = load().then(
    (Service) => new Service(api),
    () => Promise.reject(new SearchError(NOT_STARTED)),
  );
  return {
    call: (method, parameters, onProgress) =>
      service
        .then((started) => started[method](...parameters, onProgress))
        .catch((error) => Promise.reject(revived(described(error)))),
    start: () => {},
    close: () => void service.then((started) => started.close()),
  };
}
