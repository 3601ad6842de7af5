/** @file "Why this result": the parts of its score, which came with it. */

import { LOCALE } from "../../language.js";
import { button, element } from "../common/dom.js";
import { number } from "../common/wording.js";
import { labels } from "./wording.js";

/** @import { Hit } from "../../engine/wire/results.js" */

const signed = new Intl.NumberFormat(LOCALE, { signDisplay: "always" });
/** @type {Record<string, any>} A part such as `title` is named by the label `titlePart`. */
const NAMES = labels;

/**
 * Returns the breakdown, hidden, and the button that shows it. Without words there is no score.
 * @param {Hit} hit
 */
export function whyThis({ parts, score }) {
  const sorted = Object.entries(parts).sort(([, a], [, b]) => b - a);
  if (!sorted.length) return null;
  const largest = Math.max(...sorted.map(([, points]) => Math.abs(points)));
  const rows = sorted.map(([name, points]) => {
    const bar = element("i", { class: points < 0 ? "against" : null });
    bar.style.width = `${(100 * Math.abs(points)) / largest}%`;
    return row(NAMES[`${name}Part`] ?? name, signed.format(points), bar);
  });
  const sum = row(labels.score, number(score));
  const panel = element("dl", { class: "why", hidden: "" }, ...rows, sum);
  const toggle = button(labels.why, flip, "quiet");
  function flip() {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = String(!panel.hidden);
  }
  toggle.ariaExpanded = "false";
  return { toggle, panel };
}

/**
 * @param {string} name
 * @param {string} points
 * @param {Node} [bar]
 */
function row(name, points, bar) {
  const cells = [element("span", {}, points), element("span", {}, bar)];
  return element("div", {}, element("dt", {}, name), element("dd", {}, ...cells));
}
