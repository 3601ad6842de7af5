/** @file The hub at a glance: what is wrong, the main figures, the queue, the snapshot and disk. */

import { element, shape } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import { number, size } from "../page/common/wording.js";
import { secondsSince, toFetch } from "./wire.js";
import * as wording from "./wording.js";

/** @import { Depth, Overview, Status } from "./wire.js" */

const { labels } = wording;
const DEPTHS_LISTED = 7;

/**
 * @param {Status} status
 * @param {Overview} overview
 */
export function showSummary(status, overview) {
  patch("alerts", ...wording.alerts(status).map((text) => element("p", { class: "caveat" }, text)));
  patch("figures", ...figures(status, overview));
  patch("queue", queueTable(overview.queue));
  patch("storage", ...storage(status, overview));
}

/**
 * @param {Status} status
 * @param {Overview} overview
 */
function figures(status, overview) {
  const running = status.sites.filter(({ paused }) => !paused);
  const left = running.reduce((sum, site) => sum + toFetch(site), 0);
  return [
    [labels.searchable, number(status.documents), wording.unindexed(status.unindexed)],
    [labels.toFetch, number(left), wording.scans(status.ocr)],
    [labels.pace, wording.rough(overview.pages_per_second), labels.paceNote],
    [labels.timeLeft, ...wording.timeLeft(left, status, overview)],
  ].map(([name, value, note]) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", {}, element("strong", {}, value), element("small", {}, note)),
    ),
  );
}

/** @param {Depth[]} queue */
function queueTable(queue) {
  if (!queue.length) return element("p", { class: "empty" }, labels.emptyQueue);
  const rows = queue.slice(0, DEPTHS_LISTED).map(({ depth, urls }, index) => {
    const rest = index === DEPTHS_LISTED - 1 ? queue.slice(DEPTHS_LISTED) : [];
    const count = rest.reduce((sum, deeper) => sum + deeper.urls, urls);
    return { name: wording.depth(depth, rest.length > 0), count };
  });
  const most = Math.max(...rows.map(({ count }) => count));
  const body = rows.map(({ name, count }) => {
    const width = `${Math.max(1, (100 * count) / most)}%`;
    const bar = shape("rect", { width, height: 10, rx: 2 });
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, shape("svg", { height: 10, "aria-hidden": "true" }, bar)),
      element("td", {}, number(count)),
    );
  });
  const caption = element("caption", {}, labels.queueNote);
  return element("table", { class: "queue" }, caption, element("tbody", {}, ...body));
}

/**
 * @param {Status} status
 * @param {Overview} overview
 */
function storage(status, overview) {
  const { snapshot, free_bytes: free } = overview;
  const ofSnapshot = snapshot
    ? [
        [labels.snapshot, wording.published(secondsSince(snapshot.published, overview), snapshot)],
        [labels.firstVisit, size(snapshot.first_visit_bytes)],
        [labels.eachSearch, snapshot.search_bytes ? size(snapshot.search_bytes) : labels.noRequest],
      ]
    : [[labels.snapshot, labels.noSnapshot]];
  return [...ofSnapshot, [labels.freeDisk, size(free)], [labels.release, status.version]].flatMap(
    ([name, value]) => [element("dt", {}, name), element("dd", {}, value)],
  );
}
