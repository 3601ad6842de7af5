/** @file A page of results: what to know about them, the hits, and the way to the other pages. */

import { button, element, fromTemplate } from "./dom.js";
import { HITS_PER_PAGE, LAST_PAGE, fragmentFor } from "./fragment.js";
import { hitItem } from "./hit.js";
import { withoutFilters } from "./refine.js";
import * as wording from "./wording.js";

/** @import { Hit, SearchResult } from "../wire.js" */
/** @import { State } from "./fragment.js" */

/**
 * @typedef {object} Actions
 * @property {(hit: Hit, index: number) => void} read
 * @property {(() => void) | null} more Null where asking again would give the same answer.
 */

const { labels } = wording;

/**
 * @param {State} state
 * @param {SearchResult} result
 * @param {Actions} actions
 */
export function resultsPage(state, result, { read, more }) {
  const { hits, words } = result;
  const caveats = wording.caveats(result).map((text) => element("p", { class: "caveat" }, text));
  const rest = remaining(state, result, more);
  if (!hits.length) return [...caveats, rest ? fromTemplate("none-yet", rest) : noHits(state)];
  const items = hits.map((hit) => hitItem(hit, words, (index) => read(hit, index)));
  const full = hits.length === HITS_PER_PAGE;
  return [
    ...caveats,
    full && rest,
    words.length > 0 && fromTemplate("legend"),
    element("ol", { class: "hits" }, ...items),
    !full && rest,
    pager(state, result),
  ];
}

/**
 * Says what the rounds so far have not reached, and offers another.
 * @param {State} state
 * @param {SearchResult} result
 * @param {Actions["more"]} more
 */
function remaining({ page }, result, more) {
  const { hits, total, unchecked, partial } = result;
  const due = Math.min(HITS_PER_PAGE, total - (page - 1) * HITS_PER_PAGE);
  const unread = more ? due - hits.length : 0;
  const lacksCards = unchecked > 0 || unread > 0;
  if (!lacksCards && !partial) return null;
  // Only the first page reads more postings, since they can change the order.
  const goOn = (lacksCards || page === 1) && more && button(labels.more, more);
  if (goOn) goOn.id = "more";
  const texts = [
    partial && wording.partial(result),
    unchecked ? wording.unchecked(unchecked) : unread > 0 && wording.unread(unread),
  ];
  return element("p", { class: "caveat remaining" }, texts.filter(Boolean).join(" "), goOn);
}

/** @param {State} state */
function noHits({ query, page }) {
  /** @type {(query: string, label: string) => Node} */
  const offer = (query, label) => element("a", { class: "pill", href: fragmentFor(query) }, label);
  if (page > 1) return fromTemplate("past-the-end", offer(query, labels.firstPage));
  const wider = withoutFilters(query);
  return fromTemplate("no-results", wider && offer(wider, labels.clearFilters));
}

/**
 * @param {State} state
 * @param {SearchResult} result
 */
function pager({ query, page }, { hits, total }) {
  // The total may be an upper bound, so a short page is the last whatever the total says.
  const more = hits.length === HITS_PER_PAGE && page * HITS_PER_PAGE < total && page < LAST_PAGE;
  if (page === 1 && !more) return null;
  /** @type {(page: number, rel: string, label: string) => Node} */
  const link = (page, rel, label) =>
    element("a", { class: "pill", href: fragmentFor(query, page), rel }, label);
  return element(
    "nav",
    { class: "pager", "aria-label": labels.pages },
    page > 1 && link(page - 1, "prev", labels.previous),
    element("span", {}, wording.page(page)),
    more && link(page + 1, "next", labels.next),
  );
}
