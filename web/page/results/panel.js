/** @file A panel for the site that a query names, from the list that every visitor is given. */

import { fold } from "../../engine/analysis/terms.js";
import { scan } from "../../engine/query/parser.js";
import { say } from "../../language.js";
import { outwardLink, readable } from "../common/crawled.js";
import { element } from "../common/dom.js";
import { fragmentFor } from "../query/fragment.js";
import { toggleFilter } from "../query/refine.js";
import { labels } from "./wording.js";

/** @import { SearchResult, SiteSummary } from "../../engine/wire/results.js" */

const TITLE_BREAK = /\s[-–—]\s|[|:·•»()]/;
// Parts of titles and hosts that name nobody.
const GENERIC = new Set(
  (
    "home,home page,homepage,main page,index,welcome,accueil,page d accueil,bienvenue," +
    "about,about us,official site,site officiel,documentation,docs,blog,news,help,support," +
    "www,gov,gouv,com,org,net,edu"
  ).split(","),
);

/**
 * @param {string} query
 * @param {SearchResult} result
 * @param {SiteSummary[]} sites
 */
export function sitePanel(query, { facets }, sites) {
  const tokens = scan(query);
  if (
    tokens.some(({ filter, option }) => filter?.facet === "site" || option?.like || option?.tab) ||
    tokens.some(({ kind, name }) => ["NOT", "near"].includes(kind) || name === "section")
  ) {
    return null;
  }
  const words = tokens.filter(({ kind }) => kind !== "filter");
  const asked = spaced(words.flatMap((word) => (word.occur === "not" ? [] : word.value)).join(" "));
  const leader = facets.site?.[0]?.value;
  const [best, second] = sites
    .map((site) => ({ site, name: nameIn(asked, site, !leader || leader === site.label) }))
    .filter(({ name }) => name)
    .sort((a, b) => b.name.length - a.name.length);
  if (!best || best.name.length === second?.name.length) return null;
  const rest = words.filter(({ value }) => !` ${best.name} `.includes(` ${spaced(value)} `));
  const within = toggleFilter(rest.map(({ source }) => source).join(" "), "site", best.site.label);
  return panel(best.site, within);
}

/**
 * Returns the longest stretch of the query that names the site, or nothing.
 *
 * A name of one word must be the whole query. Unless it is the site's label, it may be a common
 * word, so it counts only if no other site has more results for it.
 * @param {string} asked
 * @param {SiteSummary} site
 * @param {boolean} leads
 */
function nameIn(asked, { label, url, title }, leads) {
  const host = /^https?:\/\/(?:www\.)?([^/:]+)/i.exec(url ?? "")?.[1] ?? "";
  const hostParts = /[a-z]/i.test(host) ? host.split(".").slice(0, -1) : [];
  const names = [label, host, title ?? "", ...(title ?? "").split(TITLE_BREAK), ...hostParts]
    .map(spaced)
    .filter((name) => name.length > 2 && !GENERIC.has(name));
  const isOneWord = !asked.includes(" ");
  // "Bank of Canada" names bankofcanada.ca.
  const isWhole = names.some((name) => name.replaceAll(" ", "") === asked.replaceAll(" ", ""));
  if (asked === spaced(label) || (isWhole && (leads || !isOneWord))) return asked;
  const inside = names.filter((name) => name.includes(" ") && ` ${asked} `.includes(` ${name} `));
  return inside.sort((a, b) => b.length - a.length)[0] ?? "";
}

/**
 * Returns a front page's title without a first or last part such as "Home".
 * @param {string} title
 */
function nameOf(title) {
  const parts = title.split(/(\s[-–—|·•»]\s|:\s)/);
  if (GENERIC.has(spaced(parts[0]))) return parts.slice(2).join("");
  return GENERIC.has(spaced(parts[parts.length - 1])) ? parts.slice(0, -2).join("") : title;
}

/**
 * Returns folded words with one space between them.
 * @param {string} text
 */
function spaced(text) {
  const bare = fold(text).replace(/^(?:https?:\/\/)?(?:www\.)?/, "");
  return bare.replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim();
}

/**
 * @param {SiteSummary} site
 * @param {string} within The query that searches it.
 */
function panel({ label, documents, url, title, description }, within) {
  const address = url && outwardLink(url, readable(url).replace(/\/$/, ""));
  return element(
    "section",
    { class: "card panel", "aria-label": labels.aboutSite },
    element("h2", { dir: "auto" }, nameOf(title ?? "") || label),
    description && element("blockquote", { dir: "auto" }, description),
    element(
      "p",
      { class: "update" },
      element("a", { class: "pill", href: fragmentFor(within) }, labels.searchSite),
      address,
      element("span", {}, say(labels.documents, { count: documents })),
    ),
  );
}
