/**
 * @file How much of the log has been read: every id up to a cursor, and some ranges beyond it.
 *
 * There are ranges only while an earlier file is still to be had.
 */

/** @import { Change, LogFile, Progress, Range } from "../wire/changes.js" */

/** @typedef {Record<string, number>} Keys The ids that the latest changes had, by their keys. */

const MAX_KEYS = 10_000;

/**
 * Says whether every id from `first` to `last` has been read.
 * @param {Progress} progress
 * @param {number} first
 * @param {number} last
 */
export function hasRead({ cursor, done = [] }, first, last = first) {
  return last <= cursor || done.some(([from, to]) => from <= first && last <= to);
}

/**
 * Returns the progress once a range has been read too.
 * @param {Progress} progress
 * @param {Range} range
 * @returns {Required<Progress>}
 */
export function including({ cursor, done = [] }, range) {
  /** @type {Range[]} */
  const merged = [[0, cursor]];
  for (const [from, to] of [...done, range].sort((a, b) => a[0] - b[0])) {
    const before = merged[merged.length - 1];
    if (from <= before[1] + 1) before[1] = Math.max(before[1], to);
    else merged.push([from, to]);
  }
  return { cursor: merged[0][1], done: merged.slice(1) };
}

/**
 * Returns the progress without the ids that a log has not reached.
 * @param {Progress} progress
 * @param {number} latest
 * @returns {Required<Progress>}
 */
export function upTo({ cursor, done = [] }, latest) {
  const begun = done.filter(([from]) => from <= latest);
  return {
    cursor: Math.min(cursor, latest),
    done: begun.map(([from, to]) => [from, Math.min(to, latest)]),
  };
}

/**
 * Returns the files that any of the readers still needs. A file's range takes in the ids before
 * it that are in no file, such as those of a purged document.
 * @param {LogFile[]} files
 * @param {Progress[]} readers
 * @returns {(LogFile & { range: Range })[]}
 */
export function unreadFiles(files, readers) {
  return files.flatMap((file, index) =>
    readers.every((progress) => hasRead(progress, file.first, file.last))
      ? []
      : { ...file, range: [(files[index - 1]?.last ?? 0) + 1, file.last] },
  );
}

/**
 * Says whether a hub that was restored from a backup has found a known change again.
 * @param {Keys | undefined} keys
 * @param {Pick<Change, "id" | "key">} change
 */
export function isRepeat(keys, { id, key }) {
  return (keys?.[key ?? ""] ?? id) !== id;
}

/**
 * Returns the latest keys, with those of these changes. One found again keeps its first id.
 * @param {Keys | undefined} keys
 * @param {Pick<Change, "id" | "key">[]} changes
 * @returns {Keys}
 */
export function remembering(keys, changes) {
  const more = Object.fromEntries(changes.flatMap(({ id, key }) => (key ? [[key, id]] : [])));
  const all = Object.entries({ ...more, ...keys }).sort((a, b) => a[1] - b[1]);
  return Object.fromEntries(all.slice(-MAX_KEYS));
}
