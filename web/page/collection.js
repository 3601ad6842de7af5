/** @file Shows what there is to search, and keeps that fresh for as long as it is changing. */

import { SearchError } from "../search.js";
import { byId, element, fromTemplate, show } from "./dom.js";
import * as wording from "./wording.js";

/** @import { Searcher } from "../search.js" */
/** @import { Collection } from "../wire.js" */

const POLL_SECONDS = 2;
const SITES_LISTED = 8;

/**
 * Asks on a timer of its own, so these requests say nothing about searches.
 * @param {Searcher} searcher
 */
export async function followCollection(searcher) {
  let shown = "";
  for (let settled = false; !settled; await pause()) {
    const found = await searcher.collection().catch((error) => {
      if (error instanceof SearchError) return error.message;
      throw error;
    });
    settled = typeof found !== "string" && found.documents > 0 && !found.crawling;
    // Drawing the same thing again would drop a selection, such as of the command to copy.
    if (shown !== (shown = JSON.stringify(found))) showCollection(found);
  }
}

async function pause() {
  do await new Promise((resolve) => setTimeout(resolve, POLL_SECONDS * 1000));
  while (document.hidden);
}

/** @param {Collection | string} found The collection, or why it could not be had. */
function showCollection(found) {
  const failed = typeof found === "string";
  byId("crawling").hidden = failed || !found.crawling;
  const empty = !failed && !found.documents && !found.crawling;
  document.body.toggleAttribute("data-empty", empty);
  if (failed) show("collection", fromTemplate("unavailable", element("p", {}, found)));
  else show("collection", empty ? fromTemplate("nothing-indexed") : holdings(found));
}

/** @param {Collection} collection */
function holdings({ documents, sites }) {
  const largest = sites.toSorted((a, b) => b.documents - a.documents).slice(0, SITES_LISTED);
  const items = largest.map(({ label, documents }) =>
    element("li", {}, element("bdi", {}, label), element("span", {}, wording.number(documents))),
  );
  const others = sites.length - largest.length;
  return element(
    "section",
    { class: "holdings" },
    element("h2", {}, wording.holdings(documents, sites.length)),
    element("ul", {}, ...items, others > 0 && element("li", {}, wording.moreSites(others))),
  );
}
