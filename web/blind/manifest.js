/**
 * @file A snapshot's manifest. Its limits are the client's own: a manifest past them is refused.
 *
 * `hushfind/wire/snapshot.py` describes every field.
 */

import { DamagedError } from "./errors.js";
import { isWhole } from "./numbers.js";
import { DEGREE, MAX_PAGES } from "./pir.js";
import { call } from "./transport.js";

/** @typedef {{ name: string, bytes: number }} File */
/** @typedef {{ name: string, pages: number, page_bytes: number, hint: File }} BlindTable */
/**
 * @typedef {object} Segment
 * @property {File} catalogue
 * @property {File} families
 * @property {File} postings
 * @property {File} masks
 * @property {File | BlindTable} cards
 */

const MAX_MANIFEST_BYTES = 100_000;
const MAX_FILE_BYTES = 1_000_000_000;
const MAX_PAGE_BYTES = 16_384;

/**
 * @param {string} api The address of the site's API, ending in a slash.
 * @param {AbortSignal} signal
 * @returns {Promise<{ segment: Segment, incomplete: boolean }>}
 */
export async function fetchManifest(api, signal) {
  const request = { method: "GET", url: `${api}snapshot` };
  const manifest = await call(request, { mostBytes: MAX_MANIFEST_BYTES, signal });
  const { format, segments, incomplete } = manifest;
  if (format !== 1 || segments?.length !== 1 || !isSegment(segments[0])) {
    throw new DamagedError(
      "The site's snapshot was refused: its form or its sizes are not those of any real one. " +
        "Reload the page, and tell the site's operator if it lasts.",
    );
  }
  return { segment: segments[0], incomplete: Boolean(incomplete) };
}

/**
 * Returns the table of cards, unless it is downloaded whole.
 * @param {Segment} segment
 */
export function blindTable({ cards }) {
  return "hint" in cards ? cards : null;
}

/**
 * Returns the files that a search needs. The masks can come later.
 * @param {Segment} segment
 */
export function firstFiles({ catalogue, families, postings, cards }) {
  return [catalogue, families, postings, "hint" in cards ? cards.hint : cards];
}

/**
 * Returns a text that two segments share only if they are the same.
 * @param {Segment} segment
 */
export function identity(segment) {
  return [...firstFiles(segment), segment.masks, segment.cards].map(({ name }) => name).join();
}

/** @param {any} segment */
function isSegment(segment) {
  const { catalogue, families, postings, masks, cards } = segment ?? {};
  const cardsAreSound = cards?.hint === undefined ? isFile(cards) : isTable(cards);
  return cardsAreSound && [catalogue, families, postings, masks].every(isFile);
}

/** @param {any} table */
function isTable({ name, pages, page_bytes, hint }) {
  return (
    isName(name) &&
    isWhole(pages, DEGREE, MAX_PAGES) &&
    pages % DEGREE === 0 &&
    isWhole(page_bytes, 2, MAX_PAGE_BYTES) &&
    isFile(hint) &&
    hint.bytes === 2 * DEGREE * page_bytes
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
