/** @file Where a watch looks: the documents that pass its filters, and which of their hunks. */

import { operators, parse } from "../query/parser.js";
import { valueNames } from "../search/filters.js";
import { Address } from "./addresses.js";
import { isInSection } from "./sections.js";

/** @import { Change, Hunk, LoggedChange } from "../wire/changes.js" */

/** A query's filters. Those of one kind are alternatives. */
export class Scope {
  #withMinor;

  /** @param {string} query */
  constructor(query) {
    const typed = operators(query);
    /** @param {string} name */
    const values = (name, exclude = false) =>
      typed.flatMap((each) => (each.name === name && each.exclude === exclude ? each.value : []));
    this.query = parse(query);
    this.sites = values("site").map((value) => new Address(value));
    this.excludedSites = values("site", true).map((value) => new Address(value));
    this.sections = values("section");
    this.excludedSections = values("section", true);
    this.#withMinor = values("with").some((value) => value.toLowerCase() === "minor");
  }

  /**
   * Returns the hunks to look in, or null if the change is out of scope.
   * @param {LoggedChange} change
   * @param {string} label Its site's.
   */
  hunks(change, label) {
    if (change.backdated) return null;
    if ((change.minor && !this.#withMinor) || !this.#passes(change, label)) return null;
    const hunks = change.hunks.filter(({ minor }) => this.#withMinor || !minor);
    if (!this.sections.length && !this.excludedSections.length) return hunks;
    // What happens to a whole page happens to each of its sections.
    const isWhole = change.kind !== "changed" || !change.hunks.length;
    if (isWhole && !change.hunks.some(({ section }) => section)) {
      const isNamed = this.sites.some((site) => site.isPage(change.url));
      return isNamed || !this.sections.length ? hunks : null;
    }
    const within = hunks.filter((hunk) => this.#isInSections(hunk));
    return within.length ? within : null;
  }

  /** @param {Hunk} hunk */
  #isInSections(hunk) {
    if (this.excludedSections.some((name) => isInSection(hunk, name, true))) return false;
    return !this.sections.length || this.sections.some((name) => isInSection(hunk, name));
  }

  /**
   * A change with no date fails any bound on dates.
   * @param {Change} change
   * @param {string} label
   */
  #passes({ url, published, type, language, category }, label) {
    const { request, words } = this.query;
    if (request.after && !(published && published >= request.after)) return false;
    if (request.before && !(published && published < request.before)) return false;
    if (this.sites.length && !this.sites.some((site) => site.holds(url, label))) return false;
    if (this.excludedSites.some((site) => site.holds(url, label))) return false;
    const own = { type, lang: language, category, site: null };
    const filters = request.filters.filter(({ facet }) => facet !== "site");
    const held = filters.filter(({ facet, value }) =>
      valueNames(facet, own[facet] ?? "").includes(String(words.get(value))),
    );
    return (
      !held.some(({ exclude }) => exclude) &&
      filters.every(({ facet, exclude }) => exclude || held.some((each) => each.facet === facet))
    );
  }
}
