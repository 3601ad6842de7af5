/**
 * @file Runs the search page. The fragment says what to show, and every control only changes that.
 *
 * The page knows searching through `Searcher` alone, and never shows an outdated answer. Words
 * that were searched for blindly are hashed and sent only if the visitor searches for them again.
 */

import { UnreachableError, whileReachable } from "../engine/errors.js";
import { TOO_OLD, isSupported } from "../engine/runtime/browser.js";
import { MAX_MORE } from "../engine/wire/search.js";
import { say } from "../language.js";
import { SearchError, Searcher } from "../search.js";
import { offerLearning } from "./clicks.js";
import { followCollection } from "./collection.js";
import { Completion } from "./completion.js";
import { button, byId, element, fromTemplate, show } from "./dom.js";
import { Download } from "./download.js";
import { closeMenusOnDismissal, filterMenus, tabLinks } from "./filters.js";
import { HITS_PER_PAGE, fragmentFor, readFragment } from "./fragment.js";
import { indexAge, whenAnswering } from "./freshness.js";
import { sitePanel } from "./panel.js";
import { patch } from "./patch.js";
import { closeReader, closeReaderOnDismissal, openReader } from "./reader.js";
import { resultsPage } from "./results.js";
import { addRequests, showRequests } from "./seen.js";
import { reason } from "./status.js";
import { keep, recall } from "./storage.js";
import { followWatches, offerWatch } from "./watch.js";
import * as wording from "./wording.js";

/** @import { Collection, Mode, SearchResult } from "../engine/wire/search.js" */
/** @import { State } from "./fragment.js" */

const WAITING_SECONDS = 3;

const input = /** @type {HTMLInputElement} */ (byId("query"));
const modeRadios = byId("mode").querySelectorAll("input");
const siteName = document.title;
let latest = new AbortController();
/** @type {Searcher} */
let searcher;
/** @type {?Download} Null in hashed mode. */
let download = null;
/** @type {Completion} */
let completion;
/** @type {?Collection} */
let collection = null;
/** @type {?{ state: State, result: SearchResult }} The search that is on the page. */
let shown = null;

if (!isSecureContext) refuse(fromTemplate("needs-https"));
else if (!isSupported()) refuse(fromTemplate("unavailable", reason(TOO_OLD)));
else start();

function start() {
  enter(recall("mode") === "hashed" ? "hashed" : "blind");
  completion = new Completion(input, (text) => searcher.complete(text));
  byId("search").addEventListener("submit", submit);
  window.addEventListener("hashchange", showFragment);
  document.addEventListener("keydown", focusOnSlash);
  for (const radio of modeRadios) {
    radio.addEventListener("change", () => switchTo(/** @type {Mode} */ (radio.value)));
  }
  closeMenusOnDismissal();
  closeReaderOnDismissal();
  offerLearning(showResults);
  followCollection(
    () => searcher.collection(),
    update,
    () => followWatches(() => !download),
    (found) => {
      collection = found;
      showSurroundings();
    },
  );
  showFragment();
}

/** @param {Node} notice Why nothing can be searched in this browser. */
function refuse(notice) {
  for (const control of byId("search").children) control.setAttribute("disabled", "");
  show("collection", notice);
}

/** @param {Mode} mode */
function enter(mode) {
  searcher = new Searcher(new URL(".", location.href), { mode });
  download = mode === "blind" ? new Download(searcher, () => switchTo("hashed")) : null;
  if (!download) fetchVocabulary(() => searcher.load());
  document.body.dataset.mode = mode;
  show("mode-name", wording.labels[mode]);
  for (const radio of modeRadios) radio.checked = radio.value === mode;
}

/**
 * Hashed searches work without it, so none waits for it, and it may fail or be cut short.
 * @param {() => Promise<unknown>} fetch
 */
function fetchVocabulary(fetch) {
  whileReachable(fetch).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}

/** @param {boolean} crawling */
async function update(crawling) {
  if (download) await download.update(crawling);
  else if (!crawling) fetchVocabulary(() => searcher.refresh());
}

/**
 * Only a press on one of the page's own controls ever changes the mode.
 * @param {Mode} mode
 */
function switchTo(mode) {
  latest.abort();
  download?.close();
  searcher.close();
  byId("forgetful").hidden = keep("mode", mode === "hashed" ? mode : null);
  enter(mode);
  attempt(async () => {
    clearSearch();
    if (readFragment().query) show("results", fromTemplate("not-sent"));
    await download?.ready();
  });
}

/** @param {SubmitEvent} event */
function submit(event) {
  event.preventDefault();
  const fragment = fragmentFor(input.value.trim());
  if (fragment === location.hash) history.replaceState(null, "");
  else history.pushState(null, "", fragment);
  // A phone's keyboard would cover the results.
  if (matchMedia("(pointer: coarse)").matches) input.blur();
  showFragment();
}

