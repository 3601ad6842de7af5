/** @file Shows a run of a document's passages, and knows where the visitor is in it. */

import { say } from "../../language.js";
import { inLanguage, marked } from "../common/crawled.js";
import { button, byId, element, show } from "../common/dom.js";
import { hitIn, lineOf, linesOf } from "./passages.js";
import { labels } from "./wording.js";

/** @import { SectionedPassage } from "../../engine/wire/reading.js" */
/** @import { Spot } from "./passages.js" */

/** @typedef {1 | -1} Direction */

const LEAD = 0.2; // The share of the view that is left above the place that it moves to.
const EDGE_PIXELS = 8;
const LONGEST_HEADING = 200; // Word files number whole paragraphs with a heading's style.

export class TextView {
  /** @type {SectionedPassage[]} In order, with no gap. */
  passages = [];
  #view = byId("passage");
  /** @type {WeakMap<Element, { passage: SectionedPassage, line: number }>} */
  #lines = new WeakMap();
  /** @type {?HTMLElement} The line or the hit that was last moved to. */
  #current = null;
  #scrollTop = 0;
  #earlier;
  #later;

  /**
   * @param {(direction: Direction) => void} readOn Called when the visitor nears an end of the run.
   * @param {() => void} onMove
   */
  constructor(readOn, onMove) {
    this.#earlier = button(labels.earlier, () => readOn(-1), "pill read-on");
    this.#later = button(labels.readOn, () => readOn(1), "pill read-on");
    this.#view.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#view;
      const moved = scrollTop - this.#scrollTop;
      // Only the visitor's own scrolling may send a round.
      if (Math.abs(moved) < 1 || !this.passages.length) return;
      this.#scrollTop = scrollTop;
      const direction = moved > 0 ? 1 : -1;
      const room = moved > 0 ? scrollHeight - clientHeight - scrollTop : scrollTop;
      if (room < clientHeight / 2 && this.beyond(direction) !== null) readOn(direction);
      onMove();
    });
  }

  /** @param {Node} [notice] */
  clear(notice) {
    this.passages = [];
    this.#current = null;
    show("passage", notice);
  }

  /** @param {SectionedPassage[]} passages */
  replace(passages) {
    this.passages = passages;
    this.#current = null;
    show("passage", this.#earlier, ...passages.map((each) => this.#draw(each)), this.#later);
    this.#offerMore();
    this.#scrollTo(0);
  }

  /**
   * Adds those of the passages that go on from one end. What is on the screen stays where it is.
   * @param {SectionedPassage[]} passages
   * @param {Direction} direction
   */
  extend(passages, direction) {
    const edge = this.beyond(direction);
    if (edge === null || !passages.some(({ index }) => index === edge)) return;
    const added = passages.filter(({ index }) => (index - edge) * direction >= 0);
    this.passages[direction > 0 ? "push" : "unshift"](...added);
    const drawn = added.map((each) => this.#draw(each));
    const pressed = direction > 0 ? this.#later : this.#earlier;
    const wasFocused = document.activeElement === pressed;
    const { scrollTop, scrollHeight } = this.#view;
    pressed[direction > 0 ? "before" : "after"](...drawn);
    this.#offerMore();
    this.#scrollTo(scrollTop + (direction > 0 ? 0 : this.#view.scrollHeight - scrollHeight));
    if (wasFocused) focus(direction > 0 ? drawn[0] : drawn[drawn.length - 1]);
  }

  /**
   * Returns the passage that comes next past one end of the run, if the document has one.
   * @param {Direction} direction
   */
  beyond(direction) {
    const end = this.passages.at(direction > 0 ? -1 : 0);
    const index = end ? end.index + direction : -1;
    return end && index >= 0 && index < end.count ? index : null;
  }

  /**
   * Moves to a spot in a passage, or else to its first hit. Says whether the spot was found.
   * @param {number} index
   * @param {Spot} spot
   */
  goTo(index, spot) {
    const passage = this.passages[index - this.passages[0].index];
    const line = lineOf(passage, spot);
    const drawn = this.#drawn(index).querySelectorAll("[data-line]")[line ?? 0];
    const [hit] = line === null ? this.hits(index) : [];
    const isHit = line !== null && spot.line !== undefined;
    const quoted = isHit && drawn.children[hitIn(linesOf(passage)[line], spot.quote ?? "")];
    this.moveTo(/** @type {HTMLElement} */ (hit ?? (quoted || drawn)));
    return line !== null;
  }

  /** @param {HTMLElement} target A line or a hit. */
  moveTo(target) {
    this.#current?.classList.remove("current");
    (this.#current = target).classList.add("current");
    const { scrollTop, clientHeight } = this.#view;
    this.#scrollTo(scrollTop + this.#box(target).top - LEAD * clientHeight);
  }

  /** Takes the marks of an earlier query away. */
  unmark() {
    this.#current?.classList.remove("current");
    this.#current = null;
    for (const hit of this.hits()) hit.replaceWith(...hit.childNodes);
  }

  /** Lets the keyboard and a screen reader go on from the current line. */
  focus() {
    focus(this.#current?.closest("[data-line]") ?? this.#view);
  }

  /** @param {number} [index] Of one passage. By default they are those of the whole run. */
  hits(index) {
    return [...(index === undefined ? this.#view : this.#drawn(index)).querySelectorAll("mark")];
  }

  /**
   * Returns the nearest hit past the current place, or past the view's edge if that is out of sight.
   * @param {Direction} direction
   */
  nextHit(direction) {
    const current = this.#inSight();
    const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    /** @param {HTMLElement} hit */
    const isPast = (hit) =>
      current
        ? current.compareDocumentPosition(hit) & side
        : (this.#box(hit).top - (direction > 0 ? 0 : this.#view.clientHeight)) * direction >= 0;
    return direction > 0 ? this.hits().find(isPast) : this.hits().findLast(isPast);
  }

  /** Returns the current line, or the first on the screen if that is out of sight. */
  position() {
    /** @param {Iterable<Element>} all */
    const first = (all) => [...all].find((each) => this.#box(each).bottom > EDGE_PIXELS);
    const top = () => first(first(this.#view.querySelectorAll(".passage"))?.children ?? []);
    const line = this.#inSight()?.closest("[data-line]") ?? top();
    const [passage] = this.passages;
    return (line && this.#lines.get(line)) ?? (passage && { passage, line: 0 });
  }

  /** Takes note of a scroll that a change of layout has caused. */
  settle() {
    this.#scrollTop = this.#view.scrollTop;
  }

  #inSight() {
    const box = this.#current && this.#box(this.#current);
    return box && box.bottom > 0 && box.top < this.#view.clientHeight ? this.#current : null;
  }

  /** @param {Element} inner Its edges are measured from the top of the view. */
  #box(inner) {
    const [own, { top }] = [inner, this.#view].map((each) => each.getBoundingClientRect());
    return { top: own.top - top, bottom: own.bottom - top };
  }

  /** @param {number} top */
  #scrollTo(top) {
    this.#view.scrollTop = top;
    this.settle();
  }

  #offerMore() {
    if (this.beyond(-1) === null) this.#earlier.remove();
    if (this.beyond(1) === null) this.#later.remove();
  }

  /** @param {number} index */
  #drawn(index) {
    return this.#view.querySelectorAll(".passage")[index - this.passages[0].index];
  }

  /** @param {SectionedPassage} passage */
  #draw(passage) {
    const { index, page, sections, headings, language } = passage;
    const lines = linesOf(passage).map(({ text, hits }, line) => {
      const label = sections.findLast((each) => each.first === line && each.label)?.label ?? null;
      const attributes = { ...inLanguage(language), "data-line": line, "data-label": label };
      const isHeading = headings.includes(line) && text.length <= LONGEST_HEADING;
      const drawn = element(isHeading ? "h3" : "p", attributes, ...marked(text, hits));
      this.#lines.set(drawn, { passage, line });
      return drawn;
    });
    const before = this.passages.find((each) => each.index === index - 1);
    const turn = page && page !== before?.page ? say(labels.printedPage, { page }) : null;
    return element("div", { class: "passage", "data-page": turn }, ...lines);
  }
}

/** @param {HTMLElement} target */
function focus(target) {
  if (!target.hasAttribute("tabindex")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}
