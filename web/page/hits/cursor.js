/** @file Chooses a passage on a page map, by pointer or by arrow keys. Choosing sends nothing. */

import { button } from "../common/dom.js";
import * as common from "../common/wording.js";
import * as wording from "./wording.js";

/** @import { PageMap } from "../../engine/wire/results.js" */

// In a long document a cell is thinner than a pixel, so a shaded one this near is taken as meant.
const REACH_PIXELS = 4;

export class Cursor {
  #map;
  #read;
  #index;
  /** @type {?Element} */
  #marker = null;

  /**
   * @param {PageMap} map
   * @param {(index: number) => void} read
   */
  constructor(map, read) {
    this.#map = map;
    this.#read = read;
    this.#index = map.shown;
    this.button = button("", () => read(this.#index), "read");
    this.button.title = wording.labels.arrowKeys;
    this.button.addEventListener("keydown", (event) => this.#press(event));
    this.#moveTo(map.shown);
  }

  /**
   * @param {Element} cells The drawing of the whole document.
   * @param {Element} marker What shows the cursor on it.
   */
  attach(cells, marker) {
    this.#marker = marker;
    /** @param {Event} event */
    const point = (event) => this.#moveTo(this.#cellAt(cells, /** @type {MouseEvent} */ (event)));
    cells.addEventListener("pointermove", point);
    cells.addEventListener("pointerleave", () => this.#moveTo(this.#map.shown));
    cells.addEventListener("click", (event) => {
      point(event);
      this.button.focus({ preventScroll: true });
      this.#read(this.#index);
    });
    this.#moveTo(this.#index);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.metaKey) return;
    const here = this.#index;
    const to = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.#moveTo(to);
  }

  /**
   * @param {Element} cells
   * @param {MouseEvent} event
   */
  #cellAt(cells, { clientX }) {
    const { rows } = this.#map;
    const { left, width } = cells.getBoundingClientRect();
    const cellPixels = width / rows[0].length;
    const under = Math.floor((clientX - left) / cellPixels);
    for (let distance = 0; distance * cellPixels <= REACH_PIXELS; distance++) {
      for (const index of [under - distance, under + distance]) {
        if (rows.some((row) => (row[index] ?? "0") !== "0")) return index;
      }
    }
    return under;
  }

  /** @param {number} index */
  #moveTo(index) {
    const { rows, pages } = this.#map;
    this.#index = index = Math.min(Math.max(index, 0), rows[0].length - 1);
    this.#marker?.setAttribute("x", String(index));
    const place = { index, count: rows[0].length, page: pages?.[index] };
    this.button.textContent = common.passage(wording.labels.readPassage, place);
  }
}
