/** @file "Did you mean": offers the query respelled, unless that is what the results are for. */

import { fold, queryTerms } from "../engine/analysis/terms.js";
import { sayWith } from "../language.js";
import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { labels } from "./wording.js";

/**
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
