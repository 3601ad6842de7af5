/**
 * @file Brings the watches up to date with the hub's log.
 *
 * What is downloaded depends on how far this browser has read, never on the words. A browser with
 * no watch downloads the same, unless that is so much that it would have to ask.
 */

import { needsAsking } from "../blind/cost.js";
import { SearchError } from "../blind/errors.js";
import { fetchLog } from "./log.js";
import { advance, enter } from "./store.js";

/** @import { OnProgress } from "../wire.js" */
/** @import { Log } from "./wire.js" */
/** @import { Job } from "./worker.js" */

/**
 * @typedef {object} Options
 * @property {boolean} [frugal] Whether any download at all is too large to make unasked.
 * @property {number} [agreedBytes]
 * @property {OnProgress} [onProgress]
 */

const TRIES = 3;
const NOT_STARTED = "Watches could not be checked. Check your connection and reload the page.";
const UNSETTLED = "The change log is changing faster than it downloads. Try again shortly.";

/**
 * Returns the size of a download that waits for the visitor's consent, or 0 once up to date.
 * @param {Log} log
 * @param {Options} [options]
 */
export async function check(log, { frugal = false, agreedBytes = 0, onProgress } = {}) {
  for (let tries = 0; tries < TRIES; tries++) {
    if (tries) log = await fetchLog();
    const { watches, after } = await enter(log);
    const files = log.files.filter(({ last }) => last > after);
    const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
    if (!files.length) return 0;
    const large = frugal || needsAsking({ firstBytes: bytes, laterBytes: 0, searchBytes: 0 });
    if (large && bytes > agreedBytes) {
      if (watches.length) return bytes;
      await advance(log.name, log.latest, []);
      return 0;
    }
    if (await inWorker({ log, files, watches }, (loaded) => onProgress?.(loaded, bytes))) return 0;
  }
  throw new SearchError(UNSETTLED);
}

/** Asks the browser not to clear the watches when it is short of room. Says whether it agreed. */
export async function askToPersist() {
  return navigator.storage.persist().catch(() => false);
}

/**
 * @param {Job} job
 * @param {(loadedBytes: number) => void} onBytes
 * @returns {Promise<boolean>} False if a file had been replaced.
 */
function inWorker(job, onBytes) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const outcome = new Promise((resolve, reject) => {
    worker.onerror = () => reject(new SearchError(NOT_STARTED));
    worker.onmessage = ({ data: { loadedBytes, complete, refusal, error } }) => {
      if (loadedBytes !== undefined) onBytes(loadedBytes);
      else if (complete !== undefined) resolve(complete);
      else reject(error ?? new SearchError(refusal));
    };
  });
  worker.postMessage(job);
  return outcome.finally(() => worker.terminate());
}
