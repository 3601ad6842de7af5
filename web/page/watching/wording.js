/** @file The wording about watches, in the page's language. */

import { chosen, say } from "../../language.js";
import { labels as common } from "../common/wording.js";
import { english, french } from "./phrases.js";

export const labels = { ...common, ...chosen(english, french) };

/** @param {number} count */
export const unreadMatches = (count) => say(labels.unreadMatches, { count });
