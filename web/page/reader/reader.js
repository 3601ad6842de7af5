/** @file Reads a document in place, a passage at a time. It asks only when a control is pressed. */

import { SearchError } from "../../search.js";
import { inLanguage, marked, outwardLink } from "../common/crawled.js";
import { button, byId, element, fromTemplate, show } from "../common/dom.js";
import { reason } from "../common/status.js";
import * as common from "../common/wording.js";
import { addRequests } from "../site/seen.js";
import { watchChoices, watchPanel } from "../watching/controls.js";
import * as wording from "./wording.js";

/** @import { Mark, Passage, Place } from "../../engine/wire/search.js" */
/** @import { Searcher } from "../../search.js" */

/**
 * @typedef {object} Readable A result, or a near copy of one.
 * @property {string} name
 * @property {string} [site]
 * @property {Place} [place] Only in blind mode.
 * @property {number} [count] How many passages it has, if that is known yet.
 */
/** @typedef {(document: Readable, index: number) => void} Read Opens a passage in place. */

const dialog = /** @type {HTMLDialogElement} */ (byId("reader"));
const steps = { previous: -1, next: 1 };
let latest = new AbortController();
/** @type {string | undefined} That of the open document. */
let site;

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
 * @param {Readable} document
 * @param {number} index The passage, counted from 0 within its document.
 */
export function openReader(searcher, document, index) {
  const { name, place, count = 1 } = document;
  site = document.site;
  show("reader-title", name);
  for (const region of ["passage", "reader-place", "reader-source"]) show(region);
  byId("reader-steps").hidden = !place;
  dialog.showModal();
  if (place) turnTo(searcher, place, index, count);
  else show("passage", fromTemplate("needs-blind"));
}

/**
 * @param {Searcher} searcher
 * @param {Place} place
 * @param {number} index
 * @param {number} count
 */
async function turnTo(searcher, place, index, count) {
  /** @param {number} index */
  const turn = (index) => turnTo(searcher, place, index, count);
  latest.abort();
  const { signal } = (latest = new AbortController());
  aimSteps(index, count, turn);
  byId("passage").ariaBusy = "true";
  try {
    const { passage, requests } = await searcher.read(place, index, { signal });
    addRequests(requests);
    if (signal.aborted) return;
    aimSteps(index, (count = passage.count), turn);
    showPassage(passage);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof SearchError)) throw error;
    const retry = button(wording.labels.retry, () => turn(index));
    show("passage", fromTemplate("unreadable", reason(error.message), retry));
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
  const { link, section, headings } = passage;
  const continued = section && !headings.includes(0) && section !== passage.title;
  show("reader-place", common.passage(wording.labels.passage, passage));
  const panel = watchPanel();
  const choices = watchChoices({ ...passage, site }, panel);
  show("reader-source", outwardLink(link, wording.labels.openOriginal), choices);
  const above = element("p", { class: "section", ...inLanguage(passage.language) }, section);
  show("passage", panel, continued && above, ...lines(passage));
  byId("passage").scrollTop = 0;
}

/** @param {Passage} passage */
function lines({ text, marks, headings, language }) {
  let next = 0;
  return text.split("\n").map((line, number) => {
    const [start, end] = [next, next + [...line].length];
    next = end + 1;
    const own = marks
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]) => /** @type {Mark} */ ([Math.max(from - start, 0), to - start]));
    const tag = headings.includes(number) ? "h3" : "p";
    return element(tag, inLanguage(language), ...marked(line, own));
  });
}
