/** @file The order in which a snapshot's files are fetched: all at once, and then the vocabulary. */

import { Vocabulary } from "../spelling/vocabulary.js";
import { firstFiles } from "../wire/snapshot.js";

/** @import { Files } from "../snapshot/files.js" */
/** @import { File, Segment } from "../wire/snapshot.js" */
/** @import { Bytes } from "./numbers.js" */

// With this much still to come, the vocabulary is asked for, so that a fast line is never idle.
const ROUND_TRIP_BYTES = 250_000;

/**
 * Returns a `fetch` for files that are already on their way, and the vocabulary that follows them.
 * @param {Files} files
 * @param {Segment[]} segments
 * @param {(bytes: number) => void} onBytes
 */
export function startDownloads(files, segments, onBytes) {
  const vocabularies = segments.map(({ vocabulary }) => vocabulary);
  /** @type {Map<string, Promise<Bytes>>} */
  const started = new Map();
  const nearlyThere = new Promise((resolve, reject) => {
    let left = 0;
    /** @param {number} bytes */
    const advance = (bytes) => {
      onBytes(bytes);
      if ((left -= bytes) <= ROUND_TRIP_BYTES) resolve(null);
    };
    for (const file of firstFiles(segments)) {
      if (vocabularies.includes(file) || started.has(file.name)) continue;
      left += file.bytes;
      started.set(file.name, files.fetch(file, advance));
    }
    // Small files need no wait, but their requests must leave first.
    setTimeout(() => advance(0));
    Promise.all(started.values()).then(resolve, reject);
  });

  /** @param {File} file Its reader may use its bytes up, so they are handed over once. */
  function fetch(file) {
    const content = started.get(file.name) ?? files.fetch(file, onBytes);
    started.delete(file.name);
    return content;
  }

  const vocabulary = nearlyThere.then(() => Vocabulary.open(segments, fetch));
  vocabulary.catch(() => {}); // If another file fails, nothing is left to wait for this one.
  return { fetch, vocabulary };
}
