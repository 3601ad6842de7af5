/** @file The tabs: All, and each kind that the collection has. A tab is `in:` in the query. */

import { element } from "./dom.js";
import { fragmentFor } from "./fragment.js";
import { optionsOf, withOptions } from "./refine.js";
import { labels } from "./wording.js";

/** @import { Collection, Tab } from "../engine/wire/search.js" */

/** @type {Tab[]} */
const TABS = ["all", "images", "news", "video"];

/**
 * @param {string} query
 * @param {Collection["tabs"]} counts
 */
export function tabLinks(query, counts) {
  const { tab: current = "all", like } = optionsOf(query);
  const shown = TABS.filter((tab) => tab === "all" || tab === current || counts[tab]);
  if (shown.length < 2) return [];
  return shown.map((tab) => {
    // Images are only ever like images, and texts like texts.
    const isSameKind = (tab === "images") === (current === "images");
    const options = { tab: tab === "all" ? undefined : tab, like: isSameKind ? like : undefined };
    const href = fragmentFor(withOptions(query, options));
    return element("a", { href, "aria-current": tab === current ? "true" : null }, labels[tab]);
  });
}
