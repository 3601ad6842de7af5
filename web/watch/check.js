/**
 * @file Brings the watches up to date with the hub's log.
 *
 * What is downloaded unasked depends on this browser's position in the log alone, so it is the
 * same with and without a watch. Every request leaves before any matching, whose duration depends
 * on the words and would show.
 */

import { NotFoundError, SearchError, UnreachableError } from "../engine/errors.js";
import { unaskedBytes } from "../engine/runtime/browser.js";
import { connect } from "../engine/runtime/worker_link.js";
import { API, download, fetchLog } from "../engine/watching/log.js";
import { including, unreadFiles } from "../engine/watching/progress.js";
import { Reader } from "./reader.js";
import { heldContent, holdRecent } from "./recent.js";
import { enter, knownSites, listWatches } from "./store.js";

/** @import { Log, LogFile, Progress } from "../engine/wire/changes.js" */
/** @import { OnProgress } from "../engine/wire/results.js" */
/** @import { Downloaded, Failure } from "./reader.js" */

/**
 * @typedef {object} Options
 * @property {boolean} [frugal] Whether any download at all is too large to make unasked.
 * @property {number} [agreedBytes] What the visitor has agreed to download for their watches.
 * @property {OnProgress} [onProgress]
 */
/**
 * @typedef {object} Outcome
 * @property {number} waitingBytes The size of the files that watches need and that were not tried.
 * @property {Failure[]} failures The files that could not be had. The next check tries them again.
 */

const LISTINGS = 3;
const MAX_UNANSWERED = 3;
const READER = { script: new URL("worker.js", import.meta.url), load: async () => Reader };

/**
 * @param {Log} log
 * @param {Options} [options]
 * @returns {Promise<Outcome>}
 */
export async function check(log, { frugal = false, agreedBytes = 0, onProgress } = {}) {
  const { here, watches } = await enter(log);
  await knownSites(log.sites);
  const room = Math.max(frugal ? 0 : unaskedBytes(), agreedBytes);
  const readers = agreedBytes ? watches : [here];
  const { listed, downloaded, failures } = await downloadUnread(log, readers, room, onProgress);
  /** @param {LogFile} file */
  const hasFailed = ({ name }) => failures.some(({ file }) => file.name === name);
  await holdRecent(listed, downloaded, (file) => !frugal && unaskedBytes() > 0 && !hasFailed(file));
  if (downloaded.length) {
    const reader = connect(API, READER);
    failures.push(...(await reader.call("read", [listed, downloaded]).finally(reader.close)));
  }
  const held = (await needed(listed)).flatMap((file) => {
    const packed = heldContent(file);
    return packed && !hasFailed(file) ? { file, packed } : [];
  });
  // In this thread, as only a watch needs these, and starting a worker fetches its script.
  if (held.length) failures.push(...(await new Reader().read(listed, held)));
  const waiting = (await needed(listed)).filter((file) => !hasFailed(file));
  return { waitingBytes: sizeOf(waiting), failures };
}

/**
 * Returns the files that some watch has yet to read.
 * @param {Log} log
 */
async function needed({ name, files }) {
  const placed = (await listWatches()).filter((watch) => watch.log === name);
  return unreadFiles(files, /** @type {Progress[]} */ (placed));
}

/** Asks the browser not to clear the watches when it is short of room. It may never answer. */
export function askToPersist() {
  navigator.storage?.persist?.().catch(() => {});
}

/**
 * Downloads as many unread files as there is room for, the newest first. The rest wait for the
 * next check.
 * @param {Log} log
 * @param {Progress[]} readers
 * @param {number} room In bytes.
 * @param {OnProgress} [onProgress]
 */
async function downloadUnread(log, readers, room, onProgress) {
  /** @type {Downloaded[]} */
  const downloaded = [];
  const total = Math.min(room, sizeOf(unreadFiles(log.files, readers)));
  let loaded = 0;
  /** @param {number} bytes */
  const onBytes = (bytes) => onProgress?.((loaded += bytes), Math.max(loaded, total));
  for (let listings = 1; ; listings++) {
    /** @type {Failure[]} */
    const failures = [];
    let [isReplaced, unanswered] = [false, 0];
    for (const file of unreadFiles(log.files, readers).reverse()) {
      if (file.bytes > room) continue;
      try {
        downloaded.push({ file, packed: await download(file, onBytes) });
        readers = readers.map((progress) => including(progress, file.range));
        [room, unanswered] = [room - file.bytes, 0];
      } catch (error) {
        if (!(error instanceof SearchError)) throw error;
        failures.push({ file, reason: error.message });
        if (error instanceof NotFoundError) isReplaced = true;
        else if (error instanceof UnreachableError && ++unanswered === MAX_UNANSWERED) break;
      }
    }
    const newer = isReplaced && listings < LISTINGS ? await fetchLog() : null;
    if (newer?.name !== log.name) return { listed: log, downloaded, failures };
    log = newer;
  }
}

/** @param {{ bytes: number }[]} files */
function sizeOf(files) {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}
