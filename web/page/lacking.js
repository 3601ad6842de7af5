/** @file Says which of the words a result lacks, and which of those it is related to in meaning. */

import { sayWith } from "../language.js";
import { element } from "./dom.js";
import { labels, searched } from "./wording.js";

/** @import { Hit, Word } from "../engine/wire/search.js" */

/** @param {Hit} hit */
export function isOnlyRelated({ related, title_marks, marks, map }) {
  const hasWord = title_marks.length || marks.length || map.rows.some((row) => /[^0]/.test(row));
  return related.length > 0 && !hasWord;
}

/**
 * @param {Hit} hit
 * @param {Word[]} words
 */
export function lacking(hit, words) {
  /** @type {(phrase: string, indexes: number[], tag: "s" | "em") => Node | false} */
  const note = (phrase, indexes, tag) => {
    const named = indexes.map((index) => element(tag, { dir: "auto" }, searched(words[index])));
    const list = element("span", {}, ...named.flatMap((word, at) => [at > 0 && " ", word]));
    return named.length > 0 && element("span", {}, ...sayWith(phrase, { words: list }));
  };
  const absent = hit.missing.filter((index) => !hit.related.includes(index));
  const notes = isOnlyRelated(hit)
    ? [note(labels.onlyRelated, hit.related, "em")]
    : [note(labels.relatedTo, hit.related, "em"), note(labels.lacks, absent, "s")];
  return notes.some(Boolean) && element("p", { class: "lacks" }, ...notes);
}
