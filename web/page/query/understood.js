/** @file Shows how a query with connectors was read, and what in it only looked like syntax. */

import { chosen, say, sayWith } from "../../language.js";
import { element } from "../common/dom.js";
import { frenchNotices } from "./phrases.js";
import { labels } from "./wording.js";

/** @import { SearchResult } from "../../engine/wire/results.js" */

const phrases = chosen(/** @type {Record<string, string>} */ ({}), frenchNotices);

/** @param {SearchResult} result */
export function howUnderstood({ understood, notices }) {
  const query = element("code", { dir: "auto" }, understood);
  return [
    understood && element("p", { class: "understood" }, ...sayWith(labels.understood, { query })),
    ...notices.map(({ kind, typed, instead, message }) => {
      const text = phrases[kind] ? say(phrases[kind], { typed, instead: instead ?? "" }) : message;
      return element("p", { class: "caveat" }, text);
    }),
  ];
}
