/** @file One downloaded segment, checked and opened. */

import { MAX_PASSAGES } from "../index/catalogue.js";
import { Families } from "../index/families.js";
import { accumulate } from "../runtime/numbers.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { readPart } from "./catalogue_file.js";
import { ensure, opened } from "./columns.js";
import { PostingLists } from "./posting_lists.js";
import { Directory } from "./records.js";
import { Table } from "./tables.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { BlindTable, File, Segment } from "../wire/snapshot.js" */
/** @import { Column } from "./columns.js" */

/** @typedef {(file: File) => Promise<Bytes>} Fetch Returns a file that matches its name. */
/**
 * @typedef {object} OpenSegment A segment, with its own numbering of documents and passages.
 * @property {Families} families
 * @property {PostingLists | Directory} lists
 * @property {Bytes | Table} cards
 * @property {Bundles} bundles
 */
/**
 * @typedef {object} Bundles Where the bundles of cards are.
 * @property {Float64Array} ends For each, the passage after its last.
 * @property {Float64Array} starts For each, its first byte.
 * @property {Int32Array} sizes
 */

/**
 * Returns a segment, and its part of the catalogue.
 * @param {Segment} segment
 * @param {Fetch} fetch
 */
export async function openSegment(segment, fetch) {
  const { catalogue, removed, directory, titles } = segment;
  const [{ part, bundles }, families, postings, cards] = await Promise.all([
    opened(
      catalogue,
      fetch(catalogue),
      (columns, notes) => ({ part: readPart(columns, notes), bundles: layout(columns, segment.cards) }),
      MAX_PASSAGES,
    ),
    opened(segment.families, fetch(segment.families), (columns) => new Families(columns)),
    openTable(segment.postings, fetch),
    openTable(segment.cards, fetch),
  ]);
  const count = part.pages.length;
  if (removed) {
    await opened(removed, fetch(removed), ({ steps }) => remove(part.live, steps), count);
  }
  /** @param {Record<string, Column>} columns */
  const whole = (columns) => new PostingLists(columns, count);
  let lists;
  if (postings instanceof Table && directory && titles) {
    const given = await opened(titles, fetch(titles), whole);
    lists = await opened(
      directory,
      fetch(directory),
      (own) => new Directory(own, postings, families, given),
    );
  } else {
    lists = await opened(segment.postings, /** @type {Bytes} */ (postings), whole);
  }
  /** @type {OpenSegment} */
  const open = { families, lists, cards, bundles };
  return { open, part };
}

/**
 * @param {File | BlindTable} stored
 * @param {Fetch} fetch
 */
async function openTable(stored, fetch) {
  return "hint" in stored ? new Table(stored, await fetch(stored.hint)) : fetch(stored);
}

/**
 * In a file bundles lie end to end. In a table each starts a page.
 * @param {Record<string, Column>} columns
 * @param {File | BlindTable} cards
 * @returns {Bundles}
 */
function layout({ bundle_cards, bundle_bytes, page_steps }, cards) {
  const ends = accumulate(bundle_cards.numbers()).map((end) => 1 + end);
  const sizes = bundle_bytes.integers();
  ensure(sizes.length === ends.length && (ends.at(-1) ?? 1) === page_steps.length);
  const step = "hint" in cards ? cards.page_bytes : 1;
  const room = "hint" in cards ? cards.pages * step : cards.bytes;
  const largest = "hint" in cards ? step * (READS_PER_ROUND - 1) : room;
  const starts = new Float64Array(sizes.length);
  for (let at = 0, taken = 0; at < sizes.length; at++) {
    starts[at] = taken;
    taken += Math.ceil(sizes[at] / step) * step;
    ensure(sizes[at] <= largest && taken <= room);
  }
  return { ends, starts, sizes };
}

/**
 * @param {Uint8Array} live
 * @param {Column} steps
 */
function remove(live, steps) {
  for (const document of accumulate(steps.numbers())) {
    ensure(document < live.length);
    live[document] = 0;
  }
}
