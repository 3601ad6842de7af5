/**
 * @file Holds the newest files of the log, so that words can be tried on them with no request.
 *
 * Which files those are depends on the listing alone, so every browser holds the same, with or
 * without a watch. They are kept in Cache Storage, or where that is denied, for this visit.
 */

import { whileReachable } from "../engine/errors.js";
import { inTime } from "../engine/runtime/browser.js";
import { matchesIn } from "../engine/watching/alerts.js";
import { API, download, unpack } from "../engine/watching/log.js";

/** @import { Bytes } from "../engine/runtime/numbers.js" */
/** @import { Log, LogFile, Match } from "../engine/wire/changes.js" */
/** @import { Downloaded } from "./reader.js" */

/**
 * @typedef {object} Trial What a query matches in the files that are held.
 * @property {Match[]} matches The newest first.
 * @property {?string} since When the oldest change in those files was seen. Null if none is held.
 * @property {LogFile[]} lacking The other files, the newest first.
 */

const RECENT_BYTES = 1_000_000;
const RECENT_FILES = 14;
const CACHE = `hushfind log ${API}`;

/** @type {Map<string, Bytes>} By name. */
const held = new Map();
/** @type {Pick<Log, "files" | "sites">} */
let listing = { files: [], sites: [] };

/**
 * Brings the recent files up to date, and drops those that the log has replaced.
 * @param {Log} log
 * @param {Downloaded[]} downloaded What has just come, and need not come again.
 * @param {(file: LogFile) => boolean} mayDownload
 */
export async function holdRecent(log, downloaded, mayDownload) {
  const recent = newestWithin(log.files.slice(-RECENT_FILES).reverse(), RECENT_BYTES);
  const cache = await inTime((async () => caches.open(CACHE))()).catch(() => null);
  for (const file of recent.filter(({ name }) => !held.has(name))) {
    const kept = await cache?.match(keyOf(file)).catch(() => null);
    const packed = kept
      ? new Uint8Array(await kept.arrayBuffer())
      : (downloaded.find((each) => each.file.name === file.name)?.packed ??
        (mayDownload(file) && (await whileReachable(() => download(file, () => {})))));
    if (!(packed instanceof Uint8Array)) continue;
    held.set(file.name, /** @type {Bytes} */ (packed));
    if (!kept) await cache?.put(keyOf(file), new Response(held.get(file.name))).catch(() => {});
  }
  for (const name of held.keys()) {
    if (!log.files.some((file) => file.name === name)) held.delete(name);
  }
  for (const { url } of (await cache?.keys()) ?? []) {
    if (!recent.map(keyOf).includes(url)) await cache?.delete(url);
  }
  listing = log;
}

/** Returns the sites of the last listing, if there has been one. */
export function listedSites() {
  return listing.sites.length ? listing.sites : undefined;
}

/** @param {LogFile} file */
export function heldContent({ name }) {
  return held.get(name);
}

/**
 * Downloads more files, for this visit. Only a press on a button that says so may lead here.
 * @param {LogFile[]} files
 */
export async function holdAlso(files) {
  for (const file of files) held.set(file.name, await download(file, () => {}));
}

/**
 * Matches a query in this thread, as starting a worker would fetch its script.
 * @param {string} query
 * @returns {Promise<Trial>}
 */
export async function tryOnHeld(query) {
  const { files, sites } = listing;
  /** @type {Trial} */
  const trial = { matches: [], since: null, lacking: [] };
  for (const file of files.toReversed()) {
    const packed = held.get(file.name);
    if (!packed) trial.lacking.push(file);
    else {
      const part = await unpack(packed);
      trial.matches = trial.matches.concat(matchesIn(part, [query], sites)[0].reverse());
      if (!trial.lacking.length) trial.since = part.changes[0]?.seen ?? trial.since;
    }
  }
  return trial;
}

/**
 * Returns as many of the first files as fit.
 * @param {LogFile[]} files The newest first.
 * @param {number} room In bytes.
 */
export function newestWithin(files, room) {
  return files.filter(({ bytes }) => (room -= bytes) >= 0);
}

/** @param {LogFile} file */
function keyOf({ name }) {
  return `${API}changes/files/${name}`;
}
