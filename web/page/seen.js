/** @file Fills "What the server saw" from the requests that a search really made. */

import { element, show } from "./dom.js";
import { labels } from "./wording.js";

/** @import { Answer } from "../search.js" */

/** @param {Answer} [answer] Absent when no search is on the page. */
export function showRequests(answer) {
  if (!answer?.requests.length) return show("requests", element("p", {}, labels.nothingSent));
  const requests = answer.requests.map(({ method, url, body }) =>
    element("pre", {}, `${method} ${url}\n\n`, ...breakable(body ?? "")),
  );
  const key = Array.from(answer.words).flatMap(([hash, word]) => [
    element("dt", {}, element("code", {}, hash)),
    element("dd", {}, element("bdi", {}, word)),
  ]);
  show(
    "requests",
    element("h3", {}, labels.sent),
    ...requests,
    element("h3", {}, labels.hashes),
    element("p", {}, labels.hashesNote),
    element("dl", { class: "pairs" }, ...key),
  );
}

/**
 * Lets a line end after any comma, so that no hash is cut in two.
 * @param {string} json
 */
function breakable(json) {
  return json.split(/(?<=,)/).flatMap((piece) => [piece, element("wbr")]);
}
