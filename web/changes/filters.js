/** @file The timeline's filters. They only change the fragment. */

import { element } from "../page/common/dom.js";
import { fragmentFor } from "./fragment.js";
import { labels } from "./wording.js";

/** @import { Change, WatchedSite } from "../engine/wire/changes.js" */
/** @import { State } from "./fragment.js" */

/** @typedef {Pick<State, "words" | "kind" | "site" | "day">} Filters */

/**
 * @param {Filters} filters
 * @param {WatchedSite[]} sites
 */
export function filterForm({ words, kind, site, day }, sites) {
  const text = element("input", {
    ...named("words", labels.words),
    type: "search",
    value: words ?? "",
    placeholder: labels.wordsHint,
    autocomplete: "off",
    spellcheck: "false",
  });
  const kinds = menu(named("kind", labels.kind), kind, [
    ["", labels.anyKind],
    ...["changed", "new", "removed"].map((own) => [own, labels[/** @type {"new"} */ (own)]]),
  ]);
  const places = menu(named("site", labels.site), site, [
    ["", labels.anySite],
    ...sites.map(({ id, label }) => [String(id), label]),
  ]);
  const date = element("input", { ...named("day", labels.day), type: "date", value: day ?? "" });
  const isFiltered = words || kind || site !== undefined || day;
  const form = element(
    "form",
    { class: "narrow", role: "search" },
    ...[text, kinds, places, date],
    element("button", { id: "filter-apply", class: "button" }, labels.filter),
    isFiltered && element("a", { class: "quiet", href: "#" }, labels.clearFilters),
  );
  function apply() {
    const [words, kind, site, day] = [text, kinds, places, date].map(
      ({ value }) => value.trim() || undefined,
    );
    location.hash = fragmentFor({ words, kind, site: site ? Number(site) : undefined, day });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
  for (const select of [kinds, places]) select.addEventListener("change", apply);
  // A year that is being typed passes through 0002, 0020 and 0202.
  date.addEventListener("change", () => date.value.startsWith("0") || apply());
  return form;
}

/**
 * Returns the moments between which a day lies where the visitor is.
 * @param {string} [day]
 */
export function boundsOf(day) {
  if (!day) return {};
  const [since, until] = [new Date(`${day}T00:00`), new Date(`${day}T00:00`)];
  until.setDate(until.getDate() + 1);
  return { since: since.toISOString(), until: until.toISOString() };
}

/**
 * Says whether a change passes the filters, words aside.
 * @param {Change} change
 * @param {Filters} filters
 */
export function passes(change, { kind = change.kind, site = change.site, day }) {
  const { since, until } = boundsOf(day);
  const seen = new Date(change.seen).toISOString();
  return (
    kind === change.kind && site === change.site && (!since || (since <= seen && seen < until))
  );
}

/**
 * @param {string} name
 * @param {string} label
 */
function named(name, label) {
  return { id: `filter-${name}`, class: "pill", "aria-label": label };
}

/**
 * @param {Record<string, string>} attributes
 * @param {string | number | undefined} chosen
 * @param {string[][]} options Each a value and its name.
 */
function menu(attributes, chosen, options) {
  const items = options.map(([value, name]) =>
    element("option", { value, selected: value === String(chosen ?? "") ? "" : null }, name),
  );
  return element("select", attributes, ...items);
}
