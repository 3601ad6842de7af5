/** @file The reader's two lists: the table of contents, and the sections that match. */

import { say } from "../../language.js";
import { element } from "../common/dom.js";
import * as common from "../common/wording.js";
import { linesOf, sectionsAround } from "./passages.js";
import { labels } from "./wording.js";

/** @import { Outline, SectionedPassage } from "../../engine/wire/reading.js" */
/** @import { Spot } from "./passages.js" */

/**
 * @typedef {object} Entry
 * @property {string} label
 * @property {string} heading
 * @property {number} passage
 * @property {number} [line]
 * @property {number} [depth]
 * @property {number} [hits]
 */
/** @typedef {(passage: number, spot: Spot) => void} Go */

const MAX_INDENT = 4;

/**
 * @param {Outline} outline
 * @param {{ passage: SectionedPassage, line: number } | undefined} position
 * @param {Go} go
 */
export function contentsList({ entries, unlisted }, position, go) {
  if (!entries.length) return [element("p", {}, labels.noContents)];
  const named = entries.map((each) => ({
    ...each,
    label: each.label ?? "",
    heading: each.heading ?? "",
  }));
  const { passage, line = 0 } = position ?? {};
  const own = passage && sectionsAround(passage, line).findLast((each) => !each.subsection);
  const current = named.findLastIndex(
    (each) =>
      each.passage <= (passage?.index ?? 0) &&
      each.label === own?.label &&
      each.heading === own.heading,
  );
  const note = unlisted > 0 && element("p", {}, say(labels.unlisted, { count: unlisted }));
  return [note, list(named, current, go)];
}

/**
 * @param {SectionedPassage[]} passages All that match so far, in order.
 * @param {boolean} isWhole Whether that is all of them.
 * @param {Go} go
 */
export function matchesList(passages, isWhole, go) {
  const entries = matchingSections(passages);
  const count = entries.reduce((sum, { hits }) => sum + hits, 0);
  const summary = say(isWhole ? labels.matchCount : labels.matchCountSoFar, { count });
  return [element("p", { role: "status" }, summary), count > 0 && list(entries, -1, go)];
}

/**
 * Text outside any section is listed by its passage.
 * @param {SectionedPassage[]} passages
 */
function matchingSections(passages) {
  /** @type {(Entry & { hits: number })[]} */
  const entries = [];
  for (const passage of passages) {
    /** @type {unknown} */
    let previous;
    for (const [line, { hits }] of linesOf(passage).entries()) {
      if (!hits.length) continue;
      const around = sectionsAround(passage, line).filter(({ subsection }) => !subsection);
      const own = around.at(-1);
      const label = around.findLast((each) => each.label)?.label ?? "";
      const named = around.findLast((each) => each.heading)?.heading;
      const heading = named ?? (label ? "" : common.passage(labels.passage, passage));
      const last = entries.at(-1);
      const goesOn = !own || own.first < 0 || own === previous;
      if (goesOn && last?.label === label && last.heading === heading) last.hits += hits.length;
      else entries.push({ label, heading, passage: passage.index, line, hits: hits.length });
      previous = own;
    }
  }
  return entries;
}

/**
 * The list is one stop for the Tab key, and the arrow keys move within it.
 * @param {Entry[]} entries
 * @param {number} current
 * @param {Go} go
 */
function list(entries, current, go) {
  const buttons = entries.map(({ label, heading, passage, line, hits }, at) => {
    const made = element(
      "button",
      {
        tabindex: at === Math.max(0, current) ? 0 : -1,
        "aria-current": at === current ? "location" : null,
      },
      label && element("b", {}, `${label} `),
      element("bdi", {}, heading),
      hits ? element("small", {}, ` ${say(labels.hitCount, { count: hits })}`) : null,
    );
    made.addEventListener("click", () => {
      for (const each of buttons) each.ariaCurrent = each === made ? "location" : null;
      go(passage, { label, heading, line });
    });
    return made;
  });
  const items = entries.map(({ depth = 0 }, at) => {
    const attributes = { "aria-level": depth + 1, class: `depth-${Math.min(depth, MAX_INDENT)}` };
    return element("li", attributes, buttons[at]);
  });
  const whole = element("ol", {}, ...items);
  whole.addEventListener("keydown", (event) => {
    const at = buttons.findIndex((each) => each === event.target);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined || !buttons[to]) return;
    event.preventDefault();
    for (const [place, each] of buttons.entries()) each.tabIndex = place === to ? 0 : -1;
    buttons[to].focus();
  });
  return whole;
}
