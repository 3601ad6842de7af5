/**
 * @file A snapshot's words and key phrases, each with a rough frequency.
 *
 * `hushfind/spelling/` is this folder in Python, and docs/snapshots.md gives the file's layout.
 */

import { fold } from "../analysis/terms.js";
import { DamagedError } from "../errors.js";
import { inflate, parseJson } from "../runtime/streams.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { File, Segment } from "../wire/snapshot.js" */

/** @typedef {{ whole: boolean, entries: string[], levels: string }} Listing */
/** @typedef {{ keys: string[], letters: number[] }} Shelf With each key's `letterBits`. */

const MAX_ENTRIES = 150_000;
const MAX_ENTRY_LENGTH = 48;
const MAX_LEVEL = 35; // One digit in base 36.
const MAX_INFLATED_BYTES = 8_000_000;
const DIGITS = /^[0-9a-z]*$/;
const PLAIN_WORD = /^[a-z]+$/;
const LATIN = /^[ -~À-ÿ]*$/;
const ACCENTED = /[À-ÿ]/g;
/** @type {Record<string, string>} */
const FOLDED = {};
const LETTERS = /^\p{L}[\p{L}\p{M}]*$/u;
const SURROGATE = /[\ud800-\udfff]/;

/** The segments' files as one. A key is an entry as it is searched: folded. */
export class Vocabulary {
  /** @type {string[]} Sorted. */
  #keys = [];
  /** That of each key. One level more is twice as common. */
  #levels;
  /** @type {Map<string, string>} Where that is not the key itself. */
  #written = new Map();
  /** @type {Shelf[]} */
  #byLength = [];

  /**
   * @param {Segment[]} segments
   * @param {(file: File) => Promise<Bytes>} fetch
   */
  static async open(segments, fetch) {
    const reading = segments.map(async ({ vocabulary: file }) => read(file, await fetch(file)));
    return new Vocabulary(await Promise.all(reading));
  }

  /** @param {Listing[]} listings */
  constructor(listings) {
    /** No word was left out for lack of time or room. */
    this.whole = listings.every(({ whole }) => whole);
    // A link's first search waits for this, so it hashes no key, and sorts what is nearly sorted.
    const entries = /** @type {string[]} */ ([]).concat(...listings.map((own) => own.entries));
    const levels = listings.map((own) => own.levels).join("");
    const keys = entries.map(keyOf);
    const order = keys.map((_, at) => at);
    order.sort((a, b) => (keys[a] < keys[b] ? -1 : keys[a] === keys[b] ? 0 : 1));
    this.#levels = new Uint8Array(keys.length);
    order.forEach((at) => this.#add(keys[at], entries[at], digit(levels, at)));
  }

  /**
   * Keys must come in order. Of the entries that have one key, the commonest stays.
   * @param {string} key
   * @param {string} entry
   * @param {number} level
   */
  #add(key, entry, level) {
    const isNew = key !== this.#keys.at(-1);
    if (level <= (isNew ? 0 : this.#levels[this.#keys.length - 1])) return;
    if (isNew) this.#keys.push(key);
    this.#levels[this.#keys.length - 1] = level;
    if (!isNew || entry !== key) this.#written.set(key, entry);
    if (!isNew || !isSpellable(key)) return;
    const shelf = (this.#byLength[key.length] ??= { keys: [], letters: [] });
    shelf.keys.push(key);
    shelf.letters.push(letterBits(key));
  }

  /** @param {string} key Its level is 0 if it is unknown. */
  level(key) {
    const place = this.#place(key);
    return this.#keys[place] === key ? this.#levels[place] : 0;
  }

  /**
   * Returns a key with its accents.
   * @param {string} key
   */
  written(key) {
    return this.#written.get(key) ?? key;
  }

  /**
   * Returns the keys of this length that are plain words.
   * @param {number} length
   * @returns {Shelf}
   */
  ofLength(length) {
    return this.#byLength[length] ?? { keys: [], letters: [] };
  }

  /**
   * Yields the keys that start so, the commonest first.
   * @param {string} prefix
   */
  *starting(prefix) {
    const first = this.#place(prefix);
    const levels = this.#levels.subarray(first, this.#place(`${prefix}\uffff`));
    for (let level = MAX_LEVEL; level > 0; level--) {
      for (let at = -1; (at = levels.indexOf(level, at + 1)) >= 0;) yield this.#keys[first + at];
    }
  }

  /** @param {string} key */
  #place(key) {
    let [low, high] = [0, this.#keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/**
 * Folds an entry. The letters of Latin-1 fold one by one, which is much quicker.
 * @param {string} entry
 */
function keyOf(entry) {
  if (PLAIN_WORD.test(entry)) return entry;
  if (!LATIN.test(entry)) return fold(entry);
  return entry.replace(ACCENTED, (letter) => (FOLDED[letter] ??= fold(letter))).toLowerCase();
}

/**
 * Says whether it is a word of letters alone: no number, citation, name or phrase.
 * @param {string} key
 */
export function isSpellable(key) {
  return PLAIN_WORD.test(key) || (LETTERS.test(key) && !SURROGATE.test(key));
}

/**
 * Returns a bit for each letter that a word has. An edit clears one at most, and sets one at most.
 * @param {string} word
 */
export function letterBits(word) {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << (word.charCodeAt(at) % 30);
  return bits;
}

/**
 * @param {File} file
 * @param {Bytes} content
 * @returns {Promise<Listing>}
 */
async function read(file, content) {
  try {
    return unpacked(parseJson(await inflate(content, MAX_INFLATED_BYTES)));
  } catch (cause) {
    throw new DamagedError(
      `The snapshot's vocabulary ${file.name} cannot be read. ` +
        "Reload the page, or ask the operator to run `hushfind reindex`.",
      { cause },
    );
  }
}

/** @param {{ whole: boolean, shared: string, endings: string, levels: string }} listing */
function unpacked({ whole, shared, endings, levels }) {
  let entry = "";
  const entries = endings
    .split("\n", MAX_ENTRIES + 2)
    .slice(0, -1)
    .map((ending, index) => (entry = entry.slice(0, digit(shared, index)) + ending));
  const isSound =
    typeof whole === "boolean" &&
    entries.length <= MAX_ENTRIES &&
    [shared, levels].every((digits) => digits.match(DIGITS) && digits.length === entries.length) &&
    entries.every(({ length }) => length <= MAX_ENTRY_LENGTH);
  if (!isSound) throw new RangeError("Its parts do not fit together.");
  return { whole, entries, levels };
}

/**
 * @param {string} digits In base 36.
 * @param {number} at
 */
function digit(digits, at) {
  const code = digits.charCodeAt(at);
  return code - (code < 97 ? 48 : 87);
}
