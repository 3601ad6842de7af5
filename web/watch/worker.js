/**
 * @file Downloads files of the log and matches them, off the page's thread.
 *
 * Downloads never wait for matching, whose duration depends on the words and would show.
 */

import { NotFoundError, SearchError } from "../blind/errors.js";
import { parse } from "../query.js";
import { excerpt } from "./excerpt.js";
import { download, unpack } from "./log.js";
import { PartMatcher } from "./matching.js";
import { advance } from "./store.js";

/** @import { Log, LogFile, LogPart, Match, Watch } from "./wire.js" */

/** @typedef {{ log: Log, files: LogFile[], watches: Required<Watch>[] }} Job */

addEventListener("message", async ({ data }) => {
  try {
    postMessage({ complete: await run(data) });
  } catch (error) {
    postMessage(error instanceof SearchError ? { refusal: error.message } : { error });
  }
});

/**
 * Says whether every file was still there. What came before a failure is kept.
 * @param {Job} job
 */
async function run({ log, files, watches }) {
  const { downloaded, failure } = await downloadAll(files);
  for (const { file, packed } of downloaded) {
    const found = await matchesIn(await unpack(packed), watches, log);
    const outcomes = watches.map((watch, index) => ({ watch, found: found[index] }));
    await advance(log.name, file.last, outcomes);
  }
  if (failure && !(failure instanceof NotFoundError)) throw failure;
  return !failure;
}

/** @param {LogFile[]} files */
async function downloadAll(files) {
  const downloaded = [];
  let loadedBytes = 0;
  /** @param {number} bytes */
  const onBytes = (bytes) => postMessage({ loadedBytes: (loadedBytes += bytes) });
  try {
    for (const file of files) downloaded.push({ file, packed: await download(file, onBytes) });
    return { downloaded, failure: null };
  } catch (failure) {
    return { downloaded, failure };
  }
}

/**
 * Returns each watch's matches.
 * @param {LogPart} part
 * @param {Required<Watch>[]} watches
 * @param {Log} log
 */
async function matchesIn({ changes, families }, watches, { sites }) {
  const queries = await Promise.all(watches.map(({ query }) => parse(query)));
  const matcher = new PartMatcher(queries, families);
  const labels = new Map(sites.map(({ id, label }) => [id, label]));
  const after = Math.min(...watches.map(({ cursor }) => cursor));
  /** @type {Match[][]} */
  const found = watches.map(() => []);
  for (const logged of changes.filter(({ id }) => id > after)) {
    const { hunks, ...change } = logged;
    const site = labels.get(change.site) ?? "";
    for (const [index, marked] of matcher.match(logged, site).entries()) {
      const { query } = watches[index];
      if (marked) found[index].push({ query, change, site, unread: 1, ...excerpt(marked) });
    }
  }
  return found;
}
