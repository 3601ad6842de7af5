/**
 * @file Finds the matches of watches, and keeps enough that showing one needs no request.
 *
 * A small change is kept whole. Of a large one, the lines that matched are kept.
 */

import { codePointCount } from "../analysis/terms.js";
import { mergeMarks } from "../results/snippets.js";
import { WatchMatcher } from "./matching.js";

/** @import { Change, Excerpt, Hunk, Line, LogPart, Match } from "../wire/changes.js" */
/** @import { Mark } from "../wire/results.js" */
/** @import { MarkedStretch } from "./matching.js" */

const MAX_EDITS = 10;
const WHOLE_LINES = 8;
const MAX_LINES = 200;
const MAX_LINE_LENGTH = 1500;
const LEAD_LENGTH = 200;

/**
 * Returns each query's matches in a file. A match's `edits` are those of the hunks that match.
 * @param {Pick<LogPart, "changes" | "families">} part
 * @param {string[]} queries
 * @param {{ id: number, label: string }[]} sites
 */
export function matchesIn({ changes, families }, queries, sites) {
  const matcher = new WatchMatcher(queries, families);
  const labels = new Map(sites.map(({ id, label }) => [id, label]));
  /** @type {Match[][]} */
  const found = queries.map(() => []);
  for (const logged of changes) {
    const { hunks: _, ...whole } = logged;
    const site = labels.get(whole.site) ?? "";
    for (const [index, marked] of matcher.match(logged, site).entries()) {
      if (!marked) continue;
      const edits = [...new Set(marked.map(({ hunk }) => hunk))].flatMap((h) => h?.edits ?? []);
      const kept = edits.slice(0, MAX_EDITS);
      const change = { ...whole, edits: kept, more_edits: edits.length - kept.length };
      found[index].push({ query: queries[index], change, site, unread: 1, ...excerpt(marked) });
    }
  }
  return found;
}

/**
 * Returns what the changes of one group share, as they are shown and counted as one item.
 * @param {Change} change
 */
export function itemKey({ group, id }) {
  return group ?? id;
}

/**
 * @param {MarkedStretch[]} stretches The title first.
 * @returns {Excerpt}
 */
function excerpt([title, ...stretches]) {
  const all = stretches.filter(({ kind }) => kind !== "heading").flatMap(linesOf);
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
function linesOf({ kind, hunk, before, lines, after, spans }) {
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
    const isEdited = !neighbour && (kind === "removed" || kind === "added");
    return { kind: isEdited ? kind : "same", text, marks, ...placed(hunk) };
  });
}

/** @param {Hunk} [hunk] */
function placed({ section, label, headings = [], anchor, row, column } = {}) {
  const isPlaced = section || label || headings.length || anchor || row || column;
  return isPlaced ? { place: { section, label, headings, anchor, row, column } } : {};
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
    ...line,
    text: lead + characters.slice(start, end).join("") + tail,
    marks: line.marks.filter(([, to]) => to <= end).map(([from, to]) => [from + shift, to + shift]),
  };
}

/** @param {Line[]} lines */
function changedCount(lines) {
  return lines.filter(({ kind }) => kind !== "same").length;
}
