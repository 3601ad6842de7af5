/** @file Reaches the engine: in a worker where there can be one, and otherwise in this thread. */

import { SearchError } from "./errors.js";

/** @import { OnProgress } from "../wire.js" */

/** @typedef {"cost" | "load" | "refresh" | "search" | "read"} Method */
/**
 * @typedef {object} Connection
 * @property {(method: Method, parameters: unknown[], onProgress?: OnProgress) => Promise<any>} call
 * @property {() => void} close
 */
/** @typedef {{ resolve: Function, reject: Function, onProgress?: Function }} Waiting */

const NOT_STARTED = "The search engine could not start. Check your connection and reload the page.";

/**
 * @param {string} api The address of the site's API, ending in a slash.
 * @returns {Connection}
 */
export function connect(api) {
  const script = new URL("worker.js", import.meta.url);
  const possible = typeof Worker === "function" && script.origin === globalThis.origin;
  return possible ? inWorker(api, script) : inThisThread(api);
}

/**
 * @param {string} api
 * @param {URL} script
 * @returns {Connection}
 */
function inWorker(api, script) {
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
    const started = new Worker(script, { type: "module" });
    started.onerror = () => stop(new SearchError(NOT_STARTED));
    started.onmessage = ({ data: { id, progress, value, refusal, error } }) => {
      const waiting = calls.get(id);
      if (progress) return waiting?.onProgress?.(...progress);
      calls.delete(id);
      if (refusal !== undefined) waiting?.reject(new SearchError(refusal));
      else if (error) waiting?.reject(error);
      else waiting?.resolve(value);
    };
    return started;
  }

  return {
    call: (method, parameters, onProgress) =>
      new Promise((resolve, reject) => {
        (worker ??= start()).postMessage({ id: ++lastId, api, method, parameters });
        calls.set(lastId, { resolve, reject, onProgress });
      }),
    close: () => stop(new DOMException("The searcher was closed.", "AbortError")),
  };
}

/**
 * @param {string} api
 * @returns {Connection}
 */
function inThisThread(api) {
  /** @type {Promise<any>} */
  const engine = import("./engine.js").then(
    ({ Engine }) => new Engine(api),
    () => Promise.reject(new SearchError(NOT_STARTED)),
  );
  return {
    call: async (method, parameters, onProgress) =>
      (await engine)[method](...parameters, onProgress),
    close: () => void engine.then((started) => started.close()),
  };
}
