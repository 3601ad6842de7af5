/** @file Matches downloaded files of the log against the stored watches. It makes no request. */

import { DamagedError } from "../engine/errors.js";
import { matchesIn } from "../engine/watching/alerts.js";
import { unpack } from "../engine/watching/log.js";
import { advance, listWatches, noteWithdrawals } from "./store.js";

/** @import { Bytes } from "../engine/runtime/numbers.js" */
/** @import { Change, Log, LogFile, Range } from "../engine/wire/changes.js" */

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
        const watches = await listWatches();
        const queries = watches.map(({ query }) => query);
        const found = matchesIn(part, queries, log.sites);
        const news = part.changes.filter(({ minor, backdated }) => !minor && !backdated);
        const matched = found.flat().map(({ change }) => change);
        const outcomes = watches.map((watch, index) => ({ watch, found: found[index] }));
        await advance(log.name, file.range, [...news, ...matched], outcomes);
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
