/**
 * @file Draws a page map: a row for each word and a cell for each passage, shaded by count.
 *
 * A row is one path for each shade, so a thousand passages need no more elements than one does.
 */

import { say } from "../../language.js";
import { element, shape } from "../common/dom.js";
import * as common from "../common/wording.js";
import { Cursor } from "./cursor.js";
import * as wording from "./wording.js";

/** @import { PageMap, Word } from "../../engine/wire/results.js" */

const ROWS_AT_FIRST = 5;
const WIDEST_CELL_PIXELS = 13;
const MOST_CELLS_WITH_GAPS = 48;
const SHADES = [1, 2, 3, 4];

/**
 * @param {PageMap} map
 * @param {Word[]} words
 * @param {(index: number) => void} read Called with the passage that is chosen.
 */
export function pageMap(map, words, read) {
  if (!map.rows[0]) return null;
  const names = words.map(common.searched);
  const collapsible = names.length > ROWS_AT_FIRST + 1;
  const cursor = new Cursor(map, read);
  let drawing = draw(map, cursor, collapsible ? names.slice(0, ROWS_AT_FIRST) : names);
  const allWords = say(wording.labels.allWords, { count: names.length });
  const toggle = element("button", { "aria-expanded": "false" }, allWords);
  toggle.addEventListener("click", () => {
    const expand = toggle.ariaExpanded === "false";
    toggle.ariaExpanded = String(expand);
    toggle.textContent = expand ? wording.labels.fewerWords : allWords;
    const drawn = expand ? names : names.slice(0, ROWS_AT_FIRST);
    drawing.replaceWith((drawing = draw(map, cursor, drawn)));
  });
  const caption = element("figcaption", {}, cursor.button, collapsible && toggle);
  return element("figure", { class: "map" }, drawing, caption);
}

/**
 * @param {PageMap} map
 * @param {Cursor} cursor
 * @param {string[]} names The words to draw a row for, from the first on.
 */
function draw({ rows, detail, shown }, cursor, names) {
  const whole = grid(rows.slice(0, names.length));
  whole.setAttribute("width", String(rows[0].length * WIDEST_CELL_PIXELS));
  const outline = { x: shown, y: -0.1, width: 1, height: names.length + 0.2 };
  // Above the empty cells but below the shaded ones, which it would hide where they are narrow.
  const firstShaded = whole.querySelector("path:not(.shade-0)");
  whole.insertBefore(shape("rect", { class: "outline", ...outline }), firstShaded);
  cursor.attach(whole, whole.appendChild(shape("rect", { class: "cursor", ...outline })));
  const spreads = names.map((word, row) =>
    say(wording.labels.spread, { word, count: rows[row].replaceAll("0", "").length }),
  );
  const labels = names.map((name, row) => element("bdi", { title: spreads[row] }, name));
  return element(
    "div",
    { class: "drawing", role: "img", "aria-label": spreads.join(". ") },
    element("div", { class: "names" }, ...labels),
    element("div", { class: "whole" }, whole),
    element("div", { class: "detail" }, grid(detail.slice(0, names.length), false)),
  );
}

/**
 * @param {string[]} rows One hex digit a cell.
 * @param {boolean} gaps
 */
function grid(rows, gaps = rows[0].length <= MOST_CELLS_WITH_GAPS) {
  const inset = gaps ? 0.09 : 0;
  const paths = ["", ...SHADES.map(() => "")];
  for (const [y, row] of rows.entries()) {
    if (!gaps) paths[0] += bar(0, y, row.length);
    for (const [x, digit] of [...row].entries()) {
      const shade = shadeOf(Number.parseInt(digit, 16));
      if (shade || gaps) paths[shade] += bar(x + inset, y, 1 - 2 * inset);
    }
  }
  const viewBox = `0 0 ${rows[0].length} ${rows.length}`;
  return shape(
    "svg",
    { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...paths.map((d, shade) => d && shape("path", { class: `shade-${shade}`, d })),
  );
}

/**
 * Each shade takes twice the count of the one before: 1, 2 to 3, 4 to 7, and 8 or more.
 * @param {number} count
 */
function shadeOf(count) {
  return count && Math.floor(Math.log2(count)) + 1;
}

/**
 * @param {number} x
 * @param {number} row
 * @param {number} width
 */
function bar(x, row, width) {
  return `M${x} ${row + 0.15}h${width}v0.7h${-width}z`;
}
