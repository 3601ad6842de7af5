/** @file Lists a result's near copies, such as its print view or its PDF. */

import { say } from "../language.js";
import { outwardLink, readable } from "./crawled.js";
import { button, element } from "./dom.js";
import { facetValue, labels } from "./wording.js";

/** @import { Copy, Hit } from "../engine/wire/search.js" */
/** @import { Read } from "./reader.js" */

/**
 * @param {Hit} hit
 * @param {Read} read
 */
export function copiesOf(hit, read) {
  /** @param {Copy} copy Its address is unknown if the round had no room for its card. */
  function wayTo({ site, url, link, place }) {
    if (url && link) return outwardLink(link, readable(url));
    const name = hit.title || readable(hit.url);
    return button(say(labels.readCopy, { site }), () => read({ name, place }, 0), "quiet");
  }
  const items = hit.copies.map((copy) =>
    element(
      "li",
      {},
      element("span", { class: "type" }, facetValue("type", copy.type)),
      wayTo(copy),
    ),
  );
  const list = element("ul", {}, ...items);
  return items.length > 0 && element("div", { class: "copies" }, labels.copies, list);
}
