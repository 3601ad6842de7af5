/** @file Plots pages over time, with where the crawl is heading as a dashed line. */

import { byId, element, shape } from "../page/common/dom.js";
import { patch } from "../page/common/patch.js";
import * as wording from "./wording.js";

/** @import { Overview } from "./wire.js" */

/** @typedef {[time: number, count: number]} Point In seconds from now. */
/** @typedef {{ x: (time: number) => number, y: (count: number) => number }} Scale */

const { labels } = wording;
const HEIGHT = 190;
const MARGIN = { top: 10, right: 6, bottom: 24, left: 44 };
const LEAST_SECONDS = 10;

/** @param {Overview} overview */
export function showPlot(overview) {
  const { documents, fetched } = series(overview);
  const start = Math.min(fetched[0][0], -LEAST_SECONDS);
  const ahead = forecast(overview, fetched[fetched.length - 1][1], -start / 2);
  const end = ahead.at(-1)?.[0] ?? 0;
  const counts = roundCounts(Math.max(...[...documents, ...fetched, ...ahead].map(([, n]) => n)));
  const width = byId("plot").clientWidth;
  const [across, up] = [width - MARGIN.left - MARGIN.right, HEIGHT - MARGIN.top - MARGIN.bottom];
  /** @type {Scale} */
  const scale = {
    x: (time) => MARGIN.left + (across * (time - start)) / (end - start),
    y: (count) => MARGIN.top + up * (1 - count / counts[counts.length - 1]),
  };
  const drawing = shape(
    "svg",
    { height: HEIGHT, role: "img", "aria-label": wording.plot(documents, fetched) },
    shape("g", {}, ...counts.flatMap((count) => gridLine(count, scale, width))),
    shape("g", {}, ...timeLabels(start, scale)),
    line("area", [[documents[0][0], 0], ...documents, [0, 0]], scale),
    line("documents", documents, scale),
    line("fetched", fetched, scale),
    line("ahead", ahead, scale),
  );
  patch("plot", drawing, legend(ahead.length > 0));
}

/**
 * Returns the time that was chosen. Fetches are counted from its start.
 * @param {Overview} overview
 * @returns {Record<"documents" | "fetched", Point[]>}
 */
function series({ samples }) {
  const spanSeconds = Number(/** @type {HTMLSelectElement} */ (byId("span")).value);
  const now = Date.parse(samples[samples.length - 1].time);
  const shown = samples
    .map((sample) => ({ ...sample, time: (Date.parse(sample.time) - now) / 1000 }))
    .filter(({ time }) => time >= -spanSeconds);
  return {
    documents: shown.map(({ time, documents }) => [time, documents]),
    fetched: shown.map(({ time, fetched }) => [time, fetched - shown[0].fetched]),
  };
}

/**
 * @param {Overview} overview
 * @param {number} fetched
 * @param {number} mostSeconds A long way to go must not squeeze out what has happened.
 * @returns {Point[]}
 */
function forecast({ queue, seconds_left: left }, fetched, mostSeconds) {
  if (!left) return [];
  const queued = queue.reduce((sum, { urls }) => sum + urls, 0);
  const seconds = Math.min(left, mostSeconds);
  return [
    [0, fetched],
    [seconds, fetched + (queued * seconds) / left],
  ];
}

/**
 * Returns a few round numbers from 0 to just past the highest.
 * @param {number} highest
 */
function roundCounts(highest) {
  const least = Math.max(highest, 4) / 4;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return Array.from({ length: Math.ceil((4 * least) / step) + 1 }, (_, index) => index * step);
}

/**
 * @param {number} count
 * @param {Scale} scale
 * @param {number} width
 */
function gridLine(count, scale, width) {
  const y = Math.round(scale.y(count)) + 0.5;
  return [
    shape("line", { x1: MARGIN.left, x2: width, y1: y, y2: y }),
    shape("text", { x: MARGIN.left - 8, y: y + 4, "text-anchor": "end" }, wording.compact(count)),
  ];
}

/**
 * @param {number} start
 * @param {Scale} scale
 */
function timeLabels(start, scale) {
  const [x, y] = [scale.x(0), HEIGHT - 5];
  return [
    shape("text", { x: scale.x(start), y }, wording.ago(-start)),
    shape("text", { x, y, "text-anchor": "end" }, labels.now),
    shape("line", { x1: x, x2: x, y1: MARGIN.top, y2: HEIGHT - MARGIN.bottom }),
  ];
}

/**
 * @param {string} name
 * @param {Point[]} points
 * @param {Scale} scale
 */
function line(name, points, { x, y }) {
  const places = points.map(([time, count]) => `${x(time).toFixed(1)},${y(count).toFixed(1)}`);
  return shape("polyline", { class: name, points: places.join(" ") });
}

/** @param {boolean} looksAhead */
function legend(looksAhead) {
  return element(
    "figcaption",
    {},
    element("span", { class: "documents" }, labels.plotted),
    element("span", { class: "fetched" }, labels.fetched),
    looksAhead && element("span", { class: "ahead" }, labels.expected),
  );
}
