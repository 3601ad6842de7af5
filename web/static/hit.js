/** @file One result in the box. */

import { inLanguage, marked } from "../page/common/crawled.js";
import { element } from "../page/common/dom.js";

/** @import { Hit, Word } from "../engine/wire/results.js" */
/** @import { Phrases } from "./phrases.js" */

/**
 * Its title leads to the top of the page, and the heading below that to the section that matched.
 * @param {Hit} hit
 * @param {Word[]} words
 * @param {Phrases} phrases
 */
export function hitRow(hit, words, phrases) {
  const [page] = hit.link.split("#");
  const title = hit.title ? marked(hit.title, hit.title_marks) : [pathOf(page)];
  const place = hit.headings.at(-1) ?? hit.label ?? (hit.page ? `p. ${hit.page}` : null);
  const missing = hit.missing.map((word) => words[word].text).join(", ");
  const copies = hit.copies.flatMap(({ link }) =>
    link ? [" ", element("a", { href: link }, pathOf(link))] : [],
  );
  const note = { class: "hushfind-note" };
  return element(
    "div",
    { class: "hushfind-hit", role: "listitem", ...inLanguage(hit.language) },
    element("a", { class: "hushfind-title", href: page }, ...title),
    element(
      "div",
      { class: "hushfind-snippet" },
      ...(place ? [element("a", { href: hit.link }, place), " · "] : []),
      ...marked(hit.snippet, hit.marks),
    ),
    element("div", note, pathOf(page), missing && ` · ${phrases.missing} ${missing}`),
    copies.length > 0 && element("div", note, phrases.copies, ...copies),
  );
}

/** @param {string} link */
function pathOf(link) {
  const { pathname } = new URL(link);
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname; // Its name is not UTF-8.
  }
}
