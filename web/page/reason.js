/** @file Shows why something failed. The engine and the server give their reasons in English. */

import { sayWith } from "../language.js";
import { element } from "./dom.js";
import { labels } from "./wording.js";

/**
 * @param {string} english
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function reason(english, attributes = {}) {
  const message = element("span", { lang: "en" }, english);
  return element("p", attributes, ...sayWith(labels.error, { message }));
}
