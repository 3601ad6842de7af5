/**
 * @file Runs the search page. The fragment says what to show, and every control only changes that.
 *
 * The page knows searching through `Searcher` alone, and never shows an outdated answer.
 */

import { SearchError, Searcher } from "../search.js";
import { followCollection } from "./collection.js";
import { byId, element, fromTemplate, show } from "./dom.js";
import { closeMenusOnDismissal, filterMenus } from "./filters.js";
import { HITS_PER_PAGE, fragmentFor, readFragment } from "./fragment.js";
import { resultsPage } from "./results.js";
import { showRequests } from "./seen.js";
import * as wording from "./wording.js";

/** @import { State } from "./fragment.js" */

const searcher = new Searcher(new URL(".", location.href));
const input = /** @type {HTMLInputElement} */ (byId("query"));
const siteName = document.title;
let latest = new AbortController();

if (isSecureContext) start();
else explainHttps();

function start() {
  byId("search").addEventListener("submit", submit);
  window.addEventListener("hashchange", showFragment);
  document.addEventListener("keydown", focusOnSlash);
  closeMenusOnDismissal();
  followCollection(searcher);
  showFragment();
}

function explainHttps() {
  for (const control of byId("search").children) control.setAttribute("disabled", "");
  show("collection", fromTemplate("needs-https"));
}

/** @param {SubmitEvent} event */
function submit(event) {
  event.preventDefault();
  const fragment = fragmentFor(input.value.trim());
  if (fragment !== location.hash) history.pushState(null, "", fragment);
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

async function showFragment() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const state = readFragment();
  input.value = state.query;
  document.title = state.query ? `${state.query} – ${siteName}` : siteName;
  document.body.dataset.view = state.query ? "results" : "home";
  byId("main").ariaBusy = "true";
  try {
    if (state.query) await showSearch(state, signal);
    else showHome();
  } catch (error) {
    if (error instanceof SearchError) showFailure(error);
    else if (!signal.aborted) throw error;
  } finally {
    if (!signal.aborted) byId("main").ariaBusy = "false";
  }
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function showSearch(state, signal) {
  const started = performance.now();
  const offset = (state.page - 1) * HITS_PER_PAGE;
  const answer = await searcher.search(state.query, { offset, limit: HITS_PER_PAGE, signal });
  signal.throwIfAborted();
  const { result } = answer;
  const focusWasInResults = byId("main").contains(document.activeElement);
  const total = element("strong", {}, wording.total(result));
  show("summary", total, wording.timeTaken(performance.now() - started));
  show("filters", ...filterMenus(state.query, result));
  show("results", ...resultsPage(state, result));
  showRequests(answer);
  // The link that was followed is gone, and the keyboard needs a place to go on from.
  if (focusWasInResults) byId("summary").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function showHome() {
  clearSearch();
  input.focus();
}

/** @param {SearchError} error */
function showFailure(error) {
  const retry = element("button", { class: "pill" }, wording.labels.retry);
  retry.addEventListener("click", showFragment);
  clearSearch();
  show("results", fromTemplate("unavailable", element("p", {}, error.message), retry));
}

function clearSearch() {
  for (const region of ["summary", "filters", "results"]) show(region);
  showRequests();
}
