/** @file The wording of the reader, in the page's language. */

import { chosen } from "../../language.js";
import { labels as common } from "../common/wording.js";
import { english, french } from "./phrases.js";

export const labels = { ...common, ...chosen(english, french) };
