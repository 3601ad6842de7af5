/** @file A document's versions, the newest first, and the choice of any two to compare. */

import { element } from "../page/common/dom.js";
import { fetchButton } from "./fragment.js";
import { address } from "./requests.js";
import * as wording from "./wording.js";

/** @import { History, Version } from "../engine/wire/changes.js" */
/** @import { Child } from "../page/common/dom.js" */

/** @typedef {Version & { name: string }} Named */

const { labels } = wording;

/** @param {History} history */
export function historyList({ url, versions }) {
  let texts = 0;
  const named = versions.map((version) => ({
    ...version,
    name: wording.version(version.removed ? texts : texts++, version.removed),
  }));
  const items = named.map((version, index) => versionItem(url, version, named[index - 1]));
  return [
    named.length > 1 && chooser(url, named),
    element("ol", { class: "hits versions" }, ...items.reverse()),
  ];
}

/**
 * @param {string} url
 * @param {Named[]} versions
 */
function chooser(url, versions) {
  const [from, to] = [2, 1].map((fromEnd) => {
    const options = versions.map(({ id, name, first_seen }) =>
      element("option", { value: id }, `${name}, ${wording.moment(first_seen)}`),
    );
    const select = element("select", { class: "pill" }, ...options);
    select.selectedIndex = versions.length - fromEnd;
    return select;
  });
  const chosen = () => ({ url, old: Number(from.value), version: Number(to.value) });
  return element(
    "p",
    { class: "update chooser" },
    element("label", {}, labels.from, from),
    element("label", {}, labels.to, to),
    fetchButton(labels.compare, chosen, "button"),
  );
}

/**
 * @param {string} url
 * @param {Named} version
 * @param {Named | undefined} previous
 */
function versionItem(url, version, previous) {
  const { id, name, removed, original } = version;
  const href = address("version/original", { id });
  const actions = element(
    "p",
    { class: "update" },
    !removed && fetchButton(labels.whatItSaid, { url, version: id }, "pill"),
    previous && fetchButton(labels.whatChanged, { url, old: previous.id, version: id }, "pill"),
    original && element("a", { class: "pill", href, download: "" }, labels.original),
  );
  return element("li", {}, element("h3", {}, name), evidence(version), headers(version), actions);
}

/** @param {Version} version */
function evidence({ first_seen, last_seen, original, content }) {
  /** @param {string} iso */
  const time = (iso) => element("time", { datetime: iso, title: iso }, wording.moment(iso));
  const hash = original ?? content;
  return pairs([
    [labels.firstSeen, time(first_seen)],
    [labels.lastSeen, time(last_seen)],
    [original ? labels.originalHash : labels.contentHash, hash && element("samp", {}, hash)],
  ]);
}

/** @param {Version} version */
function headers(version) {
  const rows = Object.entries(version.headers);
  const summary = element("summary", {}, labels.headers);
  return rows.length > 0 && element("details", {}, summary, pairs(rows));
}

/** @param {[name: string, value: Child][]} rows Those with no value are left out. */
function pairs(rows) {
  const cells = rows.flatMap(([name, value]) =>
    value ? [element("dt", {}, name), element("dd", {}, value)] : [],
  );
  return element("dl", { class: "pairs" }, ...cells);
}
