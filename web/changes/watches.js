/** @file The list of watches with their unread counts, checking them, and export and import. */

import { SearchError } from "../engine/errors.js";
import { TOO_OLD, isSupported } from "../engine/runtime/browser.js";
import { readWatches, writeWatches } from "../engine/watching/file.js";
import { unreadFiles } from "../engine/watching/progress.js";
import { button, byId, element, fromTemplate, saveFile, show } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { progressBar, reason } from "../page/common/status.js";
import * as shared from "../page/common/wording.js";
import * as watching from "../page/watching/wording.js";
import { askToPersist, check } from "../watch/check.js";
import * as store from "../watch/store.js";
import { fragmentFor, readFragment } from "./fragment.js";
import * as wording from "./wording.js";

/** @import { Log, Progress, Watch } from "../engine/wire/changes.js" */
/** @import { Options } from "../watch/check.js" */

/** @typedef {{ checkAgain: () => void, onMatches: () => void }} Page */

const { labels } = wording;
const FAILURES_SHOWN = 3;
/** @type {Page} */
let page;
let shown = "";
let checks = Promise.resolve();
/** @type {?Log} That of the last check, unless it could not be had. */
let listed = null;

/** @param {Page} own */
export function startWatches(own) {
  page = own;
  const input = /** @type {HTMLInputElement} */ (byId("import-file"));
  byId("export").addEventListener("click", () => explainedIn("imported", exportFile));
  byId("import").addEventListener("click", () => input.click());
  input.addEventListener("change", () => explainedIn("imported", () => importFile(input)));
  byId("impermanent").textContent = watching.labels.mayBeCleared;
  store.onChangeElsewhere(showNews);
  store.onWatchesChanged(showWatches);
  showWatches();
}

export function checksEnded() {
  return checks;
}

/**
 * Says whether there may be changes that a watch has not been matched against.
 * @param {Watch} watch
 */
export function isBehind(watch) {
  if (!listed || watch.log !== listed.name) return true;
  return unreadFiles(listed.files, [/** @type {Progress} */ (watch)]).length > 0;
}

/**
 * Checks once any check that is under way has ended.
 * @param {Promise<Log>} log
 * @param {Options} [options]
 */
export function checkWatches(log, options = {}) {
  checks = checks.then(async () => {
    byId("watches").ariaBusy = "true";
    listed = await log.catch(() => null);
    await explainedIn("checking", async () => checkNow(await log, options));
    await showNews();
    byId("watches").ariaBusy = "false";
  });
}

/** Says whether the watches or their counts differ from those that were shown before. */
export async function showWatches() {
  const before = shown;
  await explainedIn("checking", async () => {
    const watches = await store.listWatches();
    shown = JSON.stringify(watches.map((watch) => [watch.query, watch.unread, isBehind(watch)]));
    const items = watches.map(watchItem);
    patch("watches", items.length ? element("ul", {}, ...items) : fromTemplate("no-watches"));
    byId("export").hidden = !items.length;
    byId("impermanent").hidden = !items.length;
  });
  return shown !== before;
}

async function showNews() {
  if (await showWatches()) page.onMatches();
}

/**
 * @param {Log} log
 * @param {Options} options
 */
async function checkNow(log, options) {
  const { bar, onProgress } = progressBar(labels.downloading);
  const { waitingBytes: bytes, failures } = await check(log, {
    ...options,
    onProgress(...progress) {
      onProgress(...progress);
      if (!bar.isConnected) show("checking", bar);
    },
  });
  const agree = button(shared.download(bytes), () =>
    checkWatches(Promise.resolve(log), { agreedBytes: bytes }),
  );
  show(
    "checking",
    ...failures
      .slice(0, FAILURES_SHOWN)
      .flatMap(({ file, reason: why }) => [
        element("p", { class: "caveat" }, wording.notRead(file)),
        reason(why),
      ]),
    failures.length > FAILURES_SHOWN &&
      element("p", { class: "caveat" }, wording.othersNotRead(failures.length - FAILURES_SHOWN)),
    bytes > 0 && element("p", { class: "update caveat" }, labels.behind, agree),
  );
}

/** @param {Watch & { unread: number }} watch */
function watchItem(watch) {
  const { query, name = query, unread } = watch;
  const current = readFragment().watch === query ? "true" : null;
  const link = element(
    "a",
    { href: fragmentFor({ watch: query }), "aria-current": current },
    element("bdi", {}, name),
    element("span", { class: "badge" }, unread > 0 && watching.unreadMatches(unread)),
    listed && isBehind(watch) && element("small", {}, labels.notChecked),
  );
  return element("li", { "data-key": query }, link);
}

async function exportFile() {
  const whole = (await store.listWatches()).map(async (watch) => {
    return { ...watch, matches: await store.listMatches(watch.query) };
  });
  saveFile(writeWatches(await Promise.all(whole)), "watches.json");
}

/** @param {HTMLInputElement} input */
async function importFile(input) {
  const [file] = input.files ?? [];
  if (!file) return;
  // Otherwise choosing the same file again would do nothing.
  const watches = await readWatches(file).finally(() => (input.value = ""));
  show("imported", wording.imported(await store.addWatches(watches), watches.length));
  askToPersist();
  page.onMatches();
  page.checkAgain();
}

/**
 * @param {string} region Where a failure is explained.
 * @param {() => Promise<void>} work
 */
async function explainedIn(region, work) {
  if (!isSecureContext) return show(region, element("p", { class: "caveat" }, labels.needsHttps));
  if (!isSupported()) return show(region, reason(TOO_OLD, { class: "caveat" }));
  try {
    await work();
  } catch (error) {
    if (!(error instanceof SearchError)) throw error;
    show(region, reason(error.message, { class: "caveat" }));
  }
}
