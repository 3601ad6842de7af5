/** @file Related searches: the key phrases of the results on the page. */

import { fold } from "../terms.js";
import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { asWords } from "./refine.js";
import { labels } from "./wording.js";

/** @import { SearchResult } from "../wire.js" */

const MOST_SEARCHES = 6;

/**
 * Those that several results share come first, then each result's best.
 * @param {SearchResult} result
 */
export function relatedSearches({ hits, words }) {
  const asked = new Set(words.map(({ text }) => text));
  /** @type {Map<string, number>} */
  const worths = new Map();
  for (const { keywords } of hits) {
    for (const [place, phrase] of keywords.map(asWords).entries()) {
      worths.set(phrase, (worths.get(phrase) ?? 0) + 1 + 1 / (1 + place));
    }
  }
  const items = [...worths]
    .filter(([phrase]) =>
      fold(phrase)
        .split(" ")
        .some((word) => word && !asked.has(word)),
    )
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_SEARCHES)
    .map(([phrase]) =>
      element("a", { class: "pill", href: fragmentFor(phrase), dir: "auto" }, phrase),
    );
  const attributes = { class: "keywords", "aria-label": labels.relatedSearches };
  const title = element("h2", {}, labels.relatedSearches);
  return items.length > 0 && element("nav", attributes, title, ...items);
}
