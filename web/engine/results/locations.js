/**
 * @file Says where a line of a card is in its document: its label, its headings and a link to it.
 *
 * Every offset counts code points.
 */

import { codePointCount, narrowed, readable } from "../analysis/terms.js";
import { Kind, cardSections } from "../index/card_sections.js";
import { isFolderUrl } from "../wire/search.js";

/** @import { CardSection } from "../index/card_sections.js" */
/** @import { Card } from "../index/cards.js" */

const HEADING_REACH = 3; // A notice and a number may have lines of their own above a heading.
const FRAGMENT_WORDS = 12;
const DISTINCT_WORDS = 5; // Fewer may well stand earlier on the page too.
const MAX_FRAGMENT_LENGTH = 200;
const FRAGMENT_TYPES = ["html", "text"]; // What a browser can search for a text fragment.
// A page may draw a line's number with its style sheet, where a text fragment cannot match it.
const NUMBERING = /^(?:(?!\p{L}{2}|\p{L} )[^ ]+ )*/u;

/** Locates the lines of one card. */
export class Locator {
  #starts = [0];
  #page;
  #takesText;

  /** @param {Card} card It is on a `page` of a document of some `type`. */
  constructor(card, page = 0, type = "") {
    this.card = card;
    this.lines = card.text.split("\n");
    this.sections = cardSections(card);
    let offset = 0;
    for (const line of this.lines) this.#starts.push((offset += codePointCount(line) + 1));
    this.#page = page;
    this.#takesText = FRAGMENT_TYPES.includes(type) && !page && !isFolderUrl(card.url);
  }

  /** @param {number} offset The tail counts as the text's last line. */
  lineAt(offset) {
    const line = this.#starts.findLastIndex((start) => start <= offset);
    return Math.min(line, this.lines.length - 1);
  }

  /** @param {number} line */
  startOf(line) {
    return this.#starts[Math.min(line, this.lines.length)];
  }

  /**
   * Returns the sections that a line is in, the outermost first.
   * @param {number} line
   */
  around(line) {
    return this.sections.filter(({ first, end }) => first <= line && line < (end ?? Infinity));
  }

  /**
   * Returns the innermost section around a line that is not a subsection.
   * @param {number} line
   */
  sectionOf(line) {
    return this.around(line).findLast(({ kind }) => kind !== Kind.SUBSECTION);
  }

  /**
   * Says whether a section is only the document's title, written as a heading.
   * @param {CardSection} section
   */
  isTitle({ depth, label, heading }) {
    return !depth && !label && this.card.title.includes(heading);
  }

  /**
   * Returns a line's place. A text that it lacks is empty. `section` is the innermost heading, and
   * `headings` are all but one that only repeats the title.
   * @param {number} line
   */
  locate(line) {
    const around = this.around(line);
    /** @param {"label" | "heading" | "anchor"} name */
    const innermost = (name) => around.findLast((each) => each[name])?.[name] ?? "";
    const own = this.sectionOf(line);
    const isUnanchored = own && !(this.isTitle(own) || own.anchor || around.at(-1)?.anchor);
    const words = isUnanchored && this.#takesText ? this.#opening(line, own) : "";
    return {
      label: innermost("label"),
      headings: around.flatMap((each) => (!this.isTitle(each) && each.heading) || []),
      section: innermost("heading"),
      link: link(this.card, this.#page, innermost("anchor"), words),
    };
  }

  /**
   * Returns the first words of a line, or of a later one if a heading's few would not do.
   * @param {number} line
   * @param {CardSection} section
   */
  #opening(line, { end }) {
    const later = this.lines.slice(line, end ?? undefined).slice(0, HEADING_REACH + 1);
    const texts = later.map((each) => readable(each.replace(NUMBERING, "")).split(" "));
    const chosen = texts.find(({ length }) => length >= DISTINCT_WORDS) ?? texts[0] ?? [];
    const words = chosen.slice(0, FRAGMENT_WORDS).join(" ");
    return codePointCount(words) <= MAX_FRAGMENT_LENGTH ? words : "";
  }
}

/**
 * Returns the place of one line of a card. For several, keep a `Locator`.
 * @param {Card} card
 * @param {number} line
 * @param {number} page
 * @param {string} type
 */
export function locate(card, line, page, type) {
  return new Locator(card, page, type).locate(line);
}

/**
 * @param {Card} card
 * @param {number} offset
 */
export function lineAt(card, offset) {
  return narrowed(card.text).slice(0, offset).split("\n").length - 1;
}

/**
 * Returns the line of a card that holds a section's heading, or null if that is not in the card.
 * @param {string[]} lines
 * @param {CardSection} section
 */
export function headingLine(lines, { first, heading }) {
  const text = heading.replace(/…$/, "");
  if (first < 0 || !text) return null;
  const at = lines.slice(first, first + HEADING_REACH).findIndex((l) => readable(l).includes(text));
  return at < 0 ? null : first + at;
}

/**
 * Returns the document's address, with a fragment for a page, or for an anchor and words.
 * @param {Card} card
 */
export function link({ url, via }, page = 0, anchor = "", words = "") {
  let fragment = page ? `page=${page}` : encodeURIComponent(anchor);
  if (words) fragment += `:~:text=${encodeURIComponent(words).replaceAll("-", "%2D")}`;
  const address = isFolderUrl(url) ? `api/v1/file?url=${encodeURIComponent(url)}` : via || url;
  return fragment && !address.includes("#") ? `${address}#${fragment}` : address;
}
