/** @file Runs the Changes page. The fragment says what to show; an outdated answer is dropped. */

import { ForbiddenError, SearchError } from "../engine/errors.js";
import { fetchLog } from "../engine/watching/log.js";
import { button, byId, fromTemplate, show } from "../page/dom.js";
import { reason } from "../page/status.js";
import { labels } from "../page/wording.js";
import { documentView } from "./document.js";
import { onNavigation, readFragment } from "./fragment.js";
import { matchesView } from "./matches.js";
import { showSites } from "./sites.js";
import { timelineView } from "./timeline.js";
import { checkWatches, showWatches, startWatches } from "./watches.js";

/** @import { Child } from "../page/dom.js" */
/** @import { State } from "./fragment.js" */

const CHECK_SECONDS = 300;
let latest = new AbortController();
let log = fetchLog();

startWatches({
  // A request at the moment of an import would tell the server of it.
  checkAgain: () => checkWatches(log, { frugal: true }),
  onMatches: () => readFragment().watch && showView(false),
});
onNavigation(navigate);
showView(false);
followLog();
setInterval(recheck, CHECK_SECONDS * 1000);

function recheck() {
  log = fetchLog();
  followLog();
}

function followLog() {
  showSites(log);
  checkWatches(log);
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
  if (!(await showView(pressed))) return;
  window.scrollTo(0, 0);
  byId("view").focus({ preventScroll: true });
}

/**
 * Says whether it was shown, and not replaced by a later view.
 * @param {boolean} pressed
 */
async function showView(pressed) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const state = readFragment();
  byId("main").ariaBusy = "true";
  const contents = await viewOf(state, pressed).catch((error) => failure(error, pressed));
  if (signal.aborted) return false;
  document.body.toggleAttribute("data-document", Boolean(state.url));
  show("view", ...contents);
  byId("main").ariaBusy = "false";
  return true;
}

/**
 * @param {State} state
 * @param {boolean} pressed
 * @returns {Promise<Child[]>}
 */
function viewOf(state, pressed) {
  if (state.url) return documentView({ ...state, url: state.url }, pressed);
  return state.watch ? matchesView(state.watch) : timelineView(state.site, log);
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
