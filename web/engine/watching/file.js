/** @file The file that watches are exported to and imported from. The command line shares it. */

import { SearchError } from "../errors.js";

/** @import { Match, Watch } from "../wire/changes.js" */

const FORMAT = 1;
const MAX_FILE_BYTES = 100_000_000;
const BROKEN =
  "This is not a file of watches, or it is damaged, so nothing was imported. " +
  "Choose one that Export or “hushfind watch” wrote.";
const NO_FORMAT =
  "This file of watches has a “format” that no Hushfind writes, so nothing was imported. " +
  "Set that to 1.";
const NEWER =
  "This file of watches is from a newer Hushfind, so nothing was imported. " +
  "Import it where Hushfind is up to date.";

/** @param {Watch[]} watches */
export function writeWatches(watches) {
  const bare = watches.map(({ query, name, log, cursor, done, matches }) => ({
    query,
    name,
    log,
    cursor,
    done: done?.length ? done : undefined,
    matches: matches?.length ? matches.map(({ query: _, ...match }) => match) : undefined,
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
  if (!Array.isArray(content?.watches)) throw new SearchError(BROKEN);
  if ("format" in content && Number(content.format) !== FORMAT) throw new SearchError(NO_FORMAT);
  return content.watches.map(readWatch);
}

/**
 * @param {any} entry
 * @returns {Watch}
 */
function readWatch(entry) {
  const [query, log, cursor] = [entry?.query, entry?.log ?? undefined, entry?.cursor ?? undefined];
  const [done, matches] = [entry?.done ?? [], entry?.matches ?? []];
  const sound =
    typeof query === "string" &&
    query.trim() &&
    (log === undefined || typeof log === "string") &&
    (cursor === undefined || isId(cursor)) &&
    isListOf(done, isRange) &&
    isListOf(matches, isMatch);
  if (!sound) throw new SearchError(BROKEN);
  const own = matches.map((/** @type {Match} */ match) => ({ ...match, query: query.trim() }));
  const name = isText(entry.name) ? entry.name : undefined;
  return { query: query.trim(), name, log, cursor, done, matches: own };
}

/** @param {any} match */
function isMatch(match) {
  const { change, site, unread, titleMarks, lines, linesLeftOut } = match ?? {};
  return (
    [change?.id, linesLeftOut].every(isId) &&
    [change.url, change.title, change.seen, site].every(isText) &&
    /^(?:https?|folder):\/\//.test(change.url) &&
    !Number.isNaN(Date.parse(change.seen)) &&
    ["new", "changed", "removed"].includes(change.kind) &&
    isListOf(change.edits ?? [], (edit) => isText(edit?.old) && isText(edit.new)) &&
    [0, 1].includes(unread) &&
    isListOf(titleMarks, isRange) &&
    isListOf(lines, (line) => isText(line?.text) && isListOf(line.marks, isRange))
  );
}

/**
 * @param {any} value
 * @param {(item: any) => boolean} isItem
 */
function isListOf(value, isItem) {
  return Array.isArray(value) && value.every(isItem);
}

/** @param {any} value */
function isRange(value) {
  return isListOf(value, isId) && value.length === 2;
}

/** @param {any} value */
function isText(value) {
  return typeof value === "string";
}

/** @param {any} value */
function isId(value) {
  return Number.isSafeInteger(value) && value >= 0;
}
