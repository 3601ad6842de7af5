/** @file Writes a hit's title, section, address and day, as a footnote would give them. */

import { isFolderUrl } from "../wire/search.js";

/** @import { Hit } from "../wire/results.js" */

const NAMED_LABEL = /^(?:\p{L}{2,} |\p{L}+$|第)/u; // As `Schedule 2`, which needs no "section".
/** @type {{ section: string, seen: string, quoted: (text: string) => string }} */
const ENGLISH = { section: "section", seen: "seen", quoted: (text) => `“${text}”` };

/**
 * @param {Pick<Hit, "url" | "link" | "title" | "label" | "cited_as" | "headings" | "page" | "seen">} hit
 * @param {typeof ENGLISH} words
 */
export function citation({ url, link, title, label, cited_as, headings, page, seen }, words = ENGLISH) {
  const heading = headings.at(-1);
  const section = label ? cited(label, words.section, cited_as) : heading && words.quoted(heading);
  const address = isFolderUrl(url) ? url : link.split(":~:")[0].replace(/#$/, "");
  const text = [title, section, page && `page ${page}`, address].filter(Boolean).join(", ");
  return seen ? `${text} (${words.seen} ${seen})` : text;
}

/**
 * Returns a label as it is said: `section 45(1)` or `§ 5`, but `Schedule 2`.
 * @param {string} label
 * @param {string} section The reader's word for a section.
 * @param {string} word What the document puts before a number.
 */
export function cited(label, section, word = "section") {
  return NAMED_LABEL.test(label) ? label : `${word === "section" ? section : word} ${label}`.trimStart();
}
