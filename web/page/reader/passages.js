/** @file What the reader works out from a passage's text: its lines, hits, sections and quotes. */

/** @import { SectionedPassage } from "../../engine/wire/reading.js" */
/** @import { Mark } from "../../engine/wire/results.js" */

/**
 * @typedef {object} Spot Where to look in a passage. The first of these that is found counts.
 * @property {number} [line]
 * @property {string} [quote] Some of its text. With `line`, it chooses among that line's hits.
 * @property {string} [label]
 * @property {string} [heading]
 */

const QUOTE_WORDS = 8;
const QUOTE_LENGTH = 120;
const COMPARED_LETTERS = 40;
const BETWEEN_WORDS = /^[^\p{L}\p{N}.]{0,2}$/u;

/**
 * Returns a passage's lines, each with its hits. Marks that follow each other are one hit.
 * @param {SectionedPassage} passage
 */
export function linesOf({ text, marks }) {
  let next = 0;
  return text.split("\n").map((line) => {
    const characters = [...line];
    const [start, end] = [next, next + characters.length];
    next = end + 1;
    /** @type {Mark[]} */
    const hits = [];
    for (const [from, to] of marks.filter(([from, to]) => from < end && to > start)) {
      const [last, own] = [hits.at(-1), Math.max(from - start, 0)];
      if (last && BETWEEN_WORDS.test(characters.slice(last[1], own).join(""))) last[1] = to - start;
      else hits.push([own, to - start]);
    }
    return { text: line, hits };
  });
}

/**
 * Returns the sections that a line is in, the outermost first.
 * @param {SectionedPassage} passage
 * @param {number} line
 */
export function sectionsAround({ sections }, line) {
  return sections.filter(({ first, end }) => first <= line && line < (end ?? Infinity));
}

/**
 * Returns the whole label of a line's section, and its innermost heading.
 * @param {SectionedPassage} passage
 * @param {number} line
 */
export function namesAt(passage, line) {
  const around = sectionsAround(passage, line);
  return {
    label: around.findLast(({ label }) => label)?.label ?? "",
    heading: around.findLast(({ heading }) => heading)?.heading ?? "",
  };
}

/**
 * Returns the words with which a line starts, by which a later version of it can be found.
 * @param {SectionedPassage} passage
 * @param {number} line
 */
export function quoteAt({ text }, line) {
  const words = text.split("\n").slice(line).join(" ").split(" ", QUOTE_WORDS);
  return [...words.join(" ")].slice(0, QUOTE_LENGTH).join("");
}

/**
 * Returns the line of a spot, or null if the passage does not have it.
 * @param {SectionedPassage} passage
 * @param {Spot} spot
 */
export function lineOf({ text, sections }, { line, quote = "", label = "", heading }) {
  const lines = text.split("\n").map(letters);
  if (line !== undefined) return Math.min(line, lines.length - 1);
  const named = sections.filter((each) => (label || heading) && each.label === label);
  const section = named.find((each) => each.first >= 0 && each.heading === heading) ?? named[0];
  const opening = section ? Math.max(0, section.first) : null;
  const sought = letters(quote).slice(0, COMPARED_LETTERS);
  // Sections often start alike, so the search starts at the one that is named.
  for (const from of sought ? [opening ?? 0, 0] : []) {
    const offset = lines.slice(from).join("").indexOf(sought);
    for (let at = from, end = 0; offset >= 0; at++) if ((end += lines[at].length) > offset) return at;
  }
  return opening;
}

/**
 * Returns which of a line's hits is the first within a quote, or else 0.
 * @param {{ text: string, hits: Mark[] }} line
 * @param {string} quote
 */
export function hitIn({ text, hits }, quote) {
  const start = letters(text).indexOf(letters(quote).slice(0, COMPARED_LETTERS));
  const offsets = hits.map(([from]) => letters([...text].slice(0, from).join("")).length);
  return Math.max(
    0,
    offsets.findIndex((offset) => offset >= start),
  );
}

/** @param {string} text */
function letters(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