/** @param {KeyboardEvent} event */
function focusOnSlash(event) {
  const { key, ctrlKey, metaKey, target } = event;
  if (key !== "/" || ctrlKey || metaKey || target instanceof HTMLInputElement) return;
  event.preventDefault();
  input.focus();
  input.select();
}

function showFragment() {
  const state = readFragment();
  closeReader();
  completion.close();
  input.value = state.query;
  offerWatch(state.query);
  document.title = state.query ? `${state.query} – ${siteName}` : siteName;
  document.body.dataset.view = state.query ? "results" : "home";
  // The mark stays with this entry of the history, so that Back and Reload find it too.
  if (download) history.replaceState({ blind: true }, "");
  attempt(async (signal) => {
    if (!state.query) return showHome();
    if (download || !history.state?.blind) return showSearch(state, signal);
    clearSearch();
    show("results", fromTemplate("not-sent"));
  });
}

/**
 * Runs one change of what the page shows, in place of any that is under way.
 * @param {(signal: AbortSignal) => Promise<void>} change
 */
async function attempt(change) {
  latest.abort();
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
async function showSearch(state, signal, goesOn = false) {
  await download?.ready();
  signal.throwIfAborted();
  const checkedAt = download?.checkedAt;
  const started = performance.now();
  const offset = (state.page - 1) * HITS_PER_PAGE;
  const options = { offset, limit: HITS_PER_PAGE, more: download ? state.more : 0, signal };
  const answer = await searcher.search(state.query, options);
  signal.throwIfAborted();
  const { result } = answer;
  const focusWasInResults = byId("main").contains(document.activeElement);
  const total = element("strong", {}, wording.total(result));
  const milliseconds = Math.ceil(performance.now() - started);
  show("summary", total, say(wording.labels.timeTaken, { milliseconds }));
  show("filters", ...filterMenus(state.query, result));
  show("age", ...(checkedAt ? indexAge(checkedAt, searchNewest) : []));
  shown = { state, result };
  offerWatch(state.query, result.words);
  showSurroundings();
  showResults();
  if (goesOn) addRequests(answer.requests);
  else showRequests(answer);
  // The control that was pressed is gone, and the keyboard needs a place to go on from.
  const onward = (goesOn && byId("more")) || byId("summary");
  if (focusWasInResults) onward.focus({ preventScroll: true });
  if (!goesOn) window.scrollTo(0, 0);
}

/** @param {State} state The fragment counts the presses, so a reload or a link shows the same. */
function goOn({ query, page, more }) {
  history.replaceState(history.state, "", fragmentFor(query, page, more + 1));
  attempt((signal) => showSearch(readFragment(), signal, true));
}

function showResults() {
  if (!shown) return;
  const { state, result } = shown;
  const page = resultsPage(state, result, {
    read: (document, index) => openReader(searcher, document, index),
    more: download && state.more < MAX_MORE ? () => goOn(state) : null,
  });
  show("results", ...page);
}

/** Shows what needs both a search and the collection, whichever of them comes last. */
function showSurroundings() {
  if (!shown || !collection) return;
  const { state, result } = shown;
  // During a crawl this comes every few seconds, and a link must keep the focus.
  patch("tabs", ...tabLinks(state.query, collection.tabs));
  patch("panel", state.page === 1 && sitePanel(state.query, result, collection.sites));
}

async function showHome() {
  clearSearch();
  input.focus();
  await download?.ready();
}

/** Repeats the search on the site's newest index. */
function searchNewest() {
  attempt(async (signal) => {
    await download?.update(false);
    await showSearch(readFragment(), signal);
  });
}

/** The count of the search before must not pass for this one's. A download speaks for itself. */
function showWaiting() {
  const isDownloading = byId("download").querySelector(".cost, .progress");
  if (readFragment().query && !isDownloading) show("summary", wording.labels.waiting);
}

/** @param {SearchError} error */
function showFailure(error) {
  const retry = button(wording.labels.retry, showFragment);
  clearSearch();
  show("results", fromTemplate("unavailable", reason(error.message), retry));
  // Any other failure may depend on the words, so it must not change what is sent.
  if (!(error instanceof UnreachableError)) return;
  whenAnswering(() => {
    const heading = retry.isConnected && byId("results").querySelector("h2");
    if (heading) heading.textContent = wording.labels.answering;
  });
}

function clearSearch() {
  shown = null;
  for (const region of ["tabs", "summary", "filters", "panel", "results", "age"]) show(region);
  showRequests();
}
