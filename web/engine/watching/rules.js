/** @file Writes the query that watches a page, a section or a site, and refuses a useless one. */

import { SearchError } from "../errors.js";
import { TOO_DEEP, operators, scan, tidy } from "../query/parser.js";
import { valueNames } from "../search/filters.js";
import { asksAnything } from "../wire/search.js";
import { Scope } from "./scope.js";
import { isSubsection } from "./sections.js";

/** @import { WatchedSite } from "../wire/changes.js" */
/** @import { Choice } from "../wire/search.js" */

const HARMLESS = ["word", "heading"]; // Kinds of notice. So is `&`, as a watch needs every word.
const BARE_OPERATOR = /^[+-]?(?:site|section):$/i;

/**
 * An address that ends in a slash would also watch all that is under it.
 * @param {string} url
 */
export function pageWatch(url) {
  const page = url.split("#")[0].replace(/^([^?]*\/)$/, "$1index.html");
  const escaped = [...page].map((each) => (/[ "]/.test(tidy(each)) ? encodeURI(each) : each));
  return `site:${escaped.join("")}`;
}

/**
 * @param {string} url
 * @param {string} section Its label or its heading.
 */
export function sectionWatch(url, section) {
  return `${pageWatch(url)} section:${quoted(section)}`;
}

/** @param {string} label */
export function siteWatch(label) {
  return `site:${quoted(label)}`;
}

/**
 * Throws if a query asks what changes do not say. `sort:` does no harm.
 * @param {string} query
 */
export function requireSupported(query) {
  if (scan(query).some(({ option }) => option?.tab || option?.like)) {
    throw new SearchError(
      "A watch cannot use in: or like:, as changes do not say what kind a document is or " +
        "what it is like. Take that out of the query.",
    );
  }
}

/**
 * Throws, with the reason, if a query cannot be watched or can never match.
 * @param {string} query
 * @param {WatchedSite[]} [sites] The hub's, if they are at hand.
 */
export function requireWatchable(query, sites) {
  requireSupported(query);
  const reason = objection(query, new Scope(query), sites);
  if (reason) throw new SearchError(reason);
}

/**
 * @param {string} query
 * @param {Scope} scope
 * @param {WatchedSite[]} [sites]
 */
function objection(query, scope, sites) {
  const { request, truncated, tooDeep, notices } = scope.query;
  const { clauses, filters, after, before } = request;
  if (tooDeep) return TOO_DEEP;
  if (truncated) return "That watch is too long. Split it into several.";
  if (operators(query).some(({ name, value }) => name === "with" && !/^minor$/i.test(value))) {
    return "The only with: is with:minor. Write that, or take it out.";
  }
  if (scan(query).some(({ source }) => BARE_OPERATOR.test(source))) {
    return "A site: or section: has nothing after it. Leave no space at the colon.";
  }
  const notice = notices.find(({ kind, typed }) => !HARMLESS.includes(kind) && typed !== "&");
  if (notice) return `That watch would not be read as it is typed. ${notice.message}`;
  const hasWords = clauses.some(({ occur }) => occur !== "not");
  const hasFilters = filters.some(({ exclude }) => !exclude) || scope.sections.length;
  if (!(hasWords || hasFilters || after || before)) {
    return asksAnything(request) || scope.excludedSections.length
      ? "That watch only says what to leave out. Add a word or a site: to look for."
      : "That watch has no word and no filter. Give it at least one.";
  }
  if (after && before && after >= before) {
    return "That watch can never match: no day is both after: and before: those.";
  }
  const name = contradicted(scope);
  if (name) {
    return (
      `That watch can never match: it leaves out the ${name} that it asks for. ` +
      "Take one of the two out."
    );
  }
  const stray = sites && scope.sites.find((each) => !sites.some((site) => each.mayBeOn(site)));
  return (
    stray &&
    `No site of this hub covers site:${stray.typed}, so it can never match. ` +
      "Check the address, or ask the hub's operator to add the site."
  );
}

/**
 * Returns what a query both needs and excludes, if anything.
 * @param {Scope} scope
 */
function contradicted({ query: { request, words }, ...scope }) {
  const excluded = request.clauses.flatMap(({ occur, any }) => (occur === "not" ? any : []));
  const needed = request.clauses.filter(({ occur }) => occur !== "not");
  if (needed.some(({ any }) => allWithin(any, excluded, holds))) return "word";
  if (allWithin(scope.sites, scope.excludedSites, (a, b) => a.isWithin(b))) return "site";
  if (allWithin(scope.sections, scope.excludedSections, isSubsection)) return "section";
  for (const facet of /** @type {const} */ (["type", "lang", "category"])) {
    const [wanted, unwanted] = [false, true].map((exclude) =>
      request.filters
        .filter((each) => each.facet === facet && each.exclude === exclude)
        .map(({ value }) => String(words.get(value))),
    );
    if (allWithin(wanted, unwanted, (a, b) => valueNames(facet, a).includes(b))) {
      return facet === "lang" ? "language" : facet;
    }
  }
  return null;
}

/**
 * @template T
 * @param {T[]} wanted
 * @param {T[]} unwanted
 * @param {(one: T, other: T) => boolean} isWithin
 */
function allWithin(wanted, unwanted, isWithin) {
  return wanted.length && wanted.every((one) => unwanted.some((other) => isWithin(one, other)));
}

/**
 * Says whether the other word or phrase stands wherever this one does.
 * @param {Choice} choice
 * @param {Choice} other
 */
function holds(choice, other) {
  if (!choice.terms.length || !other.terms.length || (other.title && !choice.title)) return false;
  const [own, theirs] = [choice.terms.join(" "), other.terms.join(" ")];
  if (other.exact && other.terms.length === 1) return Boolean(choice.exact) && own === theirs;
  return own.includes(theirs);
}

/** @param {string} value */
function quoted(value) {
  const plain = tidy(tidy(value).replaceAll('"', " ")).trim();
  return plain.includes(" ") ? `"${plain}"` : plain;
}
