/** @file The definition or sentence that answers the query: a quotation, with its source. */

import { inLanguage, marked, outwardLink, readable } from "./crawled.js";
import { element } from "./dom.js";
import { labels } from "./wording.js";

/** @param {import("../engine/wire/search.js").Quotation} quotation */
export function answerCard({ kind, text, marks, url, link, title, section, language }) {
  const own = inLanguage(language);
  return element(
    "figure",
    { class: "card answer" },
    element("blockquote", own, ...marked(text, marks)),
    element(
      "figcaption",
      {},
      `${labels[kind]} `,
      outwardLink(link, element("bdi", own, title || readable(url))),
      section && section !== title && element("bdi", { class: "section", ...own }, section),
    ),
  );
}
