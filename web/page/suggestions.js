/** @file Other queries to try: "Did you mean", and the key phrases of the results. */

import { fold, queryTerms } from "../engine/analysis/terms.js";
import { sayWith } from "../language.js";
import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { asWords } from "./refine.js";
import { labels } from "./wording.js";

/** @import { SearchResult } from "../engine/wire/search.js" */

const MOST_SEARCHES = 6;
const SHARED_WORD_WEIGHT = 3;

/**
 * Offers the query respelled, unless the results are already for that spelling.
 * @param {string} typed
 * @param {import("../engine/wire/search.js").SearchResult} result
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
