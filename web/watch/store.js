/**
 * @file Keeps watches and their matches in IndexedDB.
 *
 * A watch's cursor moves in the transaction that stores its matches, so neither a closed tab nor a
 * second one can lose a match or keep it twice.
 */

import { SearchError } from "../engine/errors.js";
import { inTime } from "../engine/runtime/browser.js";
import { itemKey } from "../engine/watching/alerts.js";
import { API } from "../engine/watching/log.js";
import { hasRead, including, isRepeat, remembering, upTo } from "../engine/watching/progress.js";
import { requireSupported } from "../engine/watching/rules.js";

/** @import { Change, Log, Match, Progress, Range, Watch, WatchedSite } from "../engine/wire/changes.js" */

/**
 * @typedef {object} Position Where this browser stands in the log, with or without watches.
 * @property {string} log
 * @property {number} latest The highest id that the hub has announced.
 * @property {number} cursor Every id up to this one has been downloaded or passed over.
 * @property {Range[]} [done] The later ids that have been downloaded.
 */
/** @typedef {Record<"position" | "watches" | "matches", IDBObjectStore>} Tables */

const NAME = `hushfind watches ${API}`;
const TABLES = ["position", "watches", "matches"];
// The records of `position`.
const HERE = "here";
const KEYS = "keys";
const SITES = "sites";

/** The browser keeps nothing for this site, or nothing more. */
class StorageError extends SearchError {
  message =
    "This browser gives this site no storage, or has no room left, so it cannot keep watches. " +
    "Allow cookies and site data here, or use “hushfind watch” in a terminal.";
}

/** @type {?Promise<IDBDatabase>} */
let database = null;
const otherTabs = openChannel();
const thisTab = new EventTarget();

/** @param {() => void} listener Called when another tab has changed something. */
export function onChangeElsewhere(listener) {
  otherTabs?.addEventListener("message", listener);
}

/** @param {() => void} listener Called when this tab has added or removed a watch. */
export function onWatchesChanged(listener) {
  thisTab.addEventListener("change", listener);
}

/** @returns {Promise<(Watch & { unread: number })[]>} */
export function listWatches() {
  return transact("readonly", async ({ watches, matches }) => {
    const counted = (await result(watches.getAll())).map(async (watch) => {
      return { ...watch, unread: new Set(await unreadItems(matches, watch.query)).size };
    });
    return Promise.all(counted);
  });
}

/** Counts a change once, however many watches it matches and however many pages its group has. */
export function countUnread() {
  return transact("readonly", async ({ watches, matches }) => {
    const queries = await result(watches.getAllKeys());
    const items = await Promise.all(queries.map((query) => unreadItems(matches, String(query))));
    return new Set(items.flat()).size;
  });
}

/**
 * @param {string} query
 * @returns {Promise<Match[]>} The newest first.
 */
export async function listMatches(query) {
  const found = await transact("readonly", ({ matches }) => result(matches.getAll(under(query))));
  return found.reverse();
}

/**
 * Adds those that are not there yet, and returns how many that was. If one cannot be watched, none
 * is. The matches that they come with are kept too, and one that was read anywhere stays read.
 * @param {Watch[]} added
 */
export async function addWatches(added) {
  for (const { query } of added) requireSupported(query);
  const count = await transact("readwrite", async ({ position, watches, matches }) => {
    const here = await result(position.get(HERE));
    let count = 0;
    for (const { matches: own = [], ...watch } of added) {
      for (const match of own.map((each) => ({ ...each, query: watch.query }))) {
        if (!match.unread || !(await result(matches.count(keyOf(match))))) matches.put(match);
      }
      if (await result(watches.count(watch.query))) continue;
      watches.put(here && watch.log === undefined ? placed(watch, here) : watch);
      count += 1;
    }
    const changes = added.flatMap(({ matches = [] }) => matches.map(({ change }) => change));
    position.put(remembering((await result(position.get(KEYS))) ?? {}, changes), KEYS);
    return count;
  });
  thisTab.dispatchEvent(new Event("change"));
  return count;
}

/** @param {string} query */
export async function removeWatch(query) {
  await transact("readwrite", async ({ watches, matches }) => {
    watches.delete(query);
    matches.delete(under(query));
  });
  thisTab.dispatchEvent(new Event("change"));
}

/** @param {Match[]} read Their changes are read under every watch that has them. */
export function markRead(read) {
  return transact("readwrite", async ({ watches, matches }) => {
    for (const query of await result(watches.getAllKeys())) {
      for (const match of read) {
        const own = await result(matches.get(keyOf({ ...match, query: String(query) })));
        if (own) matches.put({ ...own, unread: 0 });
      }
    }
  });
}

/**
 * Returns each site as it was when this browser first saw it, or when its news was last dismissed.
 * @param {WatchedSite[]} sites Those that there are now.
 * @returns {Promise<WatchedSite[]>}
 */
export function knownSites(sites) {
  return transact("readwrite", async ({ position }) => {
    /** @type {WatchedSite[]} */
    const before = (await result(position.get(SITES))) ?? [];
    const known = [...before, ...sites.filter(({ id }) => !before.some((own) => own.id === id))];
    position.put(known, SITES);
    return known;
  });
}

/** @param {WatchedSite[]} sites */
export function acknowledgeSites(sites) {
  return transact("readwrite", async ({ position }) => void position.put(sites, SITES));
}

