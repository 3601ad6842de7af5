/** @file Fills "What the server saw" from the requests that a search really made. */

import { element, show } from "./dom.js";
import * as wording from "./wording.js";

/** @import { Answer, Round, Sent } from "../engine/wire/search.js" */

const { labels } = wording;
const ROUNDS_LISTED = 3;
/** @type {Round[]} */
let rounds = [];

/** @param {Answer} [answer] Absent when no search is on the page. */
export function showRequests(answer) {
  rounds = [];
  if (!answer) show("requests", element("p", {}, labels.noSearchYet));
  else if (answer.requests.some((request) => "body" in request)) showHashed(answer);
  else addRequests(answer.requests);
}

/**
 * Lists further blind rounds of the search on the page.
 * @param {Sent[]} requests
 */
export function addRequests(requests) {
  rounds.push(...requests.filter((request) => "sample" in request));
  if (!rounds.length) {
    return show("requests", heading(labels.nothingSent), element("p", {}, labels.nothingSentNote));
  }
  const listed = rounds.slice(-ROUNDS_LISTED);
  const latest = listed.map((round) => element("pre", {}, wording.round(round)));
  const title = heading(wording.rounds(rounds.length, latest.length));
  show("requests", title, element("p", {}, labels.roundsNote), ...latest);
}

/** @param {Answer} answer */
function showHashed({ requests, words }) {
  const sent = requests
    .filter((request) => "body" in request)
    .map(({ method, url, body }) => element("pre", {}, `${method} ${url}\n\n`, ...breakable(body)));
  const key = Array.from(words).flatMap(([hash, word]) => [
    element("dt", {}, element("code", {}, hash)),
    element("dd", {}, element("bdi", {}, word)),
  ]);
  show(
    "requests",
    heading(labels.sent),
    ...sent,
    heading(labels.hashes),
    element("p", {}, labels.hashesNote),
    element("dl", { class: "pairs" }, ...key),
  );
}

/** @param {string} text */
function heading(text) {
  return element("h3", {}, text);
}

/**
 * Lets a line end after any comma, so that no hash is cut in two.
 * @param {string} json
 */
function breakable(json) {
  return json.split(/(?<=,)/).flatMap((piece) => [piece, element("wbr")]);
}
