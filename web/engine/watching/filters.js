/** @file Applies a query's filters to a change, as a search applies them to a document. */

import { names } from "../search/filters.js";
import { filterValue } from "../query/parser.js";

/** @import { Query } from "../query/parser.js" */
/** @import { Facet } from "../wire/search.js" */
/** @import { Change } from "../wire/changes.js" */

const MAX_FOLDER_DEPTH = 8;
// Not `URL`, which would rewrite the path and drop a default port.
const ADDRESS = /^[^:]*:\/\/(?:[^/?#]*@)?([^/?#]*)([^?#]*)/;
const IP_ADDRESS = /^[0-9.]+$|:/;

/**
 * Filters of one facet are alternatives. A change with no date fails any bound on dates.
 * @param {Query} query
 * @param {Change} change
 * @param {string} site Its site's label.
 */
export function passesFilters({ request, words }, change, site) {
  const { filters, after, before } = request;
  const { published } = change;
  if (after && !(published && published >= after)) return false;
  if (before && !(published && published < before)) return false;
  return [...new Set(filters.map(({ facet }) => facet))].every((facet) => {
    const own = namesOf(facet, change, site);
    /** @param {boolean} exclude */
    const picked = (exclude) =>
      filters
        .filter((filter) => filter.facet === facet && filter.exclude === exclude)
        .map(({ value }) => own.includes(String(words.get(value))));
    const wanted = picked(false);
    return (!wanted.length || wanted.includes(true)) && !picked(true).includes(true);
  });
}

/**
 * @param {Facet} facet
 * @param {Change} change
 * @param {string} site
 */
function namesOf(facet, { url, type, language, category }, site) {
  if (facet === "site") return [site, ...places(url)].map((name) => filterValue(facet, name));
  return names(facet, { type, lang: language, category }[facet] ?? "");
}

/**
 * Returns what `site:` may name to find a URL: its host, domains above it, its folders.
 * @param {string} url
 */
function places(url) {
  const [, authority = "", path = ""] = ADDRESS.exec(url) ?? [];
  const host = authority.replace(/:\d*$/, "").replace(/^\[|\]$/g, "");
  const labels = IP_ADDRESS.test(host) ? [host] : host.split(".");
  const folders = path.split("/").slice(1, -1).slice(0, MAX_FOLDER_DEPTH);
  const paths = folders.map((_, last) => [authority, ...folders.slice(0, last + 1)].join("/"));
  const domains = labels.map((_, first) => labels.slice(first).join("."));
  return [authority, ...domains, ...paths, ...paths.map(unescaped)];
}

/** @param {string} path */
function unescaped(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // Its name is not UTF-8.
  }
}
