/** @file A bar that shows how far a download has come. */

import { element } from "./dom.js";
import * as wording from "./wording.js";

/** @import { OnProgress } from "../engine/wire/search.js" */

/**
 * @param {string} caption
 * @returns {{ bar: HTMLElement, onProgress: OnProgress }}
 */
export function progressBar(caption) {
  const meter = element("progress");
  const amount = element("span");
  return {
    bar: element("label", { class: "progress" }, element("span", {}, caption), amount, meter),
    onProgress(loadedBytes, totalBytes) {
      meter.max = totalBytes || 1;
      meter.value = loadedBytes;
      amount.textContent = wording.progress(loadedBytes, totalBytes);
    },
  };
}
