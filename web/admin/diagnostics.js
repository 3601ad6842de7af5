/** @file Runs the hub's check, or asks why a page is or is not indexed, and shows the answer. */

import { readable } from "../page/common/crawled.js";
import { byId, element, show } from "../page/common/dom.js";
import { onSubmit } from "./controls.js";
import { attempt, change, read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { Check, Fault, Why } from "./wire.js" */

const { labels } = wording;
const field = /** @type {HTMLInputElement} */ (byId("why-url"));

export function startDiagnostics() {
  onSubmit(byId("why-form"), explain);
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

async function explain() {
  show("explanation");
  /** @type {Why} */
  const why = await read(`why?${new URLSearchParams({ url: field.value })}`);
  show(
    "explanation",
    element("p", { class: "subject" }, element("bdi", {}, readable(why.url))),
    element("p", {}, wording.withFields(why.explanation)),
    ...wording.whyFacts(why).map((fact) => element("small", {}, fact)),
  );
}
