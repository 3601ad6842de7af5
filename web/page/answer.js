/** @file The definition or sentence that answers the query: a quotation, with its source. */

import { marked, outwardLink, readable } from "./crawled.js";
import { element } from "./dom.js";
import { labels } from "./wording.js";

/** @param {import("../wire.js").Quotation} quotation */
export function answerCard({ kind, text, marks, url, link, title, section }) {
  return element(
    "figure",
    { class: "card answer" },
    element("blockquote", { dir: "auto" }, ...marked(text, marks)),
    element(
      "figcaption",
      {},
      `${labels[kind]} `,
      outwardLink(link, element("bdi", {}, title || readable(url))),
      section && section !== title && element("bdi", { class: "section" }, section),
    ),
  );
}
