/** @file Draws the search that is on the page: its count, filters, tabs, panel and results. */

import { say } from "../../language.js";
import { element, show } from "../common/dom.js";
import { patch } from "../common/patch.js";
import { filterMenus, tabLinks } from "../query/filters.js";
import { openReader } from "../reader/reader.js";
import { currentSearcher } from "../site/mode.js";
import { showRequests } from "../site/seen.js";
import { resultsPage } from "./list.js";
import { sitePanel } from "./panel.js";
import * as wording from "./wording.js";

/** @import { Collection, SearchResult } from "../../engine/wire/results.js" */
/** @import { State } from "../query/fragment.js" */

/**
 * @typedef {object} Search
 * @property {State} state
 * @property {SearchResult} result
 * @property {number} milliseconds How long it took.
 * @property {?(() => void)} more Goes on with it, where that is possible.
 */

/** @type {?Collection} */
let collection = null;
/** @type {?Search} */
let shown = null;

/** @param {Search} search */
export function showSearch(search) {
  const { state, result, milliseconds } = (shown = search);
  const total = element("strong", {}, wording.total(result));
  show("summary", total, say(wording.labels.timeTaken, { milliseconds }));
  show("filters", ...filterMenus(state.query, result));
  showSurroundings();
  showResults();
}

export function showResults() {
  if (!shown) return;
  const { state, result, more } = shown;
  const page = resultsPage(state, result, {
    read: (document, index, at) => openReader(currentSearcher(), document, index, at),
    more,
  });
  show("results", ...page);
}

/**
 * Shows what needs both a search and the collection, whichever of them comes last.
 * @param {?Collection} newest
 */
export function showSurroundings(newest = collection) {
  collection = newest;
  if (!shown || !collection) return;
  const { state, result } = shown;
  // During a crawl this comes every few seconds, and a link must keep the focus.
  patch("tabs", ...tabLinks(state.query, collection.tabs));
  patch("panel", state.page === 1 && sitePanel(state.query, result, collection.sites));
}

export function clearSearch() {
  shown = null;
  for (const region of ["tabs", "summary", "filters", "panel", "results", "age"]) show(region);
  showRequests();
}
