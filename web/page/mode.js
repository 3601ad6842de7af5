/** @file The choice of mode. Only a press on one of the page's own controls ever changes it. */

import { byId } from "./dom.js";
import { keep, recall } from "./storage.js";
import { labels } from "./wording.js";

/** @import { Mode } from "../engine/wire/search.js" */

/** @returns {Mode} */
export function rememberedMode() {
  return recall("mode") === "hashed" ? "hashed" : "blind";
}

/** @param {Mode} mode */
export function rememberMode(mode) {
  byId("forgetful").hidden = keep("mode", mode === "hashed" ? mode : null);
}

/** @param {Mode} mode */
export function showMode(mode) {
  document.body.dataset.mode = mode;
  byId("mode-name").textContent = labels[mode];
  for (const radio of radios()) radio.checked = radio.value === mode;
}

/** @param {(mode: Mode) => void} choose */
export function onModeChosen(choose) {
  for (const radio of radios()) {
    radio.addEventListener("change", () => choose(/** @type {Mode} */ (radio.value)));
  }
}

function radios() {
  return byId("mode").querySelectorAll("input");
}
