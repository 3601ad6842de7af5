/**
 * @file "Watch this search", and the count of unread matches beside the link to Changes.
 *
 * Pressing it makes no request. The log is followed on a timer, for every visitor alike.
 */

import { whileReachable } from "../../engine/errors.js";
import { parse } from "../../engine/query/parser.js";
import { respelled } from "../../engine/spelling/labels.js";
import { fetchLog } from "../../engine/watching/log.js";
import { check } from "../../watch/check.js";
import * as store from "../../watch/store.js";
import { byId, show } from "../common/dom.js";
import { optionsOf, withOptions } from "../query/refine.js";
import { startWatch } from "./controls.js";
import * as wording from "./wording.js";

/** @import { Word } from "../../engine/wire/results.js" */

const { labels } = wording;
const CHECK_SECONDS = 300;
// Whether the last check failed or was put off, in which case silence means nothing.
let behind = false;

/** @param {() => boolean} isFrugal Whether the visitor has chosen to avoid downloads. */
export async function followWatches(isFrugal) {
  store.onChangeElsewhere(showUnread);
  store.onWatchesChanged(showUnread);
  showUnread();
  for (;;) {
    const tick = new Promise((resolve) => setTimeout(resolve, CHECK_SECONDS * 1000));
    const isCurrent = await whileReachable(async () => {
      const { waitingBytes, failures } = await check(await fetchLog(), { frugal: isFrugal() });
      return !waitingBytes && !failures.length;
    });
    behind = !isCurrent;
    await showUnread();
    await tick;
  }
}

/**
 * A change has no signature, tab or sort order, and the log holds no images.
 * @param {string} query The search on the page, if any.
 * @param {Word[]} [words] As they were searched for, once that is known.
 */
export function offerWatch(query, words) {
  if (!words) show("watching");
  const corrected = (words ?? []).flatMap(({ typed, text }) => (typed ? { typed, text } : []));
  const spellings = new Map(corrected.map(({ typed, text }) => [typed, text]));
  if (spellings.size) query = respelled(parse(query).tokens, spellings);
  const { tab, sort, like } = optionsOf(query);
  const watched = tab || sort ? withOptions(query, { tab: undefined, sort: undefined }) : query;
  byId("watch").hidden = !watched || tab === "images" || Boolean(like);
  byId("watch").onclick = () => startWatch({ query: watched }, byId("watching"), byId("watch"));
}

function showUnread() {
  return whileReachable(async () => {
    const watches = await store.listWatches();
    const unread = await store.countUnread();
    const unchecked = behind && watches.length > 0 && labels.toCheck;
    show("unread", unread ? wording.unreadMatches(unread) : unchecked);
  });
}
