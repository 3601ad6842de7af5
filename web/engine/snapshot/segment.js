/** @file One downloaded segment, checked and opened. */

import { MAX_PASSAGES } from "../index/catalogue.js";
import { accumulate, isWhole } from "../runtime/numbers.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { readPart } from "./catalogue_file.js";
import { ensure, opened } from "./columns.js";
import { Directory } from "./directory.js";
import { PostingLists } from "./posting_lists.js";
import { Table } from "./tables.js";

/** @import { Families } from "../index/families.js" */
/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { BlindTable, File, Segment } from "../wire/snapshot.js" */
/** @import { Column } from "./columns.js" */

/** @typedef {(file: File) => Promise<Bytes>} Fetch Returns a file that matches its name. */
/**
 * @typedef {object} OpenSegment A segment, with its own numbering of documents and passages.
 * @property {Families} families With the base's, which a recent segment does not repeat.
 * @property {number} largeDocuments From so many, common words count only in titles.
 * @property {number} removed How many of its documents are.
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
 * @param {Promise<{ open: OpenSegment }>} [base] If the segment is a recent one.
 */
export async function openSegment(segment, fetch, base) {
  const { catalogue, removed, directory } = segment;
  const [{ part, bundles }, postings, cards, listing] = await Promise.all([
    opened(
      catalogue,
      fetch(catalogue),
      (columns, notes) => ({ part: readPart(columns, notes), bundles: layout(columns, segment.cards) }),
      MAX_PASSAGES,
    ),
    openTable(segment.postings, fetch),
    openTable(segment.cards, fetch),
    directory && fetch(directory),
  ]);
  const count = part.pages.length;
  const gone = removed
    ? await opened(removed, fetch(removed), ({ steps }) => remove(part.live, steps), count)
    : 0;
  const earlier = (await base)?.open.families;
  const content = listing ?? /** @type {Bytes} */ (postings);
  /** @type {OpenSegment} */
  const open = await opened(directory ?? segment.postings, content, (columns, notes) => {
    const given = new PostingLists(columns, count);
    const families = earlier?.extended([given.families]) ?? given.families;
    const lists =
      postings instanceof Table ? new Directory(columns, postings, given, families) : given;
    const largeDocuments = notes.large_documents;
    ensure(isWhole(largeDocuments, 0, Infinity));
    return { families, largeDocuments, removed: gone, lists, cards, bundles };
  });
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
 * Returns how many documents it has marked as removed.
 * @param {Uint8Array} live
 * @param {Column} steps
 */
function remove(live, steps) {
  let count = 0;
  for (const document of accumulate(steps.numbers())) {
    ensure(document < live.length);
    count += live[document];
    live[document] = 0;
  }
  return count;
}
