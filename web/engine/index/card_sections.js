/** @file Reads a passage's sections from its card, and a document's outline from its last cards. */

import { readable } from "../analysis/terms.js";

/** @import { Card } from "./cards.js" */

/**
 * A section, as far as one card shows it. A text that it lacks is empty.
 * @typedef {object} CardSection
 * @property {number} first Its first line in the card's text, or -1 if it opened earlier.
 * @property {?number} end The line after its last, or null if it goes on in the next passage.
 * @property {number} depth
 * @property {number} kind
 * @property {string} label
 * @property {string} heading
 * @property {string} anchor
 */

/** What opens at a boundary. `OTHER` is a part, a heading over provisions, or within a schedule. */
export const Kind = { NONE: 0, SUBSECTION: 1, OTHER: 2, CITED: 3 };
const OUTLINE_CARDS = 32;

/**
 * Returns the sections that a passage has some of, each before those within it.
 * @param {Card} card
 */
export function cardSections(card) {
  /** @type {CardSection[]} */
  const found = [];
  /** @type {CardSection[]} */
  const enclosing = [];
  const lines = card.text.split("\n");
  let line = -1;
  const below = (count = 0) => lines[line + count] ?? "";
  for (const [step, depth, kind, name, title, anchor] of card.boundaries) {
    line += step;
    for (const closed of enclosing.splice(depth)) closed.end = line;
    if (kind === Kind.NONE) continue;
    const parent = kind === Kind.SUBSECTION ? enclosing.at(-1) : undefined;
    const label = typeof name === "number" ? below(name).split(" ")[0] : name;
    /** @type {CardSection} */
    const section = {
      first: line,
      end: null,
      depth: enclosing.length,
      kind,
      label: (parent?.label ?? "") + label,
      heading: readable(typeof title === "number" ? below(title) : title),
      anchor: anchor || (parent?.anchor ?? ""),
    };
    found.push(section);
    enclosing.push(section);
  }
  return found;
}

/**
 * Returns the passages, counted from 0, whose cards give a document's outline.
 * @param {number} passageCount
 */
export function outlinePassages(passageCount) {
  const length = Math.min(passageCount, OUTLINE_CARDS);
  return Array.from({ length }, (_, at) => passageCount - length + at);
}

/**
 * Returns a document's outline as the hub does, given the cards of its `outlinePassages`.
 * @param {Card[]} cards
 * @param {number} passageCount
 */
export function outline(cards, passageCount) {
  let passage = 0;
  const listed = cards.flatMap((card) => card.outline);
  const earlier = listed.map(([step, depth, kind, label, heading, anchor]) =>
    entry((passage += step), { depth, kind, label, heading: readable(heading), anchor }),
  );
  const later = outlinePassages(passageCount).flatMap((own, at) =>
    cardSections(cards[at])
      .filter(({ first, kind }) => first >= 0 && kind !== Kind.SUBSECTION)
      .map((section) => entry(own, section)),
  );
  const { unlisted } = cards[cards.length - 1];
  return { entries: [...earlier, ...later], unlisted, passages: passageCount };
}

/**
 * @param {number} passage
 * @param {Omit<CardSection, "first" | "end">} section
 */
function entry(passage, { depth, kind, label, heading, anchor }) {
  const texts = { label: label || null, heading: heading || null, anchor: anchor || null };
  return { depth, ...texts, cited: kind === Kind.CITED, passage };
}
