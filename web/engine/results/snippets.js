/**
 * @file Chooses the few lines of a passage that best show why it matched.
 *
 * Every offset counts code points.
 */

import { codePointCount, narrowed, readable } from "../analysis/terms.js";
import { Kind } from "../index/card_sections.js";
import { best } from "../runtime/numbers.js";
import { headingLine } from "./locations.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Mark } from "../wire/results.js" */
/** @import { Span } from "./highlighter.js" */
/** @import { Locator } from "./locations.js" */

const SNIPPET_LENGTH = 280;
const LEAD_LENGTH = 90; // The most that is shown before the rarest word.
const DETAIL_CELLS = 24;
const TRIES = 8;
// A line's end that nothing else would show: it has no stop, and no long line runs on in lower case.
const BARE_END = /\n(?<![.,;:!?…—。]\n)(?!(?<=[^\n]{40}\n)\(?\p{Ll})/u;

/**
 * Cuts a snippet from one section: from a line on, or else around the best of the spans.
 * @param {Locator} locator
 * @param {Span[]} spans Offsets into the card's text and tail.
 * @param {number[]} weights For each word.
 * @param {?number} [from] The line.
 * @param {number} [focus] An offset to show, in place of the best span.
 */
export function snippet(locator, spans, weights, from, focus) {
  const { card } = locator;
  const written = `${card.text} ${card.tail}`.replace(/(?<![ \n])[ \n]+$/, "");
  const whole = narrowed(written);
  const length = codePointCount(card.text);
  from ??= focus === undefined ? headingAskedFor(locator, spans) : null;
  focus = from === null ? (focus ?? focusOf(spans, weights, length)) : locator.startOf(from);
  const start = from === null ? startOf(whole, focus) || pastTitle(card) : focus;
  const after = endOfSection(locator, locator.lineAt(start));
  const text = after === null ? whole : whole.slice(0, locator.startOf(after) - 1);
  const limit = start + SNIPPET_LENGTH;
  // The tail does not say where its lines end.
  const end = limit > length && card.text.endsWith(".") ? length : endOf(text, focus, limit);
  const lead = start && text[start - 1] !== "\n" && text.at(start - 2) !== "." ? "… " : "";
  const points = whole === written ? whole : [...written];
  const cut = points.slice(start, Math.min(end, text.length));
  const pieces = [...cut].join("").split(BARE_END);
  let next = start;
  const marks = pieces.flatMap((piece, number) => {
    const [first, shift] = [next, lead.length + 2 * number - start];
    next += codePointCount(piece) + 1;
    const inside = spans.filter((span) => first <= span.start && span.end < next);
    return inside.map((span) => ({ start: span.start + shift, end: span.end + shift }));
  });
  const shown = lead + pieces.join(" · ").replaceAll("\n", " ") + (end < text.length ? " …" : "");
  return { ...marked(shown, marks), line: from ?? locator.lineAt(focus) };
}

/**
 * Returns some of a card's text as it is shown, and where its spans then are.
 * @param {string} text
 * @param {{ start: number, end: number }[]} spans
 */
export function marked(text, spans) {
  const shown = readable(text);
  if (shown === text) return { text, marks: mergeMarks(spans) };
  const points = [...text];
  const moved = (offset = 0) => codePointCount(readable(points.slice(0, offset).join("")));
  const shifted = spans.map(({ start, end }) => ({ start: moved(start), end: moved(end) }));
  return { text: shown, marks: mergeMarks(shifted) };
}

/**
 * Joins spans that touch or overlap.
 * @param {{ start: number, end: number }[]} spans
 */
export function mergeMarks(spans) {
  /** @type {Mark[]} */
  const marks = [];
  for (const { start, end } of spans) {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(end, last[1]);
    else marks.push([start, end]);
  }
  return marks;
}

/**
 * Maps one passage finely: for each word, a hex digit for each slice of the text.
 * @param {Card} card
 * @param {Span[]} spans
 * @param {number} wordCount
 */
export function detailRows(card, spans, wordCount) {
  const rows = Array.from({ length: wordCount }, () => new Uint8Array(DETAIL_CELLS));
  const length = codePointCount(card.text);
  for (const { start, word } of spans) {
    const cell = Math.floor((start * DETAIL_CELLS) / length);
    if (start < length && rows[word][cell] < 15) rows[word][cell] += 1;
  }
  return rows.map(mapRow);
}

/**
 * Returns a row of the page map. A cell's low hex digit is its count.
 * @param {Uint8Array} cells
 */
export function mapRow(cells) {
  return cells.reduce((row, cell) => row + "0123456789abcdef"[cell & 15], "");
}

/**
 * Returns the length of an opening heading that only repeats the title, shown above it.
 * @param {Card} card
 */
function pastTitle({ text, title, headings }) {
  const [line, next] = text.split("\n", 2);
  const isHeading = headings.some(([number]) => number === 0);
  return next && isHeading && title.includes(line) ? codePointCount(line) + 1 : 0;
}

/**
 * Returns the line of the heading that is most nearly the query, if one is half of it or more.
 * It must have every word that the passage has.
 * @param {Locator} locator
 * @param {Span[]} spans
 */
function headingAskedFor(locator, spans) {
  const wordCount = (some = spans) => new Set(some.map(({ word }) => word)).size;
  /** @type {?number} */
  let found = null;
  let most = 0;
  for (const section of locator.sections) {
    const line = headingLine(locator.lines, section);
    if (line === null || locator.isTitle(section)) continue;
    const [first, end] = [locator.startOf(line), locator.startOf(line + 1)];
    const own = spans.filter(({ start }) => first <= start && start < end);
    if (!own.length || wordCount(own) < wordCount()) continue;
    // The small words between the first match and the last count as matched.
    const matched = own[own.length - 1].end - own[0].start;
    const share = Math.min(1, matched / codePointCount(section.heading));
    if (share >= 0.5 && share > most) [found, most] = [line, share];
  }
  return found;
}

/**
 * Returns the next line that is in another section. A bare heading runs on into its first.
 * @param {Locator} locator
 * @param {number} line
 */
function endOfSection(locator, line) {
  let own = locator.sectionOf(line);
  for (const section of locator.sections) {
    const { first, kind } = section;
    if (first <= line || kind === Kind.SUBSECTION) continue;
    if ((own?.end ?? Infinity) <= first) break;
    if (!own || own.first < 0) return first;
    if (first > (headingLine(locator.lines, own) ?? own.first) + 1) return first;
    own = section;
  }
  return own?.end ?? null;
}

/**
 * Returns the occurrence of the rarest word that has the most query words near it.
 * @param {Span[]} spans
 * @param {number[]} weights
 * @param {number} length
 */
function focusOf(spans, weights, length) {
  const own = spans.filter(({ start }) => start < length);
  if (!own.length) return 0;
  const words = [...new Set(own.map(({ word }) => word))].sort((a, b) => a - b);
  const rarest = best(words, (word) => weights[word]);
  const places = own.filter(({ word }) => word === rarest).map(({ start }) => start);
  return best(places.slice(0, TRIES), (place) => {
    /** @type {Map<number, number>} */
    const nearest = new Map();
    for (const { start, word } of spans) {
      if (start < place - LEAD_LENGTH || start >= place + SNIPPET_LENGTH - LEAD_LENGTH) continue;
      const worth = weights[word] * (Math.abs(start - place) < 32 ? 2 : 1);
      nearest.set(word, Math.max(worth, nearest.get(word) ?? 0));
    }
    return [...nearest.values()].reduce((sum, worth) => sum + worth, 0);
  });
}

/**
 * Begins at the start of the line or sentence if that is near, or else at a word.
 * @param {string} text
 * @param {number} focus
 */
function startOf(text, focus) {
  const earliest = Math.max(0, focus - LEAD_LENGTH);
  const lead = text.slice(earliest, focus);
  const line = lead.lastIndexOf("\n");
  if (line >= 0 || earliest === 0) return earliest + line + 1;
  const stop = lead.indexOf(". ");
  return earliest + (stop >= 0 ? stop + 2 : lead.indexOf(" ") + 1);
}

/**
 * Ends with a word, if one ends near the limit.
 * @param {string} text
 * @param {number} focus
 * @param {number} limit
 */
function endOf(text, focus, limit) {
  const space = text.lastIndexOf(" ", limit - 1);
  return limit < text.length && space >= Math.max(focus, limit - 40) ? space : limit;
}
