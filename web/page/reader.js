/** @file Reads a document in place, a passage at a time. It asks only when a control is pressed. */

import { SearchError } from "../search.js";
import { button, byId, element, fromTemplate, show } from "./dom.js";
import { marked, outwardLink, readable } from "./hit.js";
import { addRequests } from "./seen.js";
import * as wording from "./wording.js";

/** @import { Searcher } from "../search.js" */
/** @import { Hit, Mark, Passage } from "../wire.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("reader"));
const steps = { previous: -1, next: 1 };
let latest = new AbortController();

export function closeReaderOnDismissal() {
  byId("reader-close").addEventListener("click", closeReader);
  // The contents fill the dialog, so only a click on the backdrop has it as its target.
  dialog.addEventListener("click", (event) => event.target === dialog && closeReader());
}

export function closeReader() {
  latest.abort();
  dialog.close();
}

/**
 * @param {Searcher} searcher
 * @param {Hit} hit
 * @param {number} index The passage, counted from 0 within its document.
 */
export function openReader(searcher, hit, index) {
  show("reader-title", hit.title || readable(hit.url));
  for (const region of ["passage", "reader-place", "reader-source"]) show(region);
  byId("reader-steps").hidden = !hit.place;
  dialog.showModal();
  if (hit.place) turnTo(searcher, hit, index);
  else show("passage", fromTemplate("needs-blind"));
}

/**
 * @param {Searcher} searcher
 * @param {Hit} hit
 * @param {number} index
 */
async function turnTo(searcher, hit, index) {
  if (!hit.place) return;
  latest.abort();
  const { signal } = (latest = new AbortController());
  aimSteps(index, hit.map.rows[0].length, (index) => turnTo(searcher, hit, index));
  byId("passage").ariaBusy = "true";
  try {
    const { passage, requests } = await searcher.read(hit.place, index, { signal });
    addRequests(requests);
    if (!signal.aborted) showPassage(passage);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof SearchError)) throw error;
    const retry = button(wording.labels.retry, () => turnTo(searcher, hit, index));
    show("passage", fromTemplate("unreadable", element("p", {}, error.message), retry));
  } finally {
    if (!signal.aborted) byId("passage").ariaBusy = "false";
  }
}

/**
 * @param {number} index
 * @param {number} count
 * @param {(index: number) => void} turn
 */
function aimSteps(index, count, turn) {
  for (const [name, step] of Object.entries(steps)) {
    const exists = index + step >= 0 && index + step < count;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    byId(`reader-${name}`).ariaDisabled = String(!exists);
    byId(`reader-${name}`).onclick = exists ? () => turn(index + step) : null;
  }
}

/** @param {Passage} passage */
function showPassage(passage) {
  const { index, count, page, link, section, headings } = passage;
  const continued = section && !headings.includes(0) && section !== passage.title;
  show("reader-place", wording.passage(index, count, page));
  show("reader-source", outwardLink(link, wording.labels.openOriginal));
  show("passage", continued && element("p", { class: "section" }, section), ...lines(passage));
  byId("passage").scrollTop = 0;
}

/** @param {Passage} passage */
function lines({ text, marks, headings }) {
  let next = 0;
  return text.split("\n").map((line, number) => {
    const [start, end] = [next, next + [...line].length];
    next = end + 1;
    const own = marks
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]) => /** @type {Mark} */ ([Math.max(from - start, 0), to - start]));
    return element(headings.includes(number) ? "h3" : "p", { dir: "auto" }, ...marked(line, own));
  });
}
