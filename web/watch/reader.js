/** @file Matches downloaded files of the log against the stored watches. It makes no request. */

import { DamagedError } from "../engine/errors.js";
import { parse } from "../engine/query/parser.js";
import { excerpt } from "../engine/watching/alerts.js";
import { unpack } from "../engine/watching/log.js";
import { WatchMatcher } from "../engine/watching/matching.js";
import { advance, listWatches, noteWithdrawals } from "./store.js";

/** @import { Bytes } from "../engine/runtime/numbers.js" */
/** @import { Change, Log, LogFile, LogPart, Match, Range, Watch } from "../engine/wire/changes.js" */

/** @typedef {{ file: LogFile & { range: Range }, packed: Bytes }} Downloaded */
/** @typedef {{ file: LogFile, reason: string }} Failure */

export class Reader {
  /**
   * Stores the matches, and returns the files that could not be unpacked.
   * @param {Log} log
   * @param {Downloaded[]} downloaded
   * @returns {Promise<Failure[]>}
   */
  async read(log, downloaded) {
    const failures = [];
    /** @type {Map<string, Pick<Change, "id" | "withdrawn">>} */
    const newest = new Map();
    for (const { file, packed } of downloaded.toSorted((a, b) => a.file.last - b.file.last)) {
      try {
        const part = await unpack(packed);
        await advance(log.name, file.range, matchesIn(part, await listWatches(), log));
        for (const { url, id, withdrawn } of part.changes) newest.set(url, { id, withdrawn });
      } catch (error) {
        if (!(error instanceof DamagedError)) throw error;
        failures.push({ file, reason: error.message });
      }
    }
    await noteWithdrawals(newest);
    return failures;
  }

  close() {}
}

/**
 * Returns each watch's matches, by its query.
 * @param {LogPart} part
 * @param {Watch[]} watches
 * @param {Log} log
 */
function matchesIn({ changes, families }, watches, { sites }) {
  const queries = watches.map(({ query }) => parse(query));
  const matcher = new WatchMatcher(queries, families);
  const labels = new Map(sites.map(({ id, label }) => [id, label]));
  const after = Math.min(...watches.map(({ cursor = 0 }) => cursor));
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
  return watches.map((watch, index) => ({ watch, found: found[index] }));
}
