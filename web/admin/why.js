/** @file Asks the hub why a page is or is not in the index, and shows its answer. */

import { readable } from "../page/crawled.js";
import { byId, element, show } from "../page/dom.js";
import { onSubmit } from "./controls.js";
import { read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { Why } from "./wire.js" */

const field = /** @type {HTMLInputElement} */ (byId("why-url"));

export function startWhy() {
  onSubmit(byId("why-form"), explain);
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
