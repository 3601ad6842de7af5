/** @file Shows how work is going: a download's progress bar, or the reason for a failure. */

import { say, sayWith } from "../../language.js";
import { element } from "./dom.js";
import { labels, size } from "./wording.js";

/** @import { OnProgress } from "../../engine/wire/results.js" */

/**
 * @param {string} caption
 * @returns {{ bar: HTMLElement, onProgress: OnProgress }}
 */
export function progressBar(caption) {
  const meter = element("progress");
  const amount = element("span");
  return {
    bar: element("label", { class: "progress" }, element("span", {}, caption), amount, meter),
    onProgress(loaded, total) {
      meter.max = total || 1;
      meter.value = loaded;
      amount.textContent = say(labels.progress, { loaded: size(loaded), total: size(total) });
    },
  };
}

/**
 * @param {string} english The engine and the server give their reasons in English.
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function reason(english, attributes = {}) {
  const message = element("span", { lang: "en" }, english);
  return element("p", attributes, ...sayWith(labels.error, { message }));
}
