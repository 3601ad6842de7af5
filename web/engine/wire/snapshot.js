/**
 * @file A snapshot's manifest. Its limits are the client's own: a manifest past them is refused.
 *
 * `hushfind/wire/snapshot.py` describes every field.
 */

import { DamagedError, SearchError } from "../errors.js";
import { isWhole } from "../runtime/numbers.js";
import { call } from "../transport.js";

/** @typedef {{ name: string, bytes: number }} File */
/** @typedef {{ name: string, pages: number, page_bytes: number, hint: File }} BlindTable */
/**
 * @typedef {object} Segment
 * @property {File} catalogue
 * @property {?File} removed
 * @property {File} vocabulary
 * @property {File | BlindTable} postings
 * @property {?File} directory
 * @property {File | BlindTable} cards
 */

export const FORMAT = 2;
const MAX_MANIFEST_BYTES = 100_000;
const MAX_FILE_BYTES = 1_000_000_000;
export const MAX_PAGE_BYTES = 98_304;
const MAX_VOCABULARY_BYTES = 490_000;
const MAX_SEGMENTS = 2;
const MAX_PAGES = 1 << 18;
const PAGE_STEP_BYTES = 2048;
const HINT_BYTES_PER_PAGE_BYTE = 5;
export const READS_PER_ROUND = 12;

/**
 * @param {string} api The address of the site's API, ending in a slash.
 * @param {AbortSignal} signal
 * @returns {Promise<{ segments: Segment[], incomplete: boolean }>}
 */
export async function fetchManifest(api, signal) {
  const request = { method: "GET", url: `${api}snapshot?format=${FORMAT}` };
  const manifest = await call(request, { mostBytes: MAX_MANIFEST_BYTES, signal });
  const { format, segments, incomplete } = manifest;
  if (Number.isInteger(format) && format !== FORMAT) {
    throw new SearchError(
      `The site's snapshot has format ${format}, and this script reads format ${FORMAT}. ` +
        "Reload the page. If that does not help, the site and its script need the same release.",
    );
  }
  const counted = Array.isArray(segments) && isWhole(segments.length, 1, MAX_SEGMENTS);
  if (format !== FORMAT || !counted || !segments.every(isSegment)) {
    throw new DamagedError(
      "The site's snapshot was refused: its form or its sizes are not those of any real one. " +
        "Reload the page, and tell the site's operator if it lasts.",
    );
  }
  return { segments, incomplete: Boolean(incomplete) };
}

/**
 * Returns what is read blindly.
 * @param {Segment[]} segments
 */
export function blindTables(segments) {
  const stored = segments.flatMap(({ postings, cards }) => [postings, cards]);
  return stored.flatMap((each) => ("hint" in each ? each : []));
}

/**
 * Returns the files that a search needs.
 * @param {Segment[]} segments
 */
export function firstFiles(segments) {
  return segments
    .flatMap((own) => [
      own.catalogue,
      own.removed,
      own.vocabulary,
      own.postings,
      own.directory,
      own.cards,
    ])
    .flatMap((each) => (each && "hint" in each ? each.hint : (each ?? [])));
}

/**
 * Returns a text that two snapshots share only if they are the same.
 * @param {Segment[]} segments
 */
export function identity(segments) {
  const named = [...firstFiles(segments), ...blindTables(segments)];
  return named.map(({ name }) => name).join();
}

/** @param {any} segment */
function isSegment(segment) {
  const { catalogue, removed, vocabulary, postings, directory, cards } = segment ?? {};
  /** @param {unknown} part */
  const isAbsent = (part) => (part ?? null) === null;
  return (
    [catalogue, vocabulary].every(isFile) &&
    vocabulary.bytes <= MAX_VOCABULARY_BYTES &&
    (isAbsent(removed) || isFile(removed)) &&
    ([postings, cards].every((each) => each?.hint === undefined)
      ? [postings, cards].every(isFile) && isAbsent(directory)
      : [postings, cards].every((each) => each && isTable(each)) && isFile(directory))
  );
}

/** @param {any} table */
function isTable({ name, pages, page_bytes, hint }) {
  return (
    isName(name) &&
    isWhole(pages, 1, MAX_PAGES) &&
    isWhole(page_bytes, PAGE_STEP_BYTES, MAX_PAGE_BYTES) &&
    page_bytes % PAGE_STEP_BYTES === 0 &&
    isFile(hint) &&
    hint.bytes === HINT_BYTES_PER_PAGE_BYTE * page_bytes
  );
}

/** @param {any} file */
function isFile(file) {
  return isName(file?.name) && isWhole(file.bytes, 0, MAX_FILE_BYTES);
}

/** @param {unknown} name */
function isName(name) {
  return typeof name === "string" && /^[0-9a-f]{64}$/.test(name);
}
