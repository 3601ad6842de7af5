/** @file The file that watches are exported to and imported from. The command line shares it. */

import { SearchError } from "../errors.js";

/** @import { Watch } from "../wire/changes.js" */

const FORMAT = 1;
const MAX_FILE_BYTES = 10_000_000;
const BROKEN =
  "This is not a file of watches, or it is damaged, so nothing was imported. " +
  "Choose one that Export or “hushfind watch” wrote.";
const NEWER =
  "This file of watches is from a newer Hushfind, so nothing was imported. " +
  "Import it where Hushfind is up to date.";

/** @param {Watch[]} watches */
export function writeWatches(watches) {
  const bare = watches.map(({ query, log, cursor, done }) => ({
    query,
    log,
    cursor,
    done: done?.length ? done : undefined,
  }));
  const text = JSON.stringify({ format: FORMAT, watches: bare }, null, 2);
  return new Blob([text, "\n"], { type: "application/json" });
}

/**
 * Returns all of a file's watches, or refuses it whole.
 * @param {Blob} file
 * @returns {Promise<Watch[]>}
 */
export async function readWatches(file) {
  if (file.size > MAX_FILE_BYTES) throw new SearchError(BROKEN);
  const content = await new Response(file).json().catch(() => null);
  if (content?.format > FORMAT) throw new SearchError(NEWER);
  if (content?.format !== FORMAT || !Array.isArray(content.watches)) throw new SearchError(BROKEN);
  return content.watches.map(readWatch);
}

/**
 * @param {any} entry
 * @returns {Watch}
 */
function readWatch(entry) {
  const [query, log, cursor] = [entry?.query, entry?.log ?? undefined, entry?.cursor ?? undefined];
  const done = entry?.done ?? [];
  const sound =
    typeof query === "string" &&
    query.trim() &&
    (log === undefined || typeof log === "string") &&
    (cursor === undefined || isId(cursor)) &&
    Array.isArray(done) &&
    done.every((range) => Array.isArray(range) && range.length === 2 && range.every(isId));
  if (!sound) throw new SearchError(BROKEN);
  return { query: query.trim(), log, cursor, done };
}

/** @param {any} value */
function isId(value) {
  return Number.isSafeInteger(value) && value >= 0;
}
