/** @file Reads a segment's catalogue. `hushfind/snapshot/catalogue_file.py` writes it. */

import {
  COLUMNS,
  FACETS,
  LAST_DAY,
  LENGTHS,
  MAX_PASSAGES,
  SMALL_COLUMNS,
  highest,
} from "../index/catalogue.js";
import { release } from "../runtime/numbers.js";
import { FLAWS } from "../search/static_rank.js";
import { ensure } from "./columns.js";

/** @import { Part } from "../index/catalogue.js" */
/** @import { Integers } from "../runtime/numbers.js" */
/** @import { Column } from "./columns.js" */

const PLAIN = COLUMNS.filter((name) => name !== "published" && name !== "tie");

/**
 * Throws if the columns do not fit together.
 * @param {Record<string, Column>} stored
 * @param {Part["values"]} values
 * @returns {Part}
 */
export function readPart(stored, values) {
  const columns = Object.fromEntries(PLAIN.map((name) => [name, stored[name].narrow()]));
  columns.published = summed(stored.day_steps, LAST_DAY, true);
  columns.tie = summed(stored.tie_steps, MAX_PASSAGES - 1, false);
  const { passages, flaw, length_step } = columns;
  const size = passages.length;
  ensure(passages[0] === 1 && Object.values(columns).every(({ length }) => length === size));
  ensure(highest(flaw) < FLAWS.length && highest(length_step) < LENGTHS.length);
  ensure(SMALL_COLUMNS.every((name) => highest(columns[name]) < 128));
  for (const facet of FACETS) {
    ensure(values[facet].every((value) => typeof value === "string"));
    ensure(highest(columns[facet]) < values[facet].length);
  }
  const pages = pagesOf(stored.page_steps.narrow(), passages);
  return { columns, values, pages, live: new Uint8Array(size).fill(1, 1) };
}

/**
 * Returns a column's running sum. Throws unless that stays from 0 to `most`.
 * @param {Column} column
 * @param {number} most
 * @param {boolean} signed The numbers 0, 1, 2, 3 stand for the steps 0, -1, 1, -2.
 */
function summed(column, most, signed) {
  const numbers = column.integers();
  for (let at = 0, sum = 0; at < numbers.length; at++) {
    const step = numbers[at];
    numbers[at] = sum += signed ? (step >> 1) ^ -(step & 1) : step;
    ensure(sum >= 0 && sum <= most);
  }
  return numbers;
}

/**
 * Returns each passage's page: the sum of the steps so far in its document.
 * @param {Integers} steps
 * @param {Integers} counts Each document's passages.
 */
function pagesOf(steps, counts) {
  const pages = highest(steps) ? new Int32Array(steps.length) : steps;
  let at = 0;
  for (let document = 0; document < counts.length; document++) {
    const end = at + counts[document];
    ensure(at < end && end <= steps.length);
    for (let page = 0; at < end; at++) {
      if ((page += steps[at])) pages[at] = page;
      ensure(page < 2 ** 31);
    }
  }
  ensure(at === steps.length);
  if (pages !== steps) release(steps);
  return pages;
}
