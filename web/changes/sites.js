/** @file Lists the sites with when each was last checked, since silence must mean something. */

import { whileReachable } from "../engine/errors.js";
import { element } from "../page/dom.js";
import { patch } from "../page/patch.js";
import { fragmentFor, readFragment } from "./fragment.js";
import * as wording from "./wording.js";

/** @import { Log, WatchedSite } from "../engine/wire/changes.js" */

/** @param {Promise<Log>} log If it fails, the list stays as it is, and the watches say why. */
export function showSites(log) {
  return whileReachable(async () => {
    const { sites } = await log;
    const inTrouble = sites.filter(wording.trouble);
    const items = [...new Set([...inTrouble, ...sites])].map(siteItem);
    patch("sites", items.length ? element("ul", {}, ...items) : wording.labels.noSites);
  });
}

/** @param {WatchedSite} site */
function siteItem(site) {
  const trouble = wording.trouble(site);
  const current = readFragment().site === site.id ? "true" : null;
  const link = element(
    "a",
    { href: fragmentFor({ site: site.id }), "aria-current": current },
    element("bdi", {}, site.label),
    trouble && element("strong", { class: "trouble" }, trouble),
    element("small", {}, wording.checked(site)),
  );
  return element("li", { "data-key": site.id }, link);
}
