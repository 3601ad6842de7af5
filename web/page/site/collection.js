/** @file Shows what there is to search. It polls often while that changes, and else seldom. */

import { say } from "../../language.js";
import { SearchError } from "../../search.js";
import { byId, element, fromTemplate, show } from "../common/dom.js";
import { reason } from "../common/status.js";
import * as common from "../common/wording.js";
import { CHANGING_SECONDS, SETTLED_SECONDS, noteAnswer, rest } from "./freshness.js";
import * as wording from "./wording.js";

/** @import { Collection } from "../../engine/wire/results.js" */

const SITES_LISTED = 8;

/**
 * Asks on a timer that no search can move, so these requests say nothing of the words.
 * @param {() => Promise<Collection>} ask
 * @param {(crawling: boolean) => Promise<void>} onTimer
 * @param {() => void} onHistory Called once, when the site is found to show its changes.
 * @param {(collection: Collection) => void} onChange
 */
export async function followCollection(ask, onTimer, onHistory, onChange) {
  let shown = "";
  let hasHistory = false;
  for (let seconds = SETTLED_SECONDS, first = true; ; first = false) {
    const found = await ask().catch((error) => {
      if (error instanceof SearchError) return error.message;
      throw error;
    });
    const answered = typeof found !== "string";
    if (answered) noteAnswer();
    // Drawing the same thing again would drop a selection, such as of the command to copy.
    if (shown !== (shown = JSON.stringify(found))) {
      showCollection(found);
      if (answered) onChange(found);
    }
    if (answered && found.history && !hasHistory) {
      hasHistory = true;
      onHistory();
    }
    if (answered && !first) await onTimer(found.crawling);
    // The last snapshot of a crawl comes a while after its last page, so slow down by steps.
    const settled = answered && found.documents > 0 && !found.crawling;
    seconds = settled ? Math.min(2 * seconds, SETTLED_SECONDS) : CHANGING_SECONDS;
    await rest(seconds);
  }
}

/** @param {Collection | string} found The collection, or why it could not be had. */
function showCollection(found) {
  const failed = typeof found === "string";
  byId("crawling").hidden = failed || !found.crawling;
  const empty = !failed && !found.documents && !found.crawling;
  document.body.toggleAttribute("data-empty", empty);
  if (!failed) document.body.toggleAttribute("data-no-history", !found.history);
  if (failed) show("collection", fromTemplate("unavailable", reason(found)));
  else show("collection", empty ? fromTemplate("nothing-indexed") : holdings(found));
}

/** @param {Collection} collection */
function holdings({ documents, sites }) {
  const largest = sites.toSorted((a, b) => b.documents - a.documents).slice(0, SITES_LISTED);
  const items = largest.map(({ label, documents }) =>
    element("li", {}, element("bdi", {}, label), element("span", {}, common.number(documents))),
  );
  const others = sites.length - largest.length;
  const more = others > 0 && element("li", {}, say(wording.labels.moreSites, { count: others }));
  const heading = say(wording.labels.holdings, {
    documents: say(wording.labels.documents, { count: documents }),
    sites: say(wording.labels.sites, { count: sites.length }),
  });
  return element(
    "section",
    { class: "holdings" },
    element("h2", {}, heading),
    element("ul", {}, ...items, more),
  );
}
