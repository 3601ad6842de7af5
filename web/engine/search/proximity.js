/**
 * @file Decides whether words stand near each other in a text: `/5`, `/s` and `/p`.
 *
 * A paragraph is a line of the text, and a sentence ends with its paragraph at the latest. A phrase
 * is in the sentence and paragraph where it starts. Searches and watches both decide here.
 */

import { codePointCount } from "../analysis/terms.js";
import { lowerBound } from "../runtime/numbers.js";

/** @import { Distance } from "../wire/search.js" */

/**
 * @typedef {object} Place One occurrence of a word or phrase.
 * @property {number} first The position of its first word.
 * @property {number} last
 * @property {number} start In code points.
 * @property {number} end
 */

const ABBREVIATIONS =
  "abs|al|approx|arts?|bzw|cf|ch|co|corp|dept|dr|etc|figs?|gem|ggf|inc|jr|lit|ltd|ltée|mme|mrs?" +
  "|ms|nr|paras?|pp|prof|pub|regs?|sched|secs?|seq|ss|st|stat|subs|subsec|supp|vgl|vol|vs";
const MONTHS = "januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember";
const FULL_STOP = [
  String.raw`\.(?<!(?<![\p{L}\p{N}])(?:${ABBREVIATIONS})\.)`,
  String.raw`(?<!(?<![\p{L}\p{N}'’])\p{L}\.)`, // `s. 5`, `U.S.`
  String.raw`(?!(?<=(?<!\p{L})\p{L}{2,4}\.) [0-9§])`, // `No. 3`
  String.raw`(?!(?<=[0-9]\.) (?:${MONTHS}) [0-9])`, // `3. Mai 2024`
].join("");
const ENDS = {
  paragraph: /\n/,
  sentence: new RegExp(String.raw`[\n。！？]|(?:[!?؟।]|${FULL_STOP})(?=[)\]"'”’“»]* )`, "iu"),
};

/**
 * Returns each operand's occurrences that are part of a whole chain. All have some, or none.
 *
 * In a chain each is within its distance of the next, on either side, and does not overlap it.
 * @template {Place} P
 * @param {string} text
 * @param {P[][]} operands
 * @param {Distance[]} distances
 */
export function chains(text, operands, distances) {
  /** @type {Record<string, Int32Array>} */
  const known = {};
  /** @type {(unit: keyof typeof ENDS) => Int32Array} */
  const ends = (unit) => {
    let offset = -1;
    /** @param {string} piece */
    const endOf = (piece) => (offset += codePointCount(piece) + 1);
    return (known[unit] ??= Int32Array.from(text.split(ENDS[unit]), endOf));
  };
  const kept = [...operands];
  const links = [...distances.entries()];
  for (const [at, distance] of links) kept[at + 1] = near(kept[at + 1], kept[at], distance, ends);
  for (const [at, distance] of links.reverse()) {
    kept[at] = near(kept[at], kept[at + 1], distance, ends);
  }
  return kept;
}

/**
 * Returns the places that are within the distance of one of the others.
 * @template {Place} P
 * @param {P[]} places
 * @param {P[]} others
 * @param {Distance} distance
 * @param {(unit: keyof typeof ENDS) => Int32Array} ends
 */
function near(places, others, distance, ends) {
  const latest = [...others].sort((a, b) => a.last - b.last);
  const byFirst = [...others].sort((a, b) => a.first - b.first);
  const lasts = Int32Array.from(latest, ({ last }) => last);
  const firsts = Int32Array.from(byFirst, ({ first }) => first);
  // Of those that have ended, words are counted from the last to end, and a sentence or
  // paragraph is that of the last to start.
  for (let at = 1; typeof distance !== "number" && at < latest.length; at++) {
    if (latest[at - 1].first > latest[at].first) latest[at] = latest[at - 1];
  }
  /** @type {(earlier?: Place, later?: Place) => boolean} */
  const isClose = (earlier, later) => {
    if (!earlier || !later) return false;
    if (typeof distance === "number") return later.first - earlier.last <= distance;
    return lowerBound(ends(distance), earlier.start) === lowerBound(ends(distance), later.start);
  };
  return places.filter(
    (place) =>
      isClose(place, byFirst[lowerBound(firsts, place.last + 1)]) ||
      isClose(latest[lowerBound(lasts, place.first) - 1], place),
  );
}
