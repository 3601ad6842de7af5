/**
 * @file Chooses what an alert keeps of a change, so that showing it needs no request.
 *
 * A small change is kept whole. Of a large one, the lines that matched are kept.
 */

import { codePointCount } from "../analysis/terms.js";
import { mergeMarks } from "../results/snippets.js";

/** @import { Excerpt, Line } from "../wire/changes.js" */
/** @import { Mark } from "../wire/search.js" */
/** @import { MarkedStretch } from "./matching.js" */

const WHOLE_LINES = 8;
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 1500;
const LEAD_LENGTH = 200;

/**
 * @param {MarkedStretch[]} stretches The title first.
 * @returns {Excerpt}
 */
export function excerpt([title, ...stretches]) {
  const all = stretches.flatMap(linesOf);
  const matched = all.filter(({ marks }) => marks.length);
  const byMarks = all.length > WHOLE_LINES && matched.length > 0;
  const kept = byMarks ? matched.slice(0, MAX_LINES) : all.slice(0, WHOLE_LINES);
  return {
    titleMarks: linesOf(title)[0].marks,
    lines: kept.map(shortened),
    linesLeftOut: changedCount(all) - changedCount(kept),
  };
}

/**
 * Returns the changed lines, and an unchanged neighbour where a phrase runs into it.
 * @param {MarkedStretch} stretch
 * @returns {Line[]}
 */
function linesOf({ kind, before, lines, after, spans }) {
  const pending = mergeMarks(spans.toSorted((a, b) => a.start - b.start)).reverse();
  let start = 0;
  return [before, ...lines, after].flatMap((text, index) => {
    const end = start + codePointCount(text);
    /** @type {Mark[]} */
    const marks = [];
    for (let mark; (mark = pending.at(-1)) && mark[0] < end; pending.pop()) {
      marks.push([Math.max(mark[0], start) - start, Math.min(mark[1], end) - start]);
      if (mark[1] > end) break;
    }
    start = end + 1;
    const neighbour = index === 0 || index > lines.length;
    if (neighbour && !marks.length) return [];
    return { kind: neighbour || kind === "title" ? "same" : kind, text, marks };
  });
}

/**
 * Cuts a very long line around its first mark.
 * @param {Line} line
 * @returns {Line}
 */
function shortened(line) {
  const characters = [...line.text];
  if (characters.length <= MAX_LINE_LENGTH) return line;
  const start = Math.max(0, (line.marks[0]?.[0] ?? 0) - LEAD_LENGTH);
  const end = start + MAX_LINE_LENGTH;
  const [lead, tail] = [start ? "… " : "", end < characters.length ? " …" : ""];
  const shift = lead.length - start;
  return {
    kind: line.kind,
    text: lead + characters.slice(start, end).join("") + tail,
    marks: line.marks.filter(([, to]) => to <= end).map(([from, to]) => [from + shift, to + shift]),
  };
}

/** @param {Line[]} lines */
function changedCount(lines) {
  return lines.filter(({ kind }) => kind !== "same").length;
}
