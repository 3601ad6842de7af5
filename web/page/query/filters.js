/** @file The tabs and menus that filter and sort. Each links to a query that `refine.js` made. */

import { filterValue } from "../../engine/query/parser.js";
import { say } from "../../language.js";
import { element } from "../common/dom.js";
import * as common from "../common/wording.js";
import { fragmentFor } from "./fragment.js";
import {
  filtersOn,
  isByDate,
  optionsOf,
  periodOf,
  toggleFilter,
  withOptions,
  withPeriod,
} from "./refine.js";
import * as wording from "./wording.js";

/** @import { Collection, Count, SearchResult } from "../../engine/wire/results.js" */
/** @import { Facet, Tab } from "../../engine/wire/search.js" */
/** @import { Period } from "./refine.js" */

const { labels } = wording;
/** @type {Tab[]} */
const TABS = ["all", "images", "news", "video"];
/** @type {Facet[]} */
const FACETS = ["site", "type", "lang", "category"];
const RECENT_DAYS = {
  [labels.pastMonth]: 31,
  [labels.pastYear]: 366,
  [labels.pastFiveYears]: 1827,
};
const DAY_MILLISECONDS = 86_400_000;

/**
 * Returns the tabs: All, and each kind that the collection has. A tab is `in:` in the query.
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

/**
 * Returns a menu for each filter that is in use or offers a choice.
 * @param {string} query
 * @param {SearchResult} result
 */
export function filterMenus(query, { facets, dated: hasDates }) {
  const period = periodOf(query);
  const dated = Boolean(period.after ?? period.before) || hasDates;
  return [
    ...FACETS.map((facet) => facetMenu(query, facet, facets[facet] ?? [])),
    dated && dateMenu(query, period),
    (dated || optionsOf(query).sort) && sortMenu(query),
  ];
}

/** Makes an open menu stay on screen, and close on Escape or on a click elsewhere. */
export function startMenus() {
  const openMenu = () => document.querySelector(".menu[open]");
  window.addEventListener("resize", measureMenus);
  document.addEventListener("click", (event) => {
    measureMenus(); // A key that opens a menu clicks it too.
    const menu = openMenu();
    if (menu && !event.composedPath().includes(menu)) menu.removeAttribute("open");
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    openMenu()?.querySelector("summary")?.focus();
    openMenu()?.removeAttribute("open");
  });
}

/** Options open leftwards from their menu's right edge, so the style sheet must know the room. */
function measureMenus() {
  const menus = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".menu"));
  for (const menu of menus) {
    menu.style.setProperty("--room", `${menu.getBoundingClientRect().right}px`);
  }
}

/**
 * @param {string} query
 * @param {Facet} facet
 * @param {Count[]} counts
 */
function facetMenu(query, facet, counts) {
  const filters = filtersOn(query, facet);
  if (counts.length < 2 && !filters.length) return null;
  /** @type {Map<string, { value: string, count?: Count }>} */
  const options = new Map();
  for (const count of counts) {
    options.set(filterValue(facet, count.value), { value: count.value, count });
  }
  // A typed value that has no count still needs an entry, or the menu could not remove it.
  for (const { value } of filters) if (!options.has(value)) options.set(value, { value });
  const entries = Array.from(options, ([folded, { value, count }]) => {
    const filter = filters.find((filter) => filter.value === folded);
    const name = common.facetValue(facet, value);
    const label = filter?.exclude ? say(labels.excluded, { value: name }) : name;
    return { label, count, chosen: Boolean(filter), query: toggleFilter(query, facet, value) };
  });
  const chosen = entries.filter((entry) => entry.chosen).map((entry) => entry.label);
  return menu(labels[facet], chosen, ...entries.map(option));
}

/**
 * @param {string} query
 * @param {Period} period
 */
function dateMenu(query, period) {
  const recent = Object.entries(RECENT_DAYS).map(([label, days]) => {
    const after = new Date(Date.now() - days * DAY_MILLISECONDS).toISOString().slice(0, 10);
    return { label, after };
  });
  const options = [{ label: labels.anyTime, after: undefined }, ...recent].map(({ label, after }) =>
    option({
      label,
      chosen: after === period.after && !period.before,
      query: withPeriod(query, { after }),
    }),
  );
  const chosen = /** @type {const} */ (["after", "before"]).flatMap((side) =>
    period[side] ? `${labels[side]} ${common.day(period[side])}` : [],
  );
  return menu(labels.date, chosen, ...options, periodForm(query, period));
}

/**
 * @param {string} query
 * @param {Period} period
 */
function periodForm(query, period) {
  const [after, before] = [period.after, period.before].map((day) =>
    element("input", { type: "date", value: day ?? "", max: "9999-12-31" }),
  );
  const form = element(
    "form",
    { class: "period", method: "dialog" },
    element("label", {}, labels.after, after),
    element("label", {}, labels.before, before),
    element("button", { class: "button" }, labels.apply),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = fragmentFor(withPeriod(query, { after: after.value, before: before.value }));
  });
  return form;
}

/** @param {string} query */
function sortMenu(query) {
  const byDate = isByDate(query);
  const usual = optionsOf(query).tab === "news" ? "date" : "relevance";
  const options = /** @type {const} */ (["relevance", "date"]).map((sort) =>
    option({
      label: sort === "date" ? labels.byDate : labels.byRelevance,
      chosen: byDate === (sort === "date"),
      query: withOptions(query, { sort: sort === usual ? undefined : sort }),
    }),
  );
  return menu(labels.sort, byDate ? [labels.byDate] : [], ...options);
}

/** @param {{ label: string, query: string, chosen: boolean, count?: Count }} entry */
function option({ label, query, chosen, count }) {
  const phrase = count?.unchecked ? labels.upToCount : "{count}";
  return element(
    "a",
    { class: "option", href: fragmentFor(query), "aria-current": chosen ? "true" : null },
    element("bdi", {}, label),
    count && element("span", { class: "count" }, ` ${say(phrase, count)}`),
  );
}

/**
 * @param {string} name
 * @param {string[]} chosen
 * @param {Node[]} contents
 */
function menu(name, chosen, ...contents) {
  const title = chosen.length ? say(labels.named, { name, value: chosen.join(", ") }) : name;
  return element(
    "details",
    { class: chosen.length ? "menu chosen" : "menu", name: "filter" },
    element("summary", { class: "pill" }, element("span", {}, title)),
    element("div", { class: "options" }, ...contents),
  );
}
