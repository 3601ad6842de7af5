/** @file The choice of mode. Only a press on one of the page's own controls ever changes it. */

import { byId } from "./dom.js";
import { labels } from "./wording.js";

/** @import { Mode } from "../wire.js" */

const KEY = `hushfind-mode:${new URL(".", location.href).pathname}`;

/** @returns {Mode} */
export function rememberedMode() {
  try {
    return localStorage.getItem(KEY) === "hashed" ? "hashed" : "blind";
  } catch {
    return "blind";
  }
}

/** @param {Mode} mode */
export function rememberMode(mode) {
  try {
    if (mode === "hashed") localStorage.setItem(KEY, mode);
    else localStorage.removeItem(KEY);
  } catch {
    byId("forgetful").hidden = false;
  }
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
