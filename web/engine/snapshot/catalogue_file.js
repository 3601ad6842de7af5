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

const PLAIN = COLUMNS.filter((name) => !["passages", "published", "tie"].includes(name));

/**
 * Throws if the columns do not fit together.
 * @param {Record<string, Column>} stored
 * @param {Part["values"]} values
 * @returns {Part}
 */
export function readPart(stored, values) {
  /** @type {Part["columns"]} */
  const columns = Object.fromEntries(PLAIN.map((name) => [name, stored[name].narrow()]));
  const usual = stored.usual_passages.integers();
  ensure(usual.length === highest(columns.length_step) + 1 && highest(usual) < MAX_PASSAGES);
  columns.passages = signed(stored.extra_passages.integers());
  columns.length_step.forEach((step, at) => (columns.passages[at] += usual[step]));
  columns.published = summed(signed(stored.day_steps.integers()), LAST_DAY);
  columns.tie = summed(stored.tie_steps.integers(), MAX_PASSAGES - 1);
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
 * Turns 0, 1, 2, 3 into 0, -1, 1, -2, in place.
 * @param {Int32Array} numbers
 */
function signed(numbers) {
  for (let at = 0; at < numbers.length; at++) numbers[at] = (numbers[at] >> 1) ^ -(numbers[at] & 1);
  return numbers;
}

/**
 * Turns steps into their running sum, in place. Throws unless that stays from 0 to `most`.
 * @param {Int32Array} steps
 * @param {number} most
 */
function summed(steps, most) {
  for (let at = 0, sum = 0; at < steps.length; at++) {
    steps[at] = sum += steps[at];
    ensure(sum >= 0 && sum <= most);
  }
  return steps;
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
