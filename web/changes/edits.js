/** @file What a change did: its edits in brief, and the lines that some words matched. */

import { difference, placeName, sectionLink } from "../engine/watching/wording.js";
import { marked } from "../page/common/crawled.js";
import { button, element } from "../page/common/dom.js";
import { editWords } from "../page/common/wording.js";
import { documentLink } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Change, Edit, Excerpt, Line } from "../engine/wire/changes.js" */

const { labels } = wording;
const LINES_AT_FIRST = 4;
const SECTIONS_NAMED = 8;
/** @type {Record<Line["kind"], "span" | "del" | "ins">} */
const TAGS = { same: "span", removed: "del", added: "ins" };

/**
 * Returns a line such as `Section 77.4, Fines: $25,000 → $250,000` for each edit.
 * @param {Change} change
 * @param {boolean} isLinked Whether places lead to the document, which a group has several of.
 */
export function editList(change, isLinked) {
  const { url, via, title, edits = [], more_edits: more = 0, sections = [] } = change;
  const named = [title, ...edits.map(({ section }) => section)];
  const others = sections.filter((name) => !named.includes(name));
  const rest = wording.otherEdits(more, others.slice(0, SECTIONS_NAMED), others.length);
  const items = edits.map((edit) => editItem(edit, title, isLinked ? (via ?? url) : null));
  if (more) items.push(element("li", { class: "lead" }, rest));
  return items.length > 0 && element("ul", { class: "edits" }, ...items);
}

/**
 * @param {Edit} edit
 * @param {string} title It stands above, so it is not repeated as a place.
 * @param {?string} url
 */
function editItem(edit, title, url) {
  const { kind = "text", old, new: now, before, after } = edit;
  const own = placeName(edit, editWords);
  const name = own === title ? "" : own;
  const place = element("strong", {}, url ? documentLink(sectionLink(url, edit), name) : name);
  const isSwap = kind === "text" && old && now && old !== now;
  const what = isSwap
    ? [element("del", {}, old), " → ", element("ins", {}, now)]
    : [difference(edit, editWords)];
  const around = element(
    "small",
    {},
    before && `… ${before} `,
    element(now ? "b" : "s", {}, now || old),
    after && `${/^[.,;:)]/.test(after) ? "" : " "}${after} …`,
  );
  const isShort = old.length + now.length < 80;
  const line = element("p", {}, name && place, name && editWords.colon, ...what);
  return element("li", { dir: "auto" }, line, isShort && Boolean(before || after) && around);
}

/**
 * @param {Excerpt} excerpt
 * @param {boolean} isFolded Whether the edits above already tell the change.
 */
export function matchedLines({ lines, linesLeftOut }, isFolded) {
  if (!lines.length) return null;
  const names = lines.map(({ place }) => (place ? placeName(place, editWords) : ""));
  const drawn = lines.map((line, index) => {
    const isNewPlace = names[index] && names[index] !== names[index - 1];
    return [...(isNewPlace ? [element("strong", {}, names[index])] : []), lineOf(line)];
  });
  const rest = drawn.slice(LINES_AT_FIRST);
  const more = button(wording.moreLines(rest.length), unfold, "fold");
  function unfold() {
    more.replaceWith(...rest.flat());
  }
  const list = element(
    "div",
    { class: "lines" },
    ...drawn.slice(0, LINES_AT_FIRST).flat(),
    rest.length > 0 && more,
    linesLeftOut > 0 && element("small", {}, wording.leftOut(linesLeftOut)),
  );
  return isFolded ? element("details", {}, element("summary", {}, labels.wholeLines), list) : list;
}

/** @param {Line} line */
function lineOf({ kind, text, marks }) {
  const words = element(TAGS[kind], {}, ...marked(text, marks));
  return element("p", { class: kind, dir: "auto" }, words);
}
