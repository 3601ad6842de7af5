/** @file The wording about the collection, the modes and what was sent, in the page's language. */

import { chosen, say } from "../../language.js";
import { labels as common } from "../common/wording.js";
import { english, french } from "./phrases.js";

/** @import { Round } from "../../engine/wire/results.js" */

export const labels = { ...common, ...chosen(english, french) };

/** @param {Round} round */
export function round({ method, url, bytes, answerBytes, sample }) {
  return `${method} ${url}\n\n${say(labels.round, { bytes, answerBytes })}\n${sample}…`;
}
