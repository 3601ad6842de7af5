/** @file Holds the page's `Searcher`. Only a press on the page's own controls changes its mode. */

import { whileReachable } from "../../engine/errors.js";
import { byId, show } from "../common/dom.js";
import { keep } from "../common/storage.js";
import { Download } from "./download.js";
import { newSearcher } from "./first_searcher.js";
import { labels } from "./wording.js";

/** @import { Mode } from "../../engine/wire/results.js" */
/** @import { Searcher } from "../../search.js" */

const radios = byId("mode").querySelectorAll("input");
/** @type {Searcher} */
let searcher;
/** @type {?Download} */
let download = null;

export const currentSearcher = () => searcher;
/** Null in hashed mode. */
export const currentDownload = () => download;

/**
 * @param {Searcher} first
 * @param {() => void} onSwitch Called after each change of mode.
 */
export function offerModes(first, onSwitch) {
  enter(first);
  for (const radio of radios) {
    radio.addEventListener("change", () => {
      switchTo(/** @type {Mode} */ (radio.value));
      onSwitch();
    });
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
  enter(newSearcher(mode));
}

/** @param {Searcher} chosen */
function enter(chosen) {
  const { mode } = (searcher = chosen);
  download = mode === "blind" ? new Download(searcher) : null;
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
