/** @file One image among the results. Its thumbnail came in its card, so showing it sends nothing. */

import { inLanguage, marked, outwardLink, readable } from "./crawled.js";
import { element } from "./dom.js";
import { similarLink } from "./similar.js";
import { labels } from "./wording.js";

/** @import { Hit } from "../engine/wire/search.js" */

/**
 * @param {Hit} hit
 * @param {NonNullable<Hit["thumbnail"]>} thumbnail
 */
export function imageItem(hit, { data, page }) {
  const address = readable(page);
  const picture = data.startsWith("data:image/") && element("img", { src: data, alt: "" });
  const title = hit.title ? marked(hit.title, hit.title_marks) : [readable(hit.url)];
  const original = outwardLink(hit.link, labels.openImage);
  original.className = "quiet";
  const link = outwardLink(
    page,
    element("span", { class: "frame" }, picture),
    element("bdi", { title: hit.title, ...inLanguage(hit.language) }, ...title),
  );
  return element(
    "li",
    { class: "hit picture" },
    element("h2", {}, link),
    element("p", { class: "address", title: address }, address),
    element("p", { class: "doings" }, original, similarLink(hit)),
  );
}
