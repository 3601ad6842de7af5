/**
 * @file Opens and closes the reader, wires its controls, and keeps its place in the fragment.
 *
 * Opening it adds an entry to the browser's history, so Back closes it.
 */

import { readable } from "../common/crawled.js";
import { byId, show } from "../common/dom.js";
import { readBookmark, readFragment, withBookmark } from "../query/fragment.js";
import { Reading } from "./reading.js";
import { TextView } from "./text.js";
import { labels } from "./wording.js";

/** @import { Source } from "../../engine/wire/reading.js" */
/** @import { Place } from "../../engine/wire/results.js" */
/** @import { Searcher } from "../../search.js" */
/** @import { Bookmark } from "../query/fragment.js" */
/** @import { Spot } from "./passages.js" */

/**
 * @typedef {object} Readable A result, or a near copy of one.
 * @property {string} name
 * @property {string} [url] A copy's may be unknown.
 * @property {string} [site]
 * @property {Place} [place] Only in blind mode.
 */
/** @typedef {Spot & { matches?: boolean }} Opening With `matches`, those are listed too. */
/** @typedef {(document: Readable, index: number, at?: Opening) => void} Read Opens a passage. */

// Browsers refuse a page that rewrites its address many times a second.
const BOOKMARK_MILLISECONDS = 400;
const PAGE_SHARE = 0.9;

const dialog = /** @type {HTMLDialogElement} */ (byId("reader"));
const words = /** @type {HTMLInputElement} */ (byId("reader-words"));
const text = new TextView((direction) => reading?.readOn(direction), moved);
/** @type {?Reading} */
let reading = null;
let isBlind = true;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

export function startReader() {
  /** @type {(id: string, press: () => void) => void} */
  const on = (id, press) => byId(id).addEventListener("click", press);
  on("reader-close", dismiss);
  on("reader-next", () => reading?.step(1));
  on("reader-previous", () => reading?.step(-1));
  on("reader-link", copyLink);
  for (const name of /** @type {const} */ (["contents", "matches"])) {
    on(`reader-${name}`, () =>
      reading?.list === name ? reading.hideList() : reading?.showList(name),
    );
  }
  byId("reader-find").addEventListener("submit", (event) => {
    event.preventDefault();
    const query = words.value.trim();
    if (reading?.isFinding(query)) reading.step(1);
    else reading?.find(query);
    // A phone's keyboard would cover the hit.
    if (matchMedia("(pointer: coarse)").matches) words.blur();
  });
  dialog.addEventListener("keydown", press);
  // The contents fill the dialog, so only a click on the backdrop has it as its target.
  dialog.addEventListener("click", (event) => event.target === dialog && dismiss());
  dialog.addEventListener("cancel", dismiss);
  dialog.addEventListener("close", () => dialog.open || dismiss());
}

/**
 * Opens a result.
 * @param {Searcher} searcher
 * @param {Readable} document
 * @param {number} index The passage, counted from 0 within its document.
 * @param {Opening} [at]
 */
export function openReader(searcher, { name, ...source }, index, { matches, ...spot } = {}) {
  const { query } = readFragment();
  const bookmark = { url: source.url ?? "", passage: index, label: "", quote: "", query };
  history.pushState({ ...history.state, overResults: true }, "", withBookmark(bookmark));
  const opened = open(searcher, name, { ...source, query });
  opened.go(index, spot);
  if (matches) opened.showList("matches");
}

/**
 * Opens the place that a link names.
 * @param {Searcher} searcher
 * @param {Bookmark} bookmark
 */
export function reopenReader(searcher, { url, query, passage, label, quote }) {
  const source = { url, query };
  open(searcher, readable(url), source).go(passage, { label, quote }, source);
}

/** Closes the reader, and leaves the history alone. */
export function closeReader() {
  clearTimeout(timer);
  reading?.close();
  reading = null;
  dialog.close();
}

/**
 * @param {Searcher} searcher
 * @param {string} name
 * @param {Source & { site?: string }} source
 */
function open(searcher, name, source) {
  closeReader();
  isBlind = searcher.mode === "blind";
  text.clear();
  show("reader-title", name);
  for (const region of ["section", "place", "source", "status", "spoken", "watching"]) {
    show(`reader-${region}`);
  }
  words.value = source.query ?? "";
  dialog.showModal();
  text.focus();
  return (reading = new Reading(searcher, source, text, moved));
}

function dismiss() {
  if (!reading) return;
  keepBookmark();
  closeReader();
  if (history.state?.overResults) return history.back();
  // Unlike `location.replace`, this keeps the mark of a search that was made blindly.
  const oldURL = location.href;
  history.replaceState(history.state, "", withBookmark(null));
  dispatchEvent(new HashChangeEvent("hashchange", { oldURL }));
}

function moved() {
  reading?.showPosition();
  clearTimeout(timer);
  timer = setTimeout(keepBookmark, BOOKMARK_MILLISECONDS);
}

function keepBookmark() {
  const bookmark = readBookmark() && reading?.bookmark();
  const state = { ...history.state, blind: isBlind || history.state?.blind };
  if (bookmark) history.replaceState(state, "", withBookmark(bookmark));
}

async function copyLink() {
  keepBookmark();
  try {
    await navigator.clipboard.writeText(location.href);
    show("reader-status", labels.linkCopied);
  } catch {
    show("reader-status", labels.linkNotCopied);
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target, ctrlKey, metaKey } = event;
  const pages = { PageDown: 1, PageUp: -1 }[key];
  const [view, list] = [byId("passage"), byId("reader-list")];
  if (ctrlKey || metaKey) return;
  if (pages && !list.contains(/** @type {Node} */ (target))) {
    view.scrollBy(0, pages * PAGE_SHARE * view.clientHeight);
  } else if (key === "/" && target !== words) {
    words.focus();
    words.select();
  } else if (key === "Enter" && event.shiftKey && target === words) {
    reading?.step(-1);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}
