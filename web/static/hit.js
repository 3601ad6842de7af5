/** @file One result in the box. */

import { inLanguage, marked } from "../page/common/crawled.js";
import { element } from "../page/common/dom.js";

/** @import { Hit, Mark, Word } from "../engine/wire/results.js" */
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
  const missing = hit.missing.map((word) => words[word].text).join(", ");
  const copies = hit.copies.flatMap(({ link }) =>
    link ? [" ", element("a", { href: link }, pathOf(link))] : [],
  );
  const note = { class: "hushfind-note" };
  return element(
    "div",
    { class: "hushfind-hit", role: "listitem", ...inLanguage(hit.language) },
    element("a", { class: "hushfind-title", href: page }, ...title),
    element("div", { class: "hushfind-snippet" }, ...snippetOf(hit)),
    element("div", note, pathOf(page), missing && ` · ${phrases.missing} ${missing}`),
    copies.length > 0 && element("div", note, phrases.copies, ...copies),
  );
}

/**
 * Returns the snippet after a link to its section. One that opens with the heading has that linked.
 * @param {Hit} hit
 */
function snippetOf({ snippet, marks, link, headings, label, page }) {
  const place = headings.at(-1) ?? label ?? (page ? `p. ${page}` : null);
  if (!place) return marked(snippet, marks);
  const [opening] = snippet.split(" · ");
  if (opening === snippet || !opening.endsWith(place)) {
    return [element("a", { href: link }, place), " · ", ...marked(snippet, marks)];
  }
  const cut = [...opening].length;
  const before = marks.filter(([start]) => start < cut);
  const after = marks.flatMap(([start, end]) =>
    end > cut ? [/** @type {Mark} */ ([Math.max(0, start - cut), end - cut])] : [],
  );
  return [
    element("a", { href: link }, ...marked(opening, before)),
    ...marked(snippet.slice(opening.length), after),
  ];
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
