/**
 * @file "Watch this search", and the count of unread matches beside the link to Changes.
 *
 * Pressing it makes no request. The log is followed on a timer, for every visitor alike.
 */

import { SearchError, whileReachable } from "../engine/errors.js";
import { parse } from "../engine/query/parser.js";
import { fetchLog } from "../engine/watching/log.js";
import { asksAnything } from "../engine/wire/search.js";
import { askToPersist, check } from "../watch/check.js";
import { otherForms } from "../watch/plurals.js";
import * as store from "../watch/store.js";
import { button, byId, element, show } from "./dom.js";
import { optionsOf, withOptions } from "./refine.js";
import { reason } from "./status.js";
import * as wording from "./wording.js";

const { labels } = wording;
const CHECK_SECONDS = 300;
// Whether the last check failed or was put off, in which case silence means nothing.
let behind = false;

/** @param {() => boolean} isFrugal Whether the visitor has chosen to avoid downloads. */
export async function followWatches(isFrugal) {
  store.onChangeElsewhere(showUnread);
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
 */
export function offerWatch(query) {
  show("watching");
  const { tab, sort, like } = optionsOf(query);
  const watched = tab || sort ? withOptions(query, { tab: undefined, sort: undefined }) : query;
  byId("watch").hidden = !watched || tab === "images" || Boolean(like);
  byId("watch").onclick = () => explained(() => watch(watched));
}

/** @param {string} query */
async function watch(query) {
  const { request } = parse(query);
  if (!asksAnything(request)) return show("watching", labels.nothingToWatch);
  await store.addWatches([{ query }]);
  await showWatch(query);
}

/** @param {string} query */
async function showWatch(query) {
  const offers = otherForms(query).map(({ form, widened }) =>
    button(`+ ${wording.quoted(form)}`, () =>
      explained(() => store.rewordWatch(query, widened).then(() => showWatch(widened))),
    ),
  );
  const href = `changes.html#${new URLSearchParams({ watch: query })}`;
  const link = element("a", { href, dir: "auto" }, query);
  show(
    "watching",
    link,
    element("p", {}, labels.watching),
    element("p", {}, labels.mayBeCleared),
    offers.length > 0 && element("p", { class: "update" }, labels.otherForms, ...offers),
    button(labels.stopWatching, () => explained(() => stop(query)), "quiet"),
  );
  link.focus();
  askToPersist();
}

/** @param {string} query */
async function stop(query) {
  if ((await store.listMatches(query)).length && !confirm(labels.confirmStop)) return;
  await store.removeWatch(query);
  show("watching");
  byId("watch").focus();
  await showUnread();
}

/** @param {() => Promise<void>} change */
function explained(change) {
  return change().catch((error) => {
    if (!(error instanceof SearchError)) throw error;
    show("watching", reason(error.message, { class: "warning" }));
  });
}

function showUnread() {
  return whileReachable(async () => {
    const watches = await store.listWatches();
    const unread = watches.reduce((sum, watch) => sum + watch.unread, 0);
    const unchecked = behind && watches.length > 0 && labels.toCheck;
    show("unread", unread ? wording.unreadMatches(unread) : unchecked);
  });
}
