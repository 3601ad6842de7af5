/** @file The link to what is like a result, and the words that say what `like:` is doing. */

import { say, sayWith } from "../language.js";
import { readable } from "./crawled.js";
import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { asWords, optionsOf, withOptions } from "./refine.js";
import { labels } from "./wording.js";

/** @import { Hit, Word } from "../engine/wire/search.js" */

/** @type {Map<string, string>} By `like`, the titles of the results that this visit has shown. */
const titles = new Map();

/** @param {Hit} hit */
export function similarLink({ like, keywords, thumbnail, title, url }) {
  if (!like) return null;
  titles.set(like, title || readable(url));
  const rest = thumbnail ? ["in:images"] : keywords.map(asWords);
  const href = fragmentFor([`like:${like}`, ...rest].join(" "));
  return element("a", { class: "quiet", href }, thumbnail ? labels.similarImages : labels.similar);
}

/**
 * @param {string} query
 * @param {Word[]} words
 */
export function likeNote(query, words) {
  const { like, sort } = optionsOf(query);
  if (!like) return null;
  const title = titles.get(like);
  const what = title
    ? [say(labels.likeTitle, { title })]
    : sayWith(labels.likeUnknown, { code: element("code", {}, `like:${like}`) });
  const order = sort !== "date" && ` ${words.length ? labels.likeWords : labels.likeClosest}`;
  const wider = withOptions(query, { like: undefined });
  return element(
    "p",
    { class: "update note" },
    element("span", {}, ...what, order),
    wider && element("a", { class: "pill", href: fragmentFor(wider) }, labels.unlike),
  );
}
