/** @file A page of results: what to know about them, the hits, and the way to the other pages. */

import { say } from "../../language.js";
import { button, element, fromTemplate } from "../common/dom.js";
import { hitItem, imageItem } from "../hits/hit.js";
import { HITS_PER_PAGE, LAST_PAGE, fragmentFor } from "../query/fragment.js";
import { isByDate, withoutFilters } from "../query/refine.js";
import { didYouMean, likeNote, relatedSearches } from "../query/suggestions.js";
import { howUnderstood } from "../query/understood.js";
import { answerCard } from "./answers.js";
import { learn, lifted } from "./clicks.js";
import { exportPanel } from "./export.js";
import * as wording from "./wording.js";

/** @import { Hit, SearchResult, Word } from "../../engine/wire/results.js" */
/** @import { State } from "../query/fragment.js" */
/** @import { Read } from "../reader/reader.js" */

/**
 * @typedef {object} Actions
 * @property {Read} read
 * @property {(() => void) | null} more Null where the search cannot go on.
 */

const { labels } = wording;

/**
 * @param {State} state
 * @param {SearchResult} result
 * @param {Actions} actions
 */
export function resultsPage(state, result, { read, more }) {
  const { hits, words } = result;
  const above = [
    ...howUnderstood(result),
    ...wording.caveats(result).map((text) => element("p", { class: "caveat" }, text)),
    didYouMean(state.query, result),
    likeNote(state.query, words),
    answerCard(state, result),
  ];
  const rest = remaining(result, more);
  if (!hits.length) {
    if (!result.pending && !result.partial) return [...above, noHits(state)];
    return [...above, fromTemplate("none-yet", rest), pager(state, result)];
  }
  const items = hits.map((hit) => itemOf(hit, words, read));
  const ordered = isByDate(state.query) ? items : lifted(hits, items);
  const isAbove = hits.length === HITS_PER_PAGE || result.definitions_pending > 0;
  const areImages = hits.some(({ thumbnail }) => thumbnail);
  return [
    ...above,
    isAbove && rest,
    words.length > 0 && !areImages && fromTemplate("legend"),
    element("ol", { class: areImages ? "hits pictures" : "hits" }, ...ordered),
    !isAbove && rest,
    relatedSearches(result),
    pager(state, result),
    exportPanel(state.query),
  ];
}

/**
 * @param {Hit} hit
 * @param {Word[]} words
 * @param {Read} read
 */
function itemOf(hit, words, read) {
  /** @type {Read} */
  const choose = (document, index, at) => {
    learn(hit);
    read(document, index, at);
  };
  const item = hit.thumbnail ? imageItem(hit, hit.thumbnail) : hitItem(hit, words, choose);
  for (const link of item.querySelectorAll("a")) {
    if (link.rel !== "noreferrer") continue;
    // The middle button opens a link too.
    link.onclick = link.onauxclick = ({ button }) => void (button < 2 && learn(hit));
  }
  return item;
}

/**
 * Says what the rounds so far have not reached, and offers another.
 * @param {SearchResult} result
 * @param {Actions["more"]} more
 */
function remaining(result, more) {
  const { pending, unchecked, partial, definitions_pending: sources } = result;
  if (!pending && !unchecked && !partial && !sources) return null;
  const goOn = more && button(labels.more, more);
  if (goOn) goOn.id = "more";
  const texts = [
    sources > 0 && say(labels.sourcesPending, { count: sources }),
    partial && wording.partial(result),
    unchecked > 0 && wording.unchecked(unchecked),
    pending > 0 && say(labels.pending, { count: pending }),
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
function pager({ query, page, more }, { hits, total }) {
  // The total may be an upper bound, so only a full page leads on.
  const hasNext = hits.length === HITS_PER_PAGE && page * HITS_PER_PAGE < total && page < LAST_PAGE;
  if (page === 1 && !hasNext) return null;
  // Another page needs the rounds that this one did, to check what comes before it.
  /** @type {(page: number, rel: string, label: string) => Node} */
  const link = (page, rel, label) =>
    element("a", { class: "pill", href: fragmentFor(query, page, more), rel }, label);
  return element(
    "nav",
    { class: "pager", "aria-label": labels.pages },
    page > 1 && link(page - 1, "prev", labels.previous),
    element("span", {}, say(labels.page, { page })),
    hasNext && link(page + 1, "next", labels.next),
  );
}
