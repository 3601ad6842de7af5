/**
 * @file Draws a document's text, alone or compared word by word.
 *
 * Lines go in blocks that the browser lays out only when they come near the screen, so the longest
 * law shows as soon as a short one.
 */

import { element } from "../page/dom.js";
import { loadButton } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Piece, StoredText } from "../engine/wire/changes.js" */

/** @typedef {Piece[]} Row The pieces of one line, or one folded piece. */

const LINES_PER_BLOCK = 40;

/** @param {StoredText} stored */
export function versionText({ text, headings }) {
  const titled = new Set(headings.map(({ line }) => line));
  const lines = text
    .split("\n")
    .map((line, index) => element(titled.has(index) ? "h3" : "p", { dir: "auto" }, line));
  return element("article", { class: "wording" }, ...inBlocks(lines));
}

/**
 * @param {Piece[]} pieces
 * @param {() => Promise<Piece[]>} fetchWhole Gives the same diff with nothing folded.
 */
export function diffText(pieces, fetchWhole) {
  /** @type {Row[] | undefined} */
  let whole;
  const wholeRows = async () => (whole ??= rowsOf(await fetchWhole()));
  let end = 0;
  const lines = rowsOf(pieces).map((row) => {
    const folded = row[0]?.kind === "folded" ? Number(row[0].lines) : 0;
    const start = end;
    end += folded || 1;
    return folded ? fold(start, folded, wholeRows) : lineOf(row);
  });
  return element("article", { class: "wording" }, ...inBlocks(lines));
}

/** @param {Piece[]} pieces */
function rowsOf(pieces) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Row} */
  const row = [];
  for (const piece of pieces) {
    if (piece.kind === "folded") rows.push([piece]);
    for (const [index, text] of piece.text.split("\n").entries()) {
      if (index) rows.push(row.splice(0));
      if (text) row.push({ kind: piece.kind, text });
    }
  }
  return row.length ? [...rows, row] : rows;
}

/** @param {Row} row */
function lineOf(row) {
  const changed = row.some(({ kind }) => kind !== "same");
  const words = row.map(({ kind, text }) =>
    kind === "same" ? text : element(kind === "added" ? "ins" : "del", {}, text),
  );
  const line = element("p", { class: changed ? "edited" : "same", dir: "auto" });
  for (const word of words) line.append(word);
  return line;
}

/**
 * @param {number} start
 * @param {number} count
 * @param {() => Promise<Row[]>} wholeRows
 */
function fold(start, count, wholeRows) {
  const made = loadButton(wording.folded(count), unfold, "fold");
  async function unfold() {
    const lines = (await wholeRows()).slice(start, start + count).map(lineOf);
    const opened = element("div", { tabindex: -1 }, ...inBlocks(lines));
    made.replaceWith(opened);
    opened.focus({ preventScroll: true });
  }
  return made;
}

/** @param {HTMLElement[]} lines */
function inBlocks(lines) {
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_BLOCK) }, (_, index) => {
    const own = lines.slice(index * LINES_PER_BLOCK, (index + 1) * LINES_PER_BLOCK);
    return element("div", { class: index ? "block" : null }, ...own);
  });
}
