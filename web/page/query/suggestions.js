/** @file Other queries to try: "Did you mean", the results' key phrases, and what is like one. */

import { fold, queryTerms } from "../../engine/analysis/terms.js";
import { say, sayWith } from "../../language.js";
import { readable } from "../common/crawled.js";
import { element } from "../common/dom.js";
import { fragmentFor } from "./fragment.js";
import { asWords, optionsOf, withOptions } from "./refine.js";
import { labels } from "./wording.js";

/** @import { Hit, SearchResult, Word } from "../../engine/wire/results.js" */

const MOST_SEARCHES = 6;
const SHARED_WORD_WEIGHT = 3;
const SIMILAR_PHRASES = 2; // `like:` takes half the reads of a round, and these get the rest.

/** @type {Map<string, string>} By `like`, the titles of the results that this visit has shown. */
const titles = new Map();

/**
 * Offers the query respelled, unless the results are already for that spelling.
 * @param {string} typed
 * @param {SearchResult} result
 */
export function didYouMean(typed, { suggestion, words }) {
  if (!suggestion) return null;
  const used = [...termsOf(typed), ...words.map(({ text }) => text)];
  if (termsOf(suggestion).every((term) => used.includes(term))) return null;
  const query = element("a", { href: fragmentFor(suggestion), dir: "auto" }, suggestion);
  return element("p", { class: "suggestion" }, ...sayWith(labels.didYouMean, { query }));
}

/** @param {string} query */
function termsOf(query) {
  return queryTerms(fold(query)).flatMap((run) => run.map(({ text }) => text));
}

/**
 * A phrase counts for more if better results have it, or if it shares a word with the query.
 * @param {SearchResult} result
 */
export function relatedSearches({ hits, words }) {
  const asked = new Set(words.map(({ text }) => fold(text)));
  /** @type {Map<string, number>} */
  const worths = new Map();
  for (const [rank, { keywords }] of hits.entries()) {
    for (const [place, phrase] of keywords.map(asWords).entries()) {
      const known = phrase.split(" ").map((word) => asked.has(fold(word)));
      if (!phrase || !known.includes(false)) continue;
      const worth = (known.includes(true) ? SHARED_WORD_WEIGHT : 1) / (2 + rank + place);
      worths.set(phrase, (worths.get(phrase) ?? 0) + worth);
    }
  }
  const items = [...worths]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_SEARCHES)
    .map(([phrase]) =>
      element("a", { class: "pill", href: fragmentFor(phrase), dir: "auto" }, phrase),
    );
  const attributes = { class: "keywords", "aria-label": labels.relatedSearches };
  const title = element("h2", {}, labels.relatedSearches);
  return items.length > 0 && element("nav", attributes, title, ...items);
}

/** @param {Hit} hit */
export function similarLink({ like, keywords, thumbnail, title, url }) {
  if (!like) return null;
  titles.set(like, title || readable(url));
  const rest = thumbnail ? ["in:images"] : keywords.slice(0, SIMILAR_PHRASES).map(asWords);
  const href = fragmentFor([`like:${like}`, ...rest].join(" "));
  return element("a", { class: "quiet", href }, thumbnail ? labels.similarImages : labels.similar);
}

/**
 * Says what `like:` is doing.
 * @param {string} query
 * @param {Word[]} words
 */
export function likeNote(query, words) {
  const { like, sort } = optionsOf(query);
  if (!like) return null;
  const title = titles.get(like);
  const what = title
    ? [say(labels.likeTitle, { title })]
    : sayWith(labels.likeUnknown, { code: element("code", {}, `like:${like}`) });
  const order = sort !== "date" && ` ${words.length ? labels.likeWords : labels.likeClosest}`;
  const wider = withOptions(query, { like: undefined });
  return element(
    "p",
    { class: "update note" },
    element("span", {}, ...what, order),
    wider && element("a", { class: "pill", href: fragmentFor(wider) }, labels.unlike),
  );
}
