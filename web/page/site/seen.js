/** @file Fills "What the server saw" from the requests that a search really made. */

import { say } from "../../language.js";
import { byId, element, show } from "../common/dom.js";
import * as wording from "./wording.js";

/** @import { Answer, Round, Sent } from "../../engine/wire/results.js" */

const { labels } = wording;
const ROUNDS_LISTED = 4; // Those of a search and of one press of "More".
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
 * Lists further requests of the search on the page.
 * @param {Sent[]} requests
 */
export function addRequests(requests) {
  const hashed = hashedBodies(requests);
  if (hashed.length) {
    if (!byId("requests").querySelector("pre")) show("requests", element("h3", {}, labels.sent));
    return [...byId("requests").querySelectorAll("h3:first-child, pre")].at(-1)?.after(...hashed);
  }
  rounds.push(...requests.filter((request) => "sample" in request));
  if (!rounds.length) {
    const title = element("h3", {}, labels.nothingSent);
    return show("requests", title, element("p", {}, labels.nothingSentNote));
  }
  const listed = rounds.slice(-ROUNDS_LISTED);
  const latest = listed.map((round) => element("pre", {}, wording.round(round)));
  const all = say(labels.rounds, { count: rounds.length });
  const isCut = listed.length < rounds.length;
  const title = isCut ? say(labels.lastRounds, { rounds: all, listed: listed.length }) : all;
  show("requests", element("h3", {}, title), element("p", {}, labels.roundsNote), ...latest);
}

/** @param {Answer} answer */
function showHashed({ requests, words }) {
  const key = Array.from(words).flatMap(([hash, word]) => [
    element("dt", {}, element("code", {}, hash)),
    element("dd", {}, element("bdi", {}, word)),
  ]);
  show(
    "requests",
    element("h3", {}, labels.sent),
    ...hashedBodies(requests),
    element("h3", {}, labels.hashes),
    element("p", {}, labels.hashesNote),
    element("dl", { class: "pairs" }, ...key),
  );
}

/** @param {Sent[]} requests */
function hashedBodies(requests) {
  return requests
    .filter((request) => "body" in request)
    .map(({ method, url, body }) => element("pre", {}, `${method} ${url}\n\n`, ...breakable(body)));
}

/**
 * Lets a line end after any comma, so that no hash is cut in two.
 * @param {string} json
 */
function breakable(json) {
  return json.split(/(?<=,)/).flatMap((piece) => [piece, element("wbr")]);
}
