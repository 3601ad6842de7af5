/** @file The wording about the collection, the modes and what was sent, in the page's language. */

import { chosen, say } from "../../language.js";
import { labels as common, size } from "../common/wording.js";
import { english, french } from "./phrases.js";

/** @import { Cost, Round } from "../../engine/wire/search.js" */

export const labels = { ...common, ...chosen(english, french) };

/** @param {Cost} cost */
export function blindCost({ firstBytes, searchBytes }) {
  const each = searchBytes
    ? say(labels.eachSearch, { size: size(searchBytes) })
    : labels.nothingMore;
  return say(labels.blindCost, { first: size(firstBytes), each });
}

/** @param {Round} round */
export function round({ method, url, bytes, answerBytes, sample }) {
  return `${method} ${url}\n\n${say(labels.round, { bytes, answerBytes })}\n${sample}…`;
}
