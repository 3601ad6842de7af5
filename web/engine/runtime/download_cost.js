/** @file What a snapshot costs a visitor, and when they must be asked first. */

/** @import { Cost } from "../wire/search.js" */

const MOST_UNASKED_BYTES = 25_000_000;

/** @param {Cost} cost */
export function bytesOf({ firstBytes, laterBytes }) {
  return firstBytes + laterBytes;
}

/** @param {Cost} cost */
export function needsAsking(cost) {
  return bytesOf(cost) > unaskedBytes();
}

/** Returns the most that may be downloaded at once without asking. */
export function unaskedBytes() {
  const { connection } = /** @type {{ connection?: { saveData: boolean } }} */ (navigator);
  return connection?.saveData ? 0 : MOST_UNASKED_BYTES;
}
