/** @file The wording around a list of results, in the page's language. */

import { UNMARKED_TERMS } from "../../engine/analysis/stop_words.js";
import { LOCALE, chosen, say } from "../../language.js";
import { labels as shared, quoted, searched } from "../common/wording.js";
import { english, french } from "./phrases.js";

/** @import { SearchResult, Word } from "../../engine/wire/results.js" */

export const labels = { ...shared, ...chosen(english, french) };

const lists = new Intl.ListFormat(LOCALE, { type: "disjunction" });

/** @param {SearchResult} result */
export function total({ total, unchecked, partial }) {
  if (!total && !partial) return labels.noResults;
  const exact = say(labels.results, { count: total });
  const results = unchecked ? say(labels.upTo, { results: exact }) : exact;
  return partial ? say(labels.soFar, { results }) : results;
}

/** @param {number} count */
export const unchecked = (count) => `${say(labels.unchecked, { count })} ${labels.uncheckedNote}`;

/** @param {SearchResult} result */
export function partial(result) {
  const words = result.words.flatMap(({ partial, text }) => (partial ? quoted(text) : []));
  const phrase = words.length ? labels.partialFor : labels.partial;
  return `${say(phrase, { words: words.join(", ") })} ${labels.partialNote}`;
}

/**
 * Returns each way in which the results differ from what was asked for.
 * @param {SearchResult} result
 */
export function caveats({ words, incomplete, truncated }) {
  const absent = words.filter((word) => !word.documents).map((word) => quoted(word.text));
  return [
    ...words.map(replacement),
    absent.length > 0 && say(labels.absent, { words: lists.format(absent) }),
    ...words.map(onlyInTitles),
    incomplete && labels.incomplete,
    truncated &&
      (words.some(({ text }) => text.endsWith("*")) ? labels.widePrefix : labels.truncated),
  ].filter((caveat) => caveat !== false);
}

/** @param {Word} word Nobody expects a stop word to count for much. */
function onlyInTitles({ common, term, text }) {
  const isNews = common && !UNMARKED_TERMS.has(parseInt(term, 16));
  return isNews && say(labels.onlyTitles, { word: text });
}

/** @param {Word} word */
function replacement(word) {
  if (word.corrected) return say(labels.corrected, { typed: word.typed ?? "", word: word.text });
  return word.shortened_by > 0 && say(labels.shortened, { typed: word.text, word: searched(word) });
}
