/** @file One downloaded segment, checked and opened. */

import { MAX_PASSAGES, readPart } from "../index/catalogue.js";
import { Families } from "../index/families.js";
import { accumulate } from "../runtime/numbers.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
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
 * @property {Float64Array} ends At a bundle's first passage, where the bundle ends.
 * @property {Int32Array} sizes The same for its size. They are 0 at its other passages.
 */

/**
 * Returns a segment, and its part of the catalogue.
 * @param {Segment} segment
 * @param {Fetch} fetch
 */
export async function openSegment(segment, fetch) {
  const { catalogue, removed, directory, titles } = segment;
  const [{ part, ends, sizes }, families, postings, cards] = await Promise.all([
    opened(
      catalogue,
      fetch(catalogue),
      (columns, notes) => ({ part: readPart(columns, notes), ...layout(columns, segment.cards) }),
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
  const open = { families, lists, cards, ends, sizes };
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
 * @param {Record<string, Column>} columns
 * @param {File | BlindTable} cards
 */
function layout({ card_gaps, card_sizes, pages }, cards) {
  ensure(card_gaps.length === pages.length && card_sizes.length === pages.length);
  const [sizes, ends] = [card_sizes.integers(), card_gaps.numbers()];
  ends.forEach((gap, at) => (ends[at] = gap + sizes[at]));
  accumulate(ends);
  const room = "hint" in cards ? cards.pages * cards.page_bytes : cards.bytes;
  const largest = "hint" in cards ? cards.page_bytes * (READS_PER_ROUND - 1) : room;
  ensure(sizes.every((size, at) => size <= largest && ends[at] <= room));
  return { ends, sizes };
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
