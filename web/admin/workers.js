/** @file The workers: who has called, whether more would help, and issuing and revoking tokens. */

import { byId, element, show } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { number } from "../page/common/wording.js";
import { action, askFirst, dialog, onSubmit } from "./controls.js";
import { ADDRESS, change } from "./hub.js";
import { secondsSince } from "./wire.js";
import * as wording from "./wording.js";

/** @import { Overview, Worker } from "./wire.js" */

const { labels } = wording;
const OWN_WORKER = 0;
const ABSENCE_SECONDS = 30;

const name = /** @type {HTMLInputElement} */ (byId("worker-name"));
const address = /** @type {HTMLInputElement} */ (byId("worker-address"));

export function startWorkers() {
  address.value = ADDRESS;
  byId("add-worker").addEventListener("click", openForm);
  byId("copy").addEventListener("click", copySetup);
  dialog("worker-dialog").addEventListener("close", () => show("setup"));
}

/** @param {Overview} overview */
export function showWorkers(overview) {
  const { workers, bottleneck, advice } = overview;
  const wanted = bottleneck === "workers" || bottleneck === "no-worker";
  const headings = wording.workerColumns.map((text) => element("th", { scope: "col" }, text));
  const table = element(
    "table",
    { class: "workers" },
    element("thead", {}, element("tr", {}, ...headings, element("td"))),
    element("tbody", {}, ...workers.map((worker) => workerRow(worker, overview))),
  );
  const verdict = element("p", { class: wanted ? "caveat" : "advice" }, advice);
  patch("workers", workers.length > 0 && table, verdict);
}

/**
 * @param {Worker} worker
 * @param {Overview} overview
 */
function workerRow(worker, overview) {
  const seconds = worker.seen ? secondsSince(worker.seen, overview) : Infinity;
  const presence = seconds < ABSENCE_SECONDS ? "present" : "absent";
  const seen = element("span", { class: "state", "data-state": presence }, wording.seen(seconds));
  const revoker = action(labels.revoke, worker.name, async () => revoke(worker));
  return element(
    "tr",
    { "data-key": worker.id },
    element("th", { scope: "row" }, worker.name),
    element("td", {}, seen),
    element("td", {}, worker.release),
    element("td", {}, number(worker.leases)),
    element("td", {}, number(worker.reports)),
    element("td", { class: "row-actions" }, worker.id !== OWN_WORKER && revoker),
  );
}

/** @param {Worker} worker */
function revoke(worker) {
  const work = async () => {
    await change("DELETE", `workers/${worker.id}`);
    return wording.revoked(worker);
  };
  askFirst(wording.revocation(worker), work, "workers-title");
}

function openForm() {
  name.value = "";
  showSetup("");
  onSubmit(byId("worker-form"), issue);
  dialog("worker-dialog").showModal();
  name.focus();
}

async function issue() {
  const { setup } = await change("POST", "workers", { name: name.value, address: address.value });
  showSetup(setup);
  // If it was closed meanwhile, the token would never be seen.
  if (!dialog("worker-dialog").open) dialog("worker-dialog").showModal();
  byId("setup").focus();
}

/** @param {string} setup */
function showSetup(setup) {
  byId("worker-form").hidden = setup !== "";
  byId("issued").hidden = setup === "";
  show("setup", setup);
  show("copied");
}

async function copySetup() {
  try {
    await navigator.clipboard.writeText(byId("setup").innerText);
    show("copied", labels.copied);
  } catch {
    // There is no clipboard over plain HTTP, which is usual on a private network.
    getSelection()?.selectAllChildren(byId("setup"));
    show("copied", labels.selected);
  }
}
