/**
 * @file Shows what the fragment says, which is all that any control changes.
 *
 * The page knows searching through `Searcher` alone, and never shows an outdated answer. Words
 * that were searched for blindly are hashed and sent only if the visitor searches for them again.
 */

import { UnreachableError } from "../engine/errors.js";
import { promptCollection } from "../engine/runtime/browser.js";
import { MAX_MORE } from "../engine/wire/search.js";
import { SearchError } from "../search.js";
import { button, byId, fromTemplate, show } from "./common/dom.js";
import { reason } from "./common/status.js";
import { fillBox } from "./query/box.js";
import { HITS_PER_PAGE, fragmentFor, readBookmark, readFragment, withBookmark } from "./query/fragment.js";
import { closeReader, reopenReader } from "./reader/reader.js";
import { clearSearch, showSearch } from "./results/view.js";
import { labels } from "./results/wording.js";
import { indexAge, whenAnswering } from "./site/freshness.js";
import { currentDownload, currentSearcher } from "./site/mode.js";
import { addRequests, showRequests } from "./site/seen.js";
import { offerWatch } from "./watching/watch.js";

/** @import { State } from "./query/fragment.js" */

const WAITING_SECONDS = 3;

const siteName = document.title;
let latest = new AbortController();
/** @type {?string} The fragment of the search whose results are on the page. */
let listed = null;

/**
 * Opening and closing the reader leave the results under it as they are, and search for nothing.
 * @param {HashChangeEvent} event
 */
export function followFragment({ oldURL }) {
  const bookmark = readBookmark();
  const isOfReader = bookmark || readBookmark(new URL(oldURL).hash);
  const isPrivate = bookmark && history.state?.blind && currentSearcher().mode !== "blind";
  if (!isOfReader || listed !== withBookmark(null) || isPrivate) showFragment();
  else if (bookmark) reopenReader(currentSearcher(), bookmark);
  else closeReader();
}

/** Notes how far the results are scrolled, since a click may leave them and Back return. */
export function keepScroll() {
  if (listed && !readBookmark() && scrollY !== (history.state?.top ?? 0)) {
    history.replaceState({ ...history.state, top: scrollY }, "");
  }
}

export function showFragment() {
  const state = readFragment();
  const bookmark = readBookmark();
  const isBlind = currentSearcher().mode === "blind";
  closeReader();
  fillBox(state.query);
  offerWatch(state.query);
  document.title = state.query ? `${state.query} – ${siteName}` : siteName;
  document.body.dataset.view = state.query ? "results" : "home";
  // The mark stays with this entry of the history, so that Back and Reload find it too.
  if (isBlind) history.replaceState({ ...history.state, blind: true }, "");
  attempt(async (signal) => {
    const maySend = isBlind || !history.state?.blind;
    if (!state.query && !bookmark) return showHome();
    if (maySend && !bookmark) return search(state, signal);
    clearSearch();
    // The search waits until the reader is closed, so that a link makes the rounds of one search.
    if (maySend && bookmark) {
      await currentDownload()?.ready();
      signal.throwIfAborted();
      return reopenReader(currentSearcher(), bookmark);
    }
    show("results", fromTemplate("not-sent"));
  });
}

/** A change of mode sends no search. */
export function showNewMode() {
  attempt(async () => {
    clearSearch();
    if (readFragment().query) show("results", fromTemplate("not-sent"));
    await currentDownload()?.ready();
  });
}

/**
 * Runs one change of what the page shows, in place of any that is under way.
 * @param {(signal: AbortSignal) => Promise<void>} change
 */
async function attempt(change) {
  latest.abort();
  listed = null;
  const { signal } = (latest = new AbortController());
  byId("main").ariaBusy = "true";
  const waiting = setTimeout(() => signal.aborted || showWaiting(), WAITING_SECONDS * 1000);
  try {
    await change(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof SearchError)) throw error;
    showFailure(error);
  } finally {
    clearTimeout(waiting);
    if (!signal.aborted) byId("main").ariaBusy = "false";
  }
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 * @param {boolean} goesOn Whether this goes on with the search that is on the page.
 */
async function search(state, signal, goesOn = false) {
  const download = currentDownload();
  await download?.ready();
  signal.throwIfAborted();
  const checkedAt = download?.checkedAt;
  const started = performance.now();
  const offset = (state.page - 1) * HITS_PER_PAGE;
  const options = { offset, limit: HITS_PER_PAGE, more: download ? state.more : 0, signal };
  const answer = await currentSearcher().search(state.query, options);
  signal.throwIfAborted();
  const { result } = answer;
  const focusWasInResults = byId("main").contains(document.activeElement);
  const milliseconds = Math.ceil(performance.now() - started);
  const more = download && state.more < MAX_MORE ? () => goOn(state) : null;
  showSearch({ state, result, milliseconds, more });
  listed = withBookmark(null);
  show("age", ...(checkedAt ? indexAge(checkedAt, searchNewest) : []));
  offerWatch(state.query, result.words);
  if (goesOn) addRequests(answer.requests);
  else showRequests(answer);
  // The control that was pressed is gone, and the keyboard needs a place to go on from.
  const onward = (goesOn && byId("more")) || byId("summary");
  if (focusWasInResults) onward.focus({ preventScroll: true });
  if (!goesOn) window.scrollTo(0, history.state?.top ?? 0);
  if (download) requestAnimationFrame(() => setTimeout(promptCollection)); // Once they are drawn.
}

/** @param {State} state The fragment counts the presses, so a reload or a link shows the same. */
function goOn({ query, page, more }) {
  history.replaceState(history.state, "", fragmentFor(query, page, more + 1));
  attempt((signal) => search(readFragment(), signal, true));
}

async function showHome() {
  clearSearch();
  byId("query").focus();
  await currentDownload()?.ready();
}

/** Repeats the search on the site's newest index. */
function searchNewest() {
  attempt(async (signal) => {
    await currentDownload()?.update(false);
    await search(readFragment(), signal);
  });
}

/** The count of the search before must not pass for this one's. A download speaks for itself. */
function showWaiting() {
  const isDownloading = byId("download").querySelector(".progress");
  if (readFragment().query && !isDownloading) show("summary", labels.waiting);
}

/** @param {SearchError} error */
function showFailure(error) {
  const retry = button(labels.retry, showFragment);
  clearSearch();
  show("results", fromTemplate("unavailable", reason(error.message), retry));
  // Any other failure may depend on the words, so it must not change what is sent.
  if (!(error instanceof UnreachableError)) return;
  whenAnswering(() => {
    const heading = retry.isConnected && byId("results").querySelector("h2");
    if (heading) heading.textContent = labels.answering;
  });
}
