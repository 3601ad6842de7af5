/**
 * @file Draws a document's text, alone or compared word by word.
 *
 * Lines go in blocks that the browser lays out only when they come near the screen, so the longest
 * law shows as soon as a short one.
 */

import { element } from "../page/common/dom.js";
import { editWords } from "../page/common/wording.js";
import { loadButton } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Piece, StoredText } from "../engine/wire/changes.js" */

/**
 * @typedef {object} Row One line, or one fold.
 * @property {Piece[]} pieces
 * @property {HTMLElement} [heading] That of the changed section whose first change is in it.
 */

const LINES_PER_BLOCK = 40;

/** @param {StoredText} stored */
export function versionText({ text, headings }) {
  const titled = new Set(headings.map(({ line }) => line));
  const lines = text
    .split("\n")
    .map((line, index) => element(titled.has(index) ? "h3" : "p", { dir: "auto" }, line));
  return element("article", { class: "wording" }, ...inBlocks(lines, (own) => own));
}

/**
 * Every changed line has the class `edited`, and the first of a run of them `stop` too.
 * @param {Piece[]} pieces
 * @param {Map<number, HTMLElement>} headings By the piece that each goes before.
 * @param {() => Promise<Piece[]>} fetchWhole Gives the same diff with nothing folded.
 */
export function diffText(pieces, headings, fetchWhole) {
  /** @type {Row[] | undefined} */
  let whole;
  const rows = rowsOf(pieces, headings);
  /** @type {Map<Row, HTMLElement>} */
  const folds = new Map();
  let end = 0;
  for (const row of rows) {
    const [start, [first]] = [end, row.pieces];
    end += first?.kind === "folded" ? Number(first.lines) : 1;
    const stop = end;
    const hidden = async () => (whole ??= rowsOf(await fetchWhole())).slice(start, stop);
    if (first?.kind === "folded") folds.set(row, fold(first, hidden));
  }
  const stops = new Set(
    rows.filter((row, at) => isEdited(row) && (!at || row.heading || !isEdited(rows[at - 1]))),
  );
  const blocks = inBlocks(rows, (own) => drawn(own, folds, stops));
  return element("article", { class: "wording" }, ...blocks);
}

/**
 * @param {Piece[]} pieces
 * @param {Map<number, HTMLElement>} headings
 */
function rowsOf(pieces, headings = new Map()) {
  /** @type {Row[]} */
  const rows = [{ pieces: [] }];
  for (const [at, piece] of pieces.entries()) {
    rows[rows.length - 1].heading ??= headings.get(at);
    if (piece.kind === "folded") rows.splice(-1, 0, { pieces: [piece] });
    for (const [index, text] of piece.text.split("\n").entries()) {
      if (index) rows.push({ pieces: [] });
      if (text) rows[rows.length - 1].pieces.push({ ...piece, text });
    }
  }
  return rows[rows.length - 1].pieces.length ? rows : rows.slice(0, -1);
}

/** @param {Row} row */
function isEdited({ pieces }) {
  return pieces.some(({ kind }) => kind === "added" || kind === "removed");
}

/**
 * Returns the rows as paragraphs, with neighbouring rows of a table in one.
 * @param {Row[]} rows
 * @param {Map<Row, HTMLElement>} folds
 * @param {Set<Row>} stops
 */
function drawn(rows, folds = new Map(), stops = new Set()) {
  /** @type {HTMLElement[]} */
  const nodes = [];
  for (const row of rows) {
    if (row.heading) nodes.push(row.heading);
    const line = folds.get(row) ?? lineOf(row, stops.has(row));
    if (line.localName !== "tr") nodes.push(line);
    else if (nodes.at(-1)?.localName === "table") nodes.at(-1)?.append(line);
    else nodes.push(element("table", {}, line));
  }
  return nodes;
}

/**
 * @param {Row} row
 * @param {boolean} isStop
 */
function lineOf(row, isStop) {
  const { pieces } = row;
  const changed = pieces.filter(({ kind }) => kind !== "same");
  const minor = changed.every((piece) => piece.minor) && changed[0]?.minor;
  const classes = [changed.length ? "edited" : "same", minor && "minor", isStop && "stop"];
  const attributes = { class: classes.filter(Boolean).join(" "), tabindex: isStop ? -1 : null };
  const kinds = new Set(changed.map(({ change = "text" }) => change));
  const notes = [
    ...[...kinds].map(
      (kind) => kind !== "text" && element("small", { class: "tag" }, editWords[kind]),
    ),
    minor && wording.reasonTag(minor),
  ];
  if (!pieces.some(({ table }) => table)) {
    const line = element("p", { ...attributes, dir: "auto" });
    for (const node of [...pieces.map(wordsOf), ...notes]) if (node) line.append(node);
    return line;
  }
  const cells = [element("td", { dir: "auto" })];
  for (const piece of pieces) {
    for (const [index, text] of piece.text.split("\t").entries()) {
      if (index) cells.push(element("td", { dir: "auto" }));
      if (text) cells[cells.length - 1].append(wordsOf({ ...piece, text }));
    }
  }
  for (const note of notes) if (note) cells[cells.length - 1].append(note);
  return element("tr", attributes, ...cells);
}

/** @param {Piece} piece */
function wordsOf({ kind, text, change = "text" }) {
  if (kind === "same") return text;
  // Words that were struck or restored come twice, and once says it.
  if (change === "struck") return kind === "added" ? element("del", {}, text) : "";
  if (change === "unstruck" && kind === "removed") return "";
  return element(
    kind === "added" ? "ins" : "del",
    { class: change === "link" ? "link" : null },
    text,
  );
}

/**
 * @param {Piece} piece
 * @param {() => Promise<Row[]>} hidden
 */
function fold({ lines, section }, hidden) {
  const made = loadButton(wording.folded(Number(lines), section), unfold, "fold");
  async function unfold() {
    const opened = element("div", { tabindex: -1 }, ...inBlocks(await hidden(), drawn));
    made.replaceWith(opened);
    opened.focus({ preventScroll: true });
  }
  return made;
}

/**
 * @template Line
 * @param {Line[]} lines
 * @param {(lines: Line[]) => HTMLElement[]} draw
 */
function inBlocks(lines, draw) {
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_BLOCK) }, (_, index) => {
    const own = lines.slice(index * LINES_PER_BLOCK, (index + 1) * LINES_PER_BLOCK);
    return element("div", { class: index ? "block" : null }, ...draw(own));
  });
}
