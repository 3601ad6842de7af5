/**
 * @file Picks the runs of passages that may hold a proximity match, from postings alone.
 *
 * A match may cross a passage's end. Two lists in the index say how far it can then reach.
 */

import { termHash } from "../analysis/terms.js";
import { Field } from "../index/postings.js";
import { locate } from "../runtime/numbers.js";

/** @import { Distance } from "../wire/search.js" */
/** @import { TermReader } from "./term_reader.js" */

// Terms in `Field.LABEL`, which no word or label has.
export const RUNS_ON = "¶ runs on"; // The passage's last paragraph goes on in the next.
const SHORT = "¶ short"; // It has so few words that a distance may reach across all of it.

/**
 * Returns the terms of the lists that these distances need.
 * @param {Distance[]} distances
 */
export function reachTerms(distances) {
  const names = new Set(distances.map((each) => (typeof each === "number" ? SHORT : RUNS_ON)));
  return [...names].sort().map((name) => termHash(name));
}

/**
 * Returns the passages of a list in `Field.LABEL`.
 * @param {TermReader} termReader
 * @param {number} term
 */
export function listed({ lists }, term) {
  return lists.postings(term, Field.LABEL)?.passages ?? new Int32Array(0);
}

/**
 * Returns the first and last passages of the runs that have every operand, by their first.
 * Every match lies within one of the runs.
 * @param {TermReader} termReader
 * @param {Uint8Array} present For each passage, a bit for each operand that may start there.
 * @param {Distance[]} distances
 */
export function windows(termReader, present, distances) {
  const [all, reach] = [(2 << distances.length) - 1, reaching(termReader, distances)];
  const [firsts, lasts] = /** @type {number[][]} */ ([[], []]);
  let [previousEnd, previousLast] = [-1, -1];
  for (let first = 0; first < present.length; first++) {
    if (!present[first]) continue;
    if (present[first] === all) lasts[firsts.push(first) - 1] = first;
    const end = reach(first);
    if (end === previousEnd) continue;
    let [last, found] = [first, 0];
    for (let passage = first; passage <= end; passage++) {
      if (present[passage]) last = passage;
      found |= present[passage];
    }
    if (found === all && last > first && last > previousLast) lasts[firsts.push(first) - 1] = last;
    previousEnd = end;
    previousLast = last;
  }
  return { firsts: Int32Array.from(firsts), lasts: Int32Array.from(lasts) };
}

/**
 * Returns a function that gives the last passage that a chain can get to from a start.
 * @param {TermReader} termReader
 * @param {Distance[]} distances
 * @returns {(start: number) => number}
 */
function reaching(termReader, distances) {
  const { documentOf } = termReader.catalogue;
  const [pastRunningOn, pastShort] = [RUNS_ON, SHORT]
    .map((name) => termHash(name))
    .map((term) => reachTerms(distances).includes(term) && skipping(listed(termReader, term)));
  return (end) => {
    for (let link = 0; link < distances.length; link++) {
      const following = documentOf[end + 1] === documentOf[end] ? end + 1 : end;
      if (pastRunningOn) end = pastRunningOn(end);
      if (pastShort) end = Math.max(end, pastShort(following));
    }
    return end;
  };
}

/**
 * Returns a function that gives the first passage, from one on, that is not one of the skipped.
 * @param {Int32Array} skipped
 * @returns {(passage: number) => number}
 */
function skipping(skipped) {
  const stops = skipped.map((passage) => passage + 1);
  for (let at = stops.length - 2; at >= 0; at--) {
    if (stops[at] === skipped[at + 1]) stops[at] = stops[at + 1];
  }
  return (passage) => {
    const at = locate(skipped, passage);
    return at < 0 ? passage : stops[at];
  };
}