/**
 * Takes note of the hub's log, and returns this browser's position and the watches.
 * @param {Log} log
 */
export function enter({ name, latest, files }) {
  const deleted = files.length ? files[0].first - 1 : latest;
  return transact("readwrite", async ({ position, watches }) => {
    const before = (await result(position.get(HERE))) ?? {};
    const here = { log: name, latest, ...progressIn({ log: name, latest }, before) };
    const all = (await result(watches.getAll())).map((stored) => {
      const watch = placed(stored, here);
      const lapsed = watch.lapsed || (stored.log === name && watch.cursor < deleted);
      return { ...watch, ...including(watch, [0, deleted]), lapsed };
    });
    position.put(here, HERE);
    for (const watch of all) watches.put(watch);
    return { here, watches: all };
  });
}

/**
 * Stores what a range of the log held for some watches, and notes that they have read it.
 * @param {string} log
 * @param {Range} range
 * @param {Change[]} changes Those to know again if a restored hub finds them a second time.
 * @param {{ watch: Watch, found: Match[] }[]} outcomes Each watch as it was matched.
 */
export function advance(log, range, changes, outcomes) {
  return transact("readwrite", async ({ position, watches, matches }) => {
    const here = await result(position.get(HERE));
    if (here?.log === log) {
      const latest = Math.max(here.latest, range[1]);
      position.put({ log, latest, ...including(here, range) }, HERE);
    }
    const keys = (await result(position.get(KEYS))) ?? {};
    position.put(remembering(keys, changes), KEYS);
    for (const { watch, found } of outcomes) {
      // Meanwhile another tab may have moved it on, removed it, or imported it from further back.
      const now = await result(watches.get(watch.query));
      if (now?.log !== log || now.cursor < (watch.cursor ?? 0)) continue;
      for (const match of found) {
        if (hasRead(now, match.change.id) || isRepeat(keys, match.change)) continue;
        if (!(await result(matches.count(keyOf(match))))) matches.put(match);
      }
      watches.put({ ...now, ...including(now, range) });
    }
  });
}

/**
 * Marks the stored matches of documents that have since been withdrawn, or have returned.
 * @param {Map<string, Pick<Change, "id" | "withdrawn">>} newest Each document's, by its URL.
 */
export function noteWithdrawals(newest) {
  return transact("readwrite", async ({ matches }) => {
    for (const match of await result(matches.getAll())) {
      const { change } = match;
      const { id = 0, withdrawn = false } = newest.get(change.url) ?? {};
      const isWithdrawal = change.withdrawn && change.kind === "removed";
      if (id <= change.id || isWithdrawal || withdrawn === Boolean(change.withdrawn)) continue;
      matches.put({ ...match, change: { ...change, withdrawn } });
    }
  });
}

/**
 * Returns a watch with its place in the hub's log.
 * @param {Watch} watch
 * @param {Position} here
 */
function placed(watch, here) {
  const { query, name, lapsed = false } = watch;
  return { query, name, log: here.log, lapsed, ...progressIn(here, watch) };
}

/**
 * Returns how much of the hub's log counts as read: none by a reader that followed another log, as
 * a restored hub reuses ids, and all by a new one. The browser and its watches go by this one
 * rule, so that a watch needs no file that a browser without one would leave.
 * @param {Pick<Position, "log" | "latest">} current
 * @param {Partial<Progress> & { log?: string }} reader
 */
function progressIn(current, { log = current.log, cursor = Infinity, done }) {
  return upTo(log === current.log ? { cursor, done } : { cursor: 0 }, current.latest);
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(tables: Tables) => Promise<T>} work May await nothing but the tables' own requests.
 */
async function transact(mode, work) {
  try {
    const transaction = (await (database ??= inTime(open()))).transaction(TABLES, mode);
    const [position, watches, matches] = TABLES.map((name) => transaction.objectStore(name));
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [value] = await Promise.all([work({ position, watches, matches }), committed]);
    if (mode === "readwrite") otherTabs?.postMessage(null);
    return value;
  } catch (error) {
    database = null;
    throw error instanceof DOMException ? new StorageError() : error;
  }
}

/** Returns null where there is no channel, as in Firefox with cookies blocked. */
function openChannel() {
  try {
    return new BroadcastChannel(NAME);
  } catch {
    return null;
  }
}

async function open() {
  if (!globalThis.indexedDB) throw new StorageError();
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => {
    const created = request.result;
    created.createObjectStore("position");
    created.createObjectStore("watches", { keyPath: "query" });
    created
      .createObjectStore("matches", { keyPath: ["query", "change.seen", "change.id"] })
      .createIndex("unread", ["query", "unread"]);
  };
  return result(request);
}

/**
 * @param {IDBObjectStore} matches
 * @param {string} query
 */
async function unreadItems(matches, query) {
  /** @type {Match[]} */
  const unread = await result(matches.index("unread").getAll([query, 1]));
  return unread.map(({ change }) => itemKey(change));
}

/** @param {Match} match */
function keyOf({ query, change }) {
  return [query, change.seen, change.id];
}

/**
 * Returns the keys of a watch's matches. An array sorts after every string.
 * @param {string} query
 */
function under(query) {
  return IDBKeyRange.bound([query], [query, []]);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
