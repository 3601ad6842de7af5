/** @file Two versions compared: which they are, the changed sections, and steps between changes. */

import { placeName, sectionLink } from "../engine/watching/wording.js";
import { say } from "../language.js";
import { button, element } from "../page/common/dom.js";
import * as shared from "../page/common/wording.js";
import { ofSection, watchButton, watchPanel } from "../page/watching/controls.js";
import * as watching from "../page/watching/wording.js";
import { diffText } from "./diff.js";
import { english } from "./english.js";
import { address, documentLink, get } from "./requests.js";
import * as wording from "./wording.js";

/** @import { ChangedSection, DatedVersion, Diff } from "../engine/wire/changes.js" */

const { labels } = wording;
const SECTIONS_SHOWN_OPEN = 12;
/** @type {Record<string, number>} */
const STEP_KEYS = { n: 1, j: 1, p: -1, k: -1 };

/** @param {Diff} diff */
export function comparison(diff) {
  const { pieces, sections, old, new: now } = diff;
  const fetchWhole = async () =>
    (await get(address("diff", { old: old?.id ?? 0, new: now?.id, whole: true }))).pieces;
  const headings = new Map(sections.map((own) => [own.piece, sectionHeading(own, diff)]));
  const text = diffText(pieces, headings, fetchWhole);
  const stops = /** @type {HTMLElement[]} */ ([...text.querySelectorAll(".stop")]);
  const { bar, goTo } = stepper(stops);
  const items = sections.map((own) => {
    const heading = /** @type {HTMLElement} */ (headings.get(own.piece));
    /** @param {Element} stop */
    const follows = (stop) =>
      heading.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
    const link = button(nameOf(own), () => goTo(stops.findIndex(follows)), "quiet");
    return element("li", {}, link, own.minor && wording.reasonTag(own.minor));
  });
  const list = element(
    "details",
    { class: "changed-sections", open: items.length <= SECTIONS_SHOWN_OPEN ? "" : null },
    element("summary", {}, say(labels.changedSections, { count: items.length })),
    element("ul", {}, ...items),
  );
  return [
    element(
      "dl",
      { class: "sides" },
      side("del", labels.before, old),
      side("ins", labels.after, now),
    ),
    items.length > 0 && list,
    stops.length ? bar : element("p", { class: "caveat" }, labels.sameText),
    text,
  ];
}

/**
 * Takes a step through the changes that are shown, if that is what the key means.
 * @param {KeyboardEvent} event
 */
export function stepOnKey({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || !Object.hasOwn(STEP_KEYS, key)) return;
  document.getElementById(STEP_KEYS[key] > 0 ? "next-change" : "previous-change")?.click();
}

/**
 * @param {"del" | "ins"} tag
 * @param {string} name
 * @param {?DatedVersion} version
 */
function side(tag, name, version) {
  const term = element("dt", {}, element(tag, {}, name));
  return element("div", {}, term, element("dd", {}, wording.standing(version)));
}

/** @param {ChangedSection} changed */
function nameOf(changed) {
  if (changed.section === english.outside) return labels.outside;
  return placeName({ ...changed, label: null }, shared.editWords) || labels.opening;
}

/**
 * @param {ChangedSection} changed
 * @param {Diff} diff
 */
function sectionHeading(changed, { url, title }) {
  const { section, anchor } = changed;
  const name = nameOf(changed);
  const panel = watchPanel();
  const watch = section && section !== english.outside && ofSection({ url, title, section });
  return element(
    "div",
    { class: "section-top" },
    element("h3", { dir: "auto" }, anchor ? documentLink(sectionLink(url, changed), name) : name),
    watch && watchButton(watching.labels.watchSection, watch, panel, "quiet"),
    panel,
  );
}

/** @param {HTMLElement[]} stops */
function stepper(stops) {
  let current = -1;
  const status = element("p", { role: "status" }, say(labels.changes, { count: stops.length }));
  /** @param {number} index */
  function goTo(index) {
    stops[current]?.classList.remove("current");
    current = Math.max(0, Math.min(index, stops.length - 1));
    stops[current].classList.add("current");
    stops[current].focus({ preventScroll: true });
    stops[current].scrollIntoView();
    status.textContent = say(labels.changeOf, { place: current + 1, count: stops.length });
  }
  const steps = /** @type {const} */ ([
    ["previous", "p", labels.previousChange],
    ["next", "n", labels.nextChange],
  ]).map(([name, key, label]) => {
    const made = button(label, () => goTo(current + STEP_KEYS[key]));
    made.append(element("kbd", { "aria-hidden": "true" }, key));
    return Object.assign(made, { id: `${name}-change`, ariaKeyShortcuts: key });
  });
  return { bar: element("div", { class: "steps" }, status, ...steps), goTo };
}
