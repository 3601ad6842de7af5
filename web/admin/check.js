/** @file Runs the hub's check, and lists what it found. */

import { byId, element, show } from "../page/dom.js";
import { attempt, change } from "./hub.js";
import * as wording from "./wording.js";

/** @import { Check, Fault } from "./wire.js" */

const { labels } = wording;

export function startCheck() {
  const button = byId("check");
  button.addEventListener("click", async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true"; // A button that is really disabled loses the focus.
    await attempt(check, (message) => show("checked", element("p", { class: "problem" }, message)));
    button.ariaDisabled = null;
  });
}

async function check() {
  show("checked", element("p", { class: "advice" }, labels.checking));
  /** @type {Check} */
  const found = await change("POST", "check");
  const verdict = element("p", { class: "advice" }, wording.checked(found));
  show("checked", verdict, ...found.faults.map(faultItem));
}

/** @param {Fault} fault */
function faultItem({ detail, repaired }) {
  const outcome = element("strong", {}, repaired ? labels.repaired : labels.notRepaired);
  return element("p", { class: repaired ? "caveat" : "problem" }, outcome, " ", detail);
}
