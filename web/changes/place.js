/** @file Keeps the reader's place in a list: through Back, a reload, and changes that arrive. */

import { byId } from "../page/common/dom.js";

/** @typedef {{ top: number, count: number }} Place How far down, and how many entries show. */

const SETTLED_MILLISECONDS = 300;

/** Notes the place with the current entry of the history, whenever it may be about to be left. */
export function notePlaces() {
  history.scrollRestoration = "manual";
  let timer = 0;
  function note() {
    if (byId("main").ariaBusy === "true") return;
    const count = byId("view").querySelectorAll(":scope > .feed .change").length;
    history.replaceState({ ...history.state, place: { top: scrollY, count } }, "");
  }
  addEventListener("click", note, { capture: true });
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, SETTLED_MILLISECONDS);
  });
}

/** @returns {Place} */
export function notedPlace() {
  return history.state?.place ?? { top: 0, count: 0 };
}

/**
 * Redraws a list so that the first entry in sight stays where it is, and the focus too.
 * @param {HTMLElement} list
 * @param {() => void} redraw
 */
export function keepingPlace(list, redraw) {
  const topOf = (/** @type {Element} */ entry) => entry.getBoundingClientRect().top;
  const first = scrollY > 0 && [...list.querySelectorAll(".change")].find((e) => topOf(e) > 0);
  const [top, focused] = [first ? topOf(first) : 0, document.activeElement];
  redraw();
  if (first && first.isConnected) scrollBy(0, topOf(first) - top);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}
