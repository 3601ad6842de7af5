/** @file The change log's shapes. `hushfind/wire/changes.py` describes every field that travels. */

/** @import { Mark } from "./results.js" */

/**
 * @typedef {object} Place
 * @property {?string} [section]
 * @property {?string} [label]
 * @property {string[]} [headings]
 * @property {?string} [anchor]
 * @property {?string} [row]
 * @property {?string} [column]
 */
/** @typedef {"text" | "moved" | "struck" | "unstruck" | "link"} EditKind */
/** @typedef {{ kind?: EditKind, before?: string, after?: string }} Surroundings */
/** @typedef {Place & Surroundings & { old: string, new: string }} Edit */
/**
 * @typedef {object} Change
 * @property {number} id
 * @property {string} url
 * @property {"new" | "changed" | "removed"} kind
 * @property {string} title
 * @property {number} site
 * @property {string} seen
 * @property {?string} published
 * @property {string} type
 * @property {?string} language
 * @property {?string} category
 * @property {number} version
 * @property {?number} previous
 * @property {number} added_lines
 * @property {number} removed_lines
 * @property {string} excerpt
 * @property {?string} [previous_seen]
 * @property {?string} [via] The address to open, if `url` needs a signature.
 * @property {string[]} [sections]
 * @property {Edit[]} [edits]
 * @property {number} [more_edits]
 * @property {?string} [minor]
 * @property {?number} [group]
 * @property {?string} [key]
 * @property {number} [group_size]
 * @property {boolean} [sitewide]
 * @property {boolean} [backdated]
 * @property {boolean} [withdrawn]
 * @property {boolean} [private]
 */
/** @typedef {{ changes: Change[], next: ?number }} Changes */
/** @typedef {{ minor?: ?string, sitewide?: boolean, edits?: Edit[] }} Labels */
/** @typedef {Place & Surroundings & Labels & { removed?: string[], added?: string[] }} Hunk */
/** @typedef {Change & { hunks: Hunk[] }} LoggedChange */
/** @typedef {{ format: number, changes: LoggedChange[], families: string[][] }} LogPart */
/** @typedef {{ name: string, bytes: number, first: number, last: number }} LogFile */
/** @typedef {{ since: string, until: ?string }} Outage */
/** @typedef {{ url: string, since: string, reason: string }} Doubt */
/**
 * @typedef {object} WatchedSite
 * @property {number} id
 * @property {string} label
 * @property {boolean} crawled
 * @property {boolean} paused
 * @property {?string} checked
 * @property {"ok" | "unreachable" | "blocked" | "unhealthy"} health
 * @property {Outage[]} [outages]
 * @property {Doubt[]} [doubts]
 * @property {number} [doubted]
 * @property {string[]} [places]
 */
/**
 * @typedef {object} Log
 * @property {number} format
 * @property {string} name
 * @property {number} latest
 * @property {LogFile[]} files
 * @property {WatchedSite[]} sites
 */
/**
 * @typedef {object} Version
 * @property {number} id
 * @property {boolean} removed
 * @property {string} first_seen
 * @property {string} last_seen
 * @property {?string} content
 * @property {?string} original
 * @property {Record<string, string>} headers
 */
/** @typedef {{ url: string, versions: Version[] }} History */
/** @typedef {{ title: string, text: string, headings: { line: number }[] }} StoredText */
/**
 * @typedef {object} Piece `hushfind/wire/versions.py` describes it, and the next three.
 * @property {Line["kind"] | "folded"} kind
 * @property {string} text
 * @property {number} [lines]
 * @property {?string} [section]
 * @property {?string} [minor]
 * @property {EditKind} [change]
 * @property {boolean} [table]
 */
/** @typedef {Place & { piece: number, minor: ?string }} ChangedSection */
/** @typedef {Pick<Version, "id" | "removed" | "first_seen" | "last_seen">} DatedVersion */
/**
 * @typedef {object} Diff
 * @property {string} url
 * @property {string} title
 * @property {Piece[]} pieces
 * @property {?DatedVersion} old
 * @property {?DatedVersion} new
 * @property {ChangedSection[]} sections
 */

// The rest never leave the browser.

/** @typedef {[first: number, last: number]} Range Of ids. */
/** @typedef {{ cursor: number, done?: Range[] }} Progress */
/**
 * @typedef {object} Watch Without `log` and `cursor`, it starts from the next log that is seen.
 * @property {string} query
 * @property {string} [name] What to call it, if not by its query.
 * @property {string} [log]
 * @property {number} [cursor] It has been matched against every change up to this id.
 * @property {Range[]} [done] The later changes that it has been matched against.
 * @property {Match[]} [matches] In a file, what it has matched.
 * @property {boolean} [lapsed] Whether the hub deleted changes before it had read them.
 */
/**
 * @typedef {object} Line
 * @property {"same" | "removed" | "added"} kind
 * @property {string} text
 * @property {Mark[]} marks
 * @property {Place} [place] Its hunk's, if that has one.
 */
/**
 * @typedef {object} Excerpt
 * @property {Mark[]} titleMarks
 * @property {Line[]} lines
 * @property {number} linesLeftOut
 */
/** @typedef {Excerpt & { query: string, change: Change, site: string, unread: 0 | 1 }} Match */

/** The newest format of the log. Every earlier one is read too. */
export const FORMAT = 2;
