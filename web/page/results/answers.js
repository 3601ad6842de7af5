/** @file The card above the results: a phrase's definitions, or a sentence that answers. */

import { say } from "../../language.js";
import { inLanguage, marked, outwardLink, readable } from "../common/crawled.js";
import { element } from "../common/dom.js";
import { labels } from "./wording.js";

/** @import { Quotation, SearchResult } from "../../engine/wire/results.js" */
/** @import { State } from "../query/fragment.js" */

const IN_VIEW = 3; // The others are folded away, until the visitor asks for more.

/**
 * @param {State} state
 * @param {SearchResult} result
 */
export function answerCard({ more }, result) {
  const { answer, definitions, definitions_pending: pending, definitions_later: later } = result;
  const quotes = (definitions ?? (answer ? [answer] : [])).map(quotation);
  if (!quotes.length) {
    return definitions && !pending ? element("p", { class: "caveat" }, labels.noDefinition) : null;
  }
  const others = quotes.splice(IN_VIEW);
  const summary = element("summary", {}, say(labels.otherDefinitions, { count: others.length }));
  return element(
    "div",
    { class: "card answer" },
    ...quotes,
    others.length > 0 && element("details", more ? { open: "" } : {}, summary, ...others),
    later > 0 && element("p", {}, say(labels.sourcesLater, { count: later })),
  );
}

/** @param {Quotation} quotation */
function quotation({ kind, text, marks, url, link, title, label, section, language }) {
  const own = inLanguage(language);
  const place = [label, section !== title && section].filter(Boolean).join(" · ");
  return element(
    "figure",
    {},
    element("blockquote", own, ...marked(text, marks)),
    element(
      "figcaption",
      {},
      `${labels[kind]} `,
      outwardLink(link, element("bdi", own, title || readable(url))),
      place && element("bdi", { class: "section", ...own }, place),
    ),
  );
}
