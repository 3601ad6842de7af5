/**
 * @file Learns from clicks, if asked to: what was chosen before moves up within its page.
 *
 * It works on a page of results that has already arrived, so it can change no request. It keeps
 * a hash of each address with a count, and no query.
 */

import { termHash } from "../../engine/analysis/terms.js";
import { say } from "../../language.js";
import { byId, element, show } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { labels } from "./wording.js";

/** @import { Hit } from "../../engine/wire/results.js" */

/** @typedef {Map<number, number>} Counts By the hash of a URL, the latest chosen last. */

const MOST_REMEMBERED = 500;

/** @param {() => void} onForgotten */
export function offerLearning(onForgotten) {
  const box = /** @type {HTMLInputElement} */ (byId("learn"));
  function showState() {
    const counts = load();
    box.checked = counts !== null;
    byId("forget").hidden = !counts;
    show(
      "learned",
      counts?.size ? say(labels.learned, { count: counts.size }) : labels.nothingLearned,
    );
  }
  function forget() {
    const isKept = keep("clicks", box.checked ? "[]" : null);
    showState();
    if (!isKept) show("learned", labels.cannotLearn);
    onForgotten();
  }
  byId("clicks").addEventListener("beforetoggle", showState);
  box.addEventListener("change", forget);
  byId("forget").addEventListener("click", forget);
}

/**
 * Notes that a result was opened or read in place.
 * @param {Hit} hit
 */
export function learn({ url }) {
  const counts = load();
  if (!counts) return;
  const hash = termHash(url);
  const count = counts.get(hash) ?? 0;
  counts.delete(hash);
  keep("clicks", JSON.stringify([...counts, [hash, count + 1]].slice(-MOST_REMEMBERED)));
}

/**
 * Returns the results' items with the most often chosen first, and marks those that rose.
 * @param {Hit[]} hits
 * @param {HTMLElement[]} items One for each.
 */
export function lifted(hits, items) {
  const counts = load();
  const times = hits.map(({ url }) => counts?.get(termHash(url)) ?? 0);
  const order = [...hits.keys()].sort((a, b) => times[b] - times[a]);
  return order.map((index) => {
    const hasPassed = times.slice(0, index).some((other) => other < times[index]);
    const note = element(
      "button",
      { class: "quiet lifted", popovertarget: "clicks" },
      labels.lifted,
    );
    if (hasPassed) items[index].querySelector(".address")?.before(note);
    return items[index];
  });
}

/**
 * Reads them afresh each time, as another tab may have turned learning off.
 * @returns {?Counts} Null while it is off.
 */
function load() {
  const kept = recall("clicks");
  try {
    return kept === null ? null : new Map(JSON.parse(kept));
  } catch {
    return new Map(); // They are damaged, and the next click replaces them.
  }
}
