/**
 * @file Starts the search page, and wires its folders together.
 *
 * `query/` makes the query, `site/` reaches the index, `results/` and `hits/` draw what was found,
 * `reader/` reads it in place and `watching/` watches it. Other pages use `common/` too.
 */

import { TOO_OLD, isSupported } from "../engine/runtime/browser.js";
import { byId, fromTemplate, show } from "./common/dom.js";
import { reason } from "./common/status.js";
import { followFragment, keepScroll, showFragment, showNewMode } from "./navigation.js";
import { startBox } from "./query/box.js";
import { startMenus } from "./query/filters.js";
import { startReader } from "./reader/reader.js";
import { offerLearning } from "./results/clicks.js";
import { showResults, showSurroundings } from "./results/view.js";
import { followCollection } from "./site/collection.js";
import { firstSearcher } from "./site/first_searcher.js";
import { currentDownload, currentSearcher, offerModes, update } from "./site/mode.js";
import { followWatches } from "./watching/watch.js";

if (!isSecureContext) refuse(fromTemplate("needs-https"));
else if (!isSupported()) refuse(fromTemplate("unavailable", reason(TOO_OLD)));
else start();

function start() {
  offerModes(firstSearcher, showNewMode);
  startBox((text) => currentSearcher().complete(text), showFragment);
  window.addEventListener("hashchange", followFragment);
  document.addEventListener("click", keepScroll, true);
  startMenus();
  startReader();
  offerLearning(showResults);
  followCollection(
    () => currentSearcher().collection(),
    update,
    followLog,
    showSurroundings,
  );
  keepingTypedText(showFragment);
}

/** @param {() => void} change On a slow line, a visitor may have typed before this script came. */
function keepingTypedText(change) {
  const box = /** @type {HTMLInputElement} */ (byId("query"));
  const { value, selectionStart, selectionEnd } = box;
  change();
  if (!value) return;
  box.value = value;
  box.setSelectionRange(selectionStart, selectionEnd);
}

/** The log waits, so that it does not share the line with the snapshot. */
async function followLog() {
  await currentDownload()?.ended();
  await followWatches(() => !currentDownload());
}

/** @param {Node} notice Why nothing can be searched in this browser. */
function refuse(notice) {
  for (const control of byId("search").children) control.setAttribute("disabled", "");
  show("collection", notice);
}
