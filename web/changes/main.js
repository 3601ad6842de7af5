/** @file Runs the Changes page. The fragment says what to show; an outdated answer is dropped. */

import { ForbiddenError, SearchError, whileReachable } from "../engine/errors.js";
import { fetchLog } from "../engine/watching/log.js";
import { button, byId, fromTemplate, show } from "../page/common/dom.js";
import { reason } from "../page/common/status.js";
import { labels } from "../page/common/wording.js";
import { stepOnKey } from "./comparison.js";
import { documentView } from "./document.js";
import { onNavigation, readFragment } from "./fragment.js";
import { matchesView } from "./matches.js";
import { keepingPlace, notePlaces, notedPlace } from "./place.js";
import { showSites } from "./sites.js";
import { timeline, timelineView } from "./timeline.js";
import { checkWatches, showWatches, startWatches } from "./watches.js";

/** @import { Child } from "../page/common/dom.js" */
/** @import { State } from "./fragment.js" */

const CHECK_SECONDS = 60;
let latest = new AbortController();
let log = fetchLog();
let listing = "";
/** @type {Promise<unknown>} */
let newestFetched;

startWatches({
  // A request at the moment of an import would tell the server of it.
  checkAgain: () => checkWatches(log, { frugal: true }),
  onMatches: () => readFragment().watch && redraw(),
});
notePlaces();
onNavigation(navigate);
byId("view").addEventListener("keydown", stepOnKey);
followLog();
showView(false).then((isShown) => isShown && scrollTo(0, notedPlace().top));
setInterval(recheck, CHECK_SECONDS * 1000);

function recheck() {
  log = fetchLog();
  followLog();
}

/** The same requests follow whatever is shown, or their absence would tell of a watch. */
function followLog() {
  showSites(log);
  checkWatches(log);
  newestFetched = whileReachable(async () => timeline({}, await log));
  whileReachable(async () => {
    const { latest, files, sites } = await log;
    const before = listing;
    listing = JSON.stringify([latest, files, sites.map((site) => ({ ...site, checked: null }))]);
    const { url, watch } = readFragment();
    if (before && before !== listing && !url && !watch) await redraw();
  });
  log.then(
    () => showPrivacy(false),
    (error) => showPrivacy(error instanceof ForbiddenError),
  );
}

/** @param {boolean} isPrivate */
function showPrivacy(isPrivate) {
  document.body.toggleAttribute("data-no-history", isPrivate);
}

/** @param {boolean} pressed */
async function navigate(pressed) {
  showSites(log);
  showWatches();
  const { id = "" } = document.activeElement ?? {};
  if (!(await showView(pressed))) return;
  scrollTo(0, notedPlace().top);
  // A filter that was just changed keeps the focus.
  const filter = id.startsWith("filter-") && byId(id);
  (filter || byId("view")).focus({ preventScroll: true });
}

/** Shows the same view with what has come since, and leaves the reader where they are. */
function redraw() {
  return showView(false, true);
}

/**
 * Says whether it was shown, and not replaced by a later view.
 * @param {boolean} pressed
 * @param {boolean} isRedrawn
 */
async function showView(pressed, isRedrawn = false) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const state = readFragment();
  byId("main").ariaBusy = "true";
  const contents = await viewOf(state, pressed).catch((error) => failure(error, pressed));
  if (signal.aborted) return false;
  document.body.toggleAttribute("data-document", Boolean(state.url));
  if (isRedrawn) keepingPlace(byId("view"), () => redrawAround(contents));
  else show("view", ...contents);
  byId("main").ariaBusy = "false";
  return true;
}

/**
 * Draws a view again, with the filters as the visitor is typing them.
 * @param {Child[]} contents
 */
function redrawAround(contents) {
  const form = byId("view").querySelector("form");
  show("view", ...contents.map((node) => (node instanceof HTMLFormElement && form) || node));
}

/**
 * @param {State} state
 * @param {boolean} pressed
 * @returns {Promise<Child[]>}
 */
async function viewOf(state, pressed) {
  if (state.url) return documentView({ ...state, url: state.url }, pressed);
  // Matching takes a time that depends on the words, so no request may wait behind it.
  if (state.watch || state.words) await newestFetched;
  return state.watch ? matchesView(state.watch, redraw) : timelineView(state, await log, redraw);
}

/**
 * @param {unknown} error
 * @param {boolean} pressed
 */
function failure(error, pressed) {
  if (!(error instanceof SearchError)) throw error;
  if (error instanceof ForbiddenError) return [fromTemplate("kept-private")];
  const retry = button(labels.retry, () => {
    recheck();
    showView(pressed);
  });
  return [fromTemplate("unavailable", reason(error.message), retry)];
}
