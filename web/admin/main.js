/** @file Runs the console: signs in, then redraws it from the hub for as long as it is seen. */

import { byId, show } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { startDiagnostics } from "./diagnostics.js";
import { openSiteForm } from "./form.js";
import { attempt, hasToken, hub, read, useToken } from "./hub.js";
import { showPlot } from "./plot.js";
import { measureSites, showSites } from "./sites.js";
import { showSummary } from "./summary.js";
import { toFetch } from "./wire.js";
import * as wording from "./wording.js";
import { showWorkers, startWorkers } from "./workers.js";

/** @import { Overview, Status } from "./wire.js" */

const { labels } = wording;
const BUSY_SECONDS = 2;
const QUIET_SECONDS = 5;
const PATIENCE_SECONDS = 20;
// Counting a large queue takes a while, and must stay a small part of the hub's work.
const REST_FACTOR = 5;

const field = /** @type {HTMLInputElement} */ (byId("token"));
/** @type {?[Status, Overview]} */
let known = null;
let refusal = labels.expired;
let turn = 0;
let timer = 0;

start();

function start() {
  byId("sign-in").addEventListener("submit", (event) => {
    event.preventDefault();
    signIn(field.value.trim(), labels.wrongToken);
  });
  byId("sign-out").addEventListener("click", () => signOut(""));
  byId("add-site").addEventListener("click", () => openSiteForm(null, known?.[0].sites));
  byId("span").addEventListener("change", draw);
  for (const closer of document.querySelectorAll("[data-close]")) {
    closer.addEventListener("click", () => closer.closest("dialog")?.close());
  }
  startWorkers();
  startDiagnostics();
  hub.addEventListener("refused", () => signOut(refusal));
  hub.addEventListener("changed", refresh);
  document.addEventListener("visibilitychange", refresh);
  window.addEventListener("resize", draw);
  window.addEventListener("hashchange", followLink);
  if (followLink()) return;
  if (hasToken()) refresh();
  else signOut("");
}

/** Signs in with the token in the address, if there is one, and takes it out of the address. */
function followLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  history.replaceState(null, "", document.URL.split("#")[0]);
  signIn(token, labels.staleLink);
  return true;
}

/**
 * @param {string} token
 * @param {string} ifRefused
 */
function signIn(token, ifRefused) {
  refusal = ifRefused;
  show("refusal");
  useToken(token);
  refresh();
}

/** @param {string} reason */
function signOut(reason) {
  useToken("");
  known = null;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const region of document.querySelectorAll("[data-live]")) region.replaceChildren();
  showSignedIn(false);
  show("refusal", reason);
  field.focus();
}

/** @param {boolean} signedIn */
function showSignedIn(signedIn) {
  byId("console").hidden = byId("sign-out").hidden = !signedIn;
  byId("sign-in").hidden = signedIn;
  field.value = "";
}

async function refresh() {
  clearTimeout(timer);
  const own = ++turn;
  if (!hasToken() || document.hidden) return;
  const started = performance.now();
  await attempt(
    () => update(() => own === turn),
    (message) => own === turn && patch("away", wording.outage(message, known !== null)),
  );
  if (own !== turn) return;
  const busy = !known || known[0].unindexed || known[0].sites.some(toFetch);
  const rest = REST_FACTOR * Math.min(performance.now() - started, QUIET_SECONDS * 1000);
  timer = setTimeout(refresh, Math.max(rest, 1000 * (busy ? BUSY_SECONDS : QUIET_SECONDS)));
}

/** @param {() => boolean} isLatest An answer that a later one has overtaken is dropped. */
async function update(isLatest) {
  const answers = await Promise.all([
    read("status", PATIENCE_SECONDS),
    read("overview", PATIENCE_SECONDS),
  ]);
  if (!isLatest()) return;
  const fromForm = document.activeElement?.closest("#sign-in");
  known = answers;
  refusal = labels.expired;
  show("away");
  showSignedIn(true);
  if (fromForm) byId("progress-title").focus();
  draw();
  await measureSites(answers[0].sites);
  draw();
}

function draw() {
  if (!known) return;
  const [status, overview] = known;
  showSummary(status, overview);
  showPlot(overview);
  showSites(status.sites);
  showWorkers(overview);
}
