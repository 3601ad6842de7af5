/** @file The search box. Submitting it only changes the fragment. */

import { byId } from "../common/dom.js";
import { Completion } from "./completion.js";
import { fragmentFor } from "./fragment.js";

const input = /** @type {HTMLInputElement} */ (byId("query"));
/** @type {Completion} */
let completion;

/**
 * @param {(text: string) => Promise<string[]>} complete
 * @param {() => void} onSubmit Called once the fragment holds the query.
 */
export function startBox(complete, onSubmit) {
  completion = new Completion(input, complete);
  document.addEventListener("keydown", focusOnSlash);
  byId("search").addEventListener("submit", (event) => {
    event.preventDefault();
    const fragment = fragmentFor(input.value.trim());
    if (fragment === location.hash) history.replaceState(null, "");
    else history.pushState(null, "", fragment);
    // A phone's keyboard would cover the results.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
    onSubmit();
  });
}

/** @param {string} query */
export function fillBox(query) {
  completion.close();
  input.value = query;
}

/** @param {KeyboardEvent} event */
function focusOnSlash(event) {
  const { key, ctrlKey, metaKey, target } = event;
  if (key !== "/" || ctrlKey || metaKey || target instanceof HTMLInputElement) return;
  event.preventDefault();
  input.focus();
  input.select();
}
