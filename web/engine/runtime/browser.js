/** @file The limits of this browser: missing features, silent storage, metered data and memory. */

import { release } from "./numbers.js";

const STORAGE_SECONDS = 10;
const MOST_UNASKED_BYTES = 25_000_000;
const PRESSURE_BYTES = 2 ** 27; // V8 starts a collection once buffers have grown by half of this.
export const TOO_OLD =
  "This browser lacks features that Hushfind needs. Update it, or use another browser.";

/** Storage, workers and channels between tabs are not needed: the code does without them. */
export function isSupported() {
  try {
    new DecompressionStream("deflate-raw");
    return Boolean([].toSorted() && structuredClone(crypto.subtle.digest.name));
  } catch {
    return false;
  }
}

/**
 * Returns the answer of a browser's storage, or throws a `TimeoutError`.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T>}
 */
export function inTime(answer) {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new DOMException("Storage did not answer.", "TimeoutError"));
    const timer = setTimeout(giveUp, STORAGE_SECONDS * 1000);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Returns the most of the change log that may be downloaded at once without asking. */
export function unaskedBytes() {
  const { connection } = /** @type {{ connection?: { saveData: boolean } }} */ (navigator);
  return connection?.saveData ? 0 : MOST_UNASKED_BYTES;
}

/**
 * Prompts the browser to collect this thread's garbage. It does not count the memory of finished
 * streams, requests and layouts, so it lets several searches' worth pile up. It does count a
 * buffer, and one that is never written takes no memory.
 */
export function promptCollection() {
  try {
    release(new Uint8Array(PRESSURE_BYTES));
  } catch {
    // A browser that is short of addresses has collected before it refused.
  }
}
