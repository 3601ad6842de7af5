/** @file Holds the page's `Searcher`. Only a press on the page's own controls changes its mode. */

import { whileReachable } from "../../engine/errors.js";
import { Searcher } from "../../search.js";
import { byId, show } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { Download } from "./download.js";
import { labels } from "./wording.js";

/** @import { Mode } from "../../engine/wire/search.js" */

const radios = byId("mode").querySelectorAll("input");
/** @type {Searcher} */
let searcher;
/** @type {?Download} */
let download = null;
let onSwitch = () => {};

export const currentSearcher = () => searcher;
/** Null in hashed mode. */
export const currentDownload = () => download;

/**
 * Enters the mode that the visitor last chose.
 * @param {() => void} callback Called after each change of mode.
 */
export function offerModes(callback) {
  onSwitch = callback;
  enter(recall("mode") === "hashed" ? "hashed" : "blind");
  for (const radio of radios) {
    radio.addEventListener("change", () => switchTo(/** @type {Mode} */ (radio.value)));
  }
}

/** @param {boolean} crawling */
export async function update(crawling) {
  if (download) await download.update(crawling);
  else if (!crawling) fetchVocabulary(() => searcher.refresh());
}

/** @param {Mode} mode */
function switchTo(mode) {
  download?.close();
  searcher.close();
  byId("forgetful").hidden = keep("mode", mode === "hashed" ? mode : null);
  enter(mode);
  onSwitch();
}

/** @param {Mode} mode */
function enter(mode) {
  searcher = new Searcher(new URL(".", location.href), { mode });
  download = mode === "blind" ? new Download(searcher, () => switchTo("hashed")) : null;
  if (!download) fetchVocabulary(() => searcher.load());
  document.body.dataset.mode = mode;
  show("mode-name", labels[mode]);
  for (const radio of radios) radio.checked = radio.value === mode;
}

/**
 * Hashed searches work without it, so none waits for it, and it may fail or be cut short.
 * @param {() => Promise<unknown>} fetch
 */
function fetchVocabulary(fetch) {
  whileReachable(fetch).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}
