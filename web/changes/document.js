/**
 * @file The views of one document: its history, one version, or two compared.
 *
 * Their addresses name the document, so they are fetched only when a button was pressed for it.
 * Back and Forward show what was fetched before, from memory.
 */

import { isFolderUrl } from "../engine/wire/search.js";
import { readable } from "../page/common/crawled.js";
import { element, fromTemplate } from "../page/common/dom.js";
import { watchChoices, watchPanel } from "../page/watching/controls.js";
import { comparison } from "./comparison.js";
import { versionText } from "./diff.js";
import { fetchButton } from "./fragment.js";
import { historyList } from "./history.js";
import { address, documentLink, get } from "./requests.js";
import * as wording from "./wording.js";

/** @import { Diff, History, StoredText } from "../engine/wire/changes.js" */
/** @import { Child } from "../page/common/dom.js" */
/** @import { State } from "./fragment.js" */

const { labels } = wording;
const MAX_REMEMBERED = 20;
/** @type {Map<string, any>} */
const remembered = new Map();

/**
 * @param {State & { url: string }} state
 * @param {boolean} pressed
 * @returns {Promise<Child[]>}
 */
export async function documentView(state, pressed) {
  const { url, version, old } = state;
  const source = addressOf(state);
  if (pressed) remember(source, await get(source));
  const answer = remembered.get(source);
  if (!answer) {
    const go = fetchButton(labels.fetch, state, "button");
    return [fromTemplate("not-asked", element("p", { dir: "auto" }, readable(url)), go)];
  }
  if (version === undefined) return historyView(answer);
  return old === undefined ? versionView(url, answer) : diffView(answer);
}

/** @param {State} state */
function addressOf({ url, version, old }) {
  if (version === undefined) return address("history", { url });
  if (old === undefined) return address("version", { id: version, url });
  return address("diff", { old, new: version });
}

/**
 * @param {string} source
 * @param {unknown} answer
 */
function remember(source, answer) {
  remembered.set(source, answer);
  if (remembered.size > MAX_REMEMBERED) remembered.delete([...remembered.keys()][0]);
}

/** @param {History} history */
function historyView(history) {
  const { url, versions } = history;
  const count = element("span", {}, wording.versions(versions.length));
  return [top(labels.history, url, "", count), ...historyList(history)];
}

/**
 * @param {string} url
 * @param {StoredText} stored
 */
function versionView(url, stored) {
  const back = fetchButton(labels.history, { url });
  return [top(labels.whatItSaid, url, stored.title, back), versionText(stored)];
}

/** @param {Diff} diff */
function diffView(diff) {
  const { url, title } = diff;
  const back = fetchButton(labels.history, { url });
  return [top(labels.whatChanged, url, title, back), ...comparison(diff)];
}

/**
 * @param {string} view
 * @param {string} url
 * @param {string} title
 * @param {Child[]} facts
 */
function top(view, url, title, ...facts) {
  const current = documentLink(url, labels.openCurrent);
  current.className = "quiet";
  const panel = watchPanel();
  const site = isFolderUrl(url) ? undefined : readable(url).split(/[/:]/)[0];
  return element(
    "header",
    { class: "document" },
    element("p", { class: "kind" }, view),
    element("h2", { dir: "auto" }, title || readable(url)),
    title && element("p", { class: "address" }, readable(url)),
    element("p", { class: "facts" }, ...facts, current, element("span", {}, labels.allTell)),
    element("p", { class: "facts" }, watchChoices({ url, title, site }, panel)),
    panel,
  );
}
