/** @file What the console reads. `hushfind/wire/sites.py` and `operating.py` describe it all. */

/**
 * @typedef {Record<
 *   "queued" | "leased" | "waiting" | "ocr" | "browser" | "done" | "skipped" | "capped" | "failed",
 *   number
 * >} Progress
 */
/**
 * @typedef {object} Site It also has a field for each of its options.
 * @property {number} id
 * @property {"crawl" | "folder" | "import"} kind
 * @property {string} source
 * @property {string} label
 * @property {boolean} paused
 * @property {?string} checked
 * @property {"ok" | "unreachable" | "blocked" | "unhealthy"} health
 * @property {string[]} hints
 * @property {number} doubted
 * @property {import("../engine/wire/changes.js").Doubt[]} doubts
 * @property {number} documents
 * @property {Progress} urls
 * @property {?string} problem
 */
/** @typedef {"read" | "partial" | "pending" | "skipped" | "failed" | "unfollowed"} Outcome */
/** @typedef {{ url: string, detail: string, linked_from: ?string }} FoundUrl */
/**
 * @typedef {object} Status
 * @property {Site[]} sites
 * @property {string} version
 * @property {number} documents
 * @property {number} unindexed
 * @property {number} damaged
 * @property {boolean} rebuilding
 * @property {{ pages: number, seconds_left: ?number }} ocr
 * @property {("ocr" | "browser" | "folder")[]} lacking
 * @property {?string} problem
 */
/** @typedef {{ reason: string, count: number, outcomes: Counts, examples: FoundUrl[] }} Reason */
/** @typedef {Partial<Record<Outcome | "found", number>>} Counts */
/** @typedef {{ url: string, leads_to: ?string, reason: string, pages: string[] }} BrokenLink */
/**
 * @typedef {{ site: Site, coverage: Counts, reasons: Reason[], broken_links: BrokenLink[] }}
 *   SiteReport
 */
/**
 * @typedef {{ url: string, explanation: string, depth: ?number } &
 *   Record<"fetched" | "next_fetch" | "withdrawn", ?string>} Why
 */
/** @typedef {Record<"documents" | "older_versions" | "changes" | "bytes", number>} Holdings */

/**
 * @typedef {object} Worker
 * @property {number} id
 * @property {string} name
 * @property {?string} seen
 * @property {?string} release
 * @property {number} leases
 * @property {number} reports
 */
/** @typedef {{ time: string, documents: number, fetched: number }} Sample */
/** @typedef {{ depth: number, urls: number }} Depth */
/**
 * @typedef {{ published: string, level: boolean, first_visit_bytes: number, search_bytes: number }}
 *   SnapshotCost
 */
/**
 * @typedef {object} Overview
 * @property {Worker[]} workers
 * @property {Sample[]} samples The last is of the moment of asking.
 * @property {number} pages_per_second
 * @property {?number} seconds_left
 * @property {Depth[]} queue
 * @property {"none" | "pace" | "hub" | "workers" | "no-worker"} bottleneck
 * @property {string} advice
 * @property {?SnapshotCost} snapshot
 * @property {number} free_bytes
 */
/** @typedef {{ part: string, detail: string, repaired: boolean }} Fault */
/** @typedef {{ documents: number, files: number, faults: Fault[] }} Check */

/**
 * Returns how many of a site's URLs are due or being fetched.
 * @param {Site} site
 */
export function toFetch({ urls }) {
  return urls.queued + urls.leased;
}

/**
 * Returns the age of a moment by the hub's clock, as this machine's may differ.
 * @param {string} iso
 * @param {Overview} overview
 */
export function secondsSince(iso, { samples }) {
  return Math.max(0, Date.parse(samples[samples.length - 1].time) - Date.parse(iso)) / 1000;
}
