/**
 * @file A snapshot's words and key phrases, each with a rough frequency.
 *
 * `hushfind/spelling/` is this folder in Python, and docs/snapshots.md gives the file's layout.
 */

import { Entries, readListing } from "./entries.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { File, Segment } from "../wire/snapshot.js" */
/** @import { Listing } from "./entries.js" */

/** @typedef {{ places: number[], letters: number[] }} Shelf With each key's `letterBits`. */

const MAX_LEVEL = 35; // One digit in base 36.
const LETTERS = /^\p{L}[\p{L}\p{M}]*$/u;
const SURROGATE = /[\ud800-\udfff]/;
const [A, Z, LAST_ASCII] = [97, 122, 127];

/** The segments' files as one. A key is an entry as it is searched: folded. */
export class Vocabulary {
  #entries;
  /** For each key in order, the commonest entry that has it. An index into this is a place. */
  #sorted;
  /** That of each key. */
  #levels;
  #count = 0;
  /** @type {Shelf[]} */
  #byLength = [];

  /**
   * @param {Segment[]} segments
   * @param {(file: File) => Promise<Bytes>} fetch
   */
  static async open(segments, fetch) {
    const reading = segments.map(async ({ vocabulary: file }) => readListing(file, await fetch(file)));
    return new Vocabulary(await Promise.all(reading));
  }

  /** @param {Listing[]} listings */
  constructor(listings) {
    /** No word was left out for lack of time or room. */
    this.whole = listings.every(({ whole }) => whole);
    const entries = (this.#entries = new Entries(listings));
    this.#sorted = new Int32Array(entries.count);
    this.#levels = new Uint8Array(entries.count);
    // They are nearly in order, which a plain array's sort makes use of and a typed one's does not.
    const order = new Array(entries.count).fill(0).map((_, at) => at);
    order.sort((a, b) => entries.compare(a, b)).forEach((entry) => this.#add(entry));
  }

  /** @param {number} entry They must come in the order of their keys. */
  #add(entry) {
    const entries = this.#entries;
    const last = this.#count - 1;
    const isNew = last < 0 || entries.compare(this.#sorted[last], entry) !== 0;
    if (entries.levels[entry] <= (isNew ? 0 : this.#levels[last])) return;
    const place = isNew ? this.#count++ : last;
    this.#sorted[place] = entry;
    this.#levels[place] = entries.levels[entry];
    const letters = isNew && spellableBits(entries, entry);
    if (!letters) return;
    const shelf = (this.#byLength[entries.keyLength(entry)] ??= { places: [], letters: [] });
    shelf.places.push(place);
    shelf.letters.push(letters);
  }

  /** @param {number} place */
  keyAt(place) {
    return this.#entries.key(this.#sorted[place]);
  }

  /** @param {number} place */
  levelAt(place) {
    return this.#levels[place];
  }

  /** @param {string} key Its level is 0 if it is unknown. */
  level(key) {
    return this.#levels[this.#find(key)] ?? 0;
  }

  /**
   * Returns a key with its accents.
   * @param {string} key
   */
  written(key) {
    const place = this.#find(key);
    return place < 0 ? key : this.#entries.written(this.#sorted[place]);
  }

  /**
   * Returns the keys that often stand beside this one.
   * @param {string} key
   */
  companions(key) {
    const [entries, place] = [this.#entries, this.#find(key)];
    /** @type {Set<string>} */
    const found = new Set();
    for (const [at, entry] of place < 0 ? [] : entries.pairs.entries()) {
      if (!entries.compare(entry, this.#sorted[place])) found.add(entries.key(entries.pairs[at ^ 1]));
    }
    return found;
  }

  /**
   * Returns the keys of this length that are plain words.
   * @param {number} length
   * @returns {Shelf}
   */
  ofLength(length) {
    return this.#byLength[length] ?? { places: [], letters: [] };
  }

  /**
   * Yields the keys that start so, the commonest first.
   * @param {string} prefix
   */
  *starting(prefix) {
    const first = this.#place(prefix);
    const levels = this.#levels.subarray(first, this.#place(`${prefix}\uffff`));
    for (let level = MAX_LEVEL; level > 0; level--) {
      for (let at = -1; (at = levels.indexOf(level, at + 1)) >= 0;) yield this.keyAt(first + at);
    }
  }

  /** @param {string} key Returns its place, or -1. */
  #find(key) {
    const place = this.#place(key);
    return place < this.#count && this.keyAt(place) === key ? place : -1;
  }

  /** @param {string} key */
  #place(key) {
    let [low, high] = [0, this.#count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.keyAt(middle) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/**
 * Says whether it is a word of letters alone: no number, citation, name or phrase.
 * @param {string} key
 */
export function isSpellable(key) {
  return LETTERS.test(key) && !SURROGATE.test(key);
}

/**
 * Returns a bit for each letter that a word has. An edit clears one at most, and sets one at most.
 * @param {string} word
 */
export function letterBits(word) {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= letterBit(word.charCodeAt(at));
  return bits;
}

/** @param {number} unit */
function letterBit(unit) {
  return 1 << (unit % 30);
}

/**
 * Returns the `letterBits` of an entry's key, or 0 unless it is spellable. ASCII needs no string.
 * @param {Entries} entries
 * @param {number} entry
 */
function spellableBits(entries, entry) {
  const { units, starts, keyStarts } = entries;
  let bits = 0;
  let isAscii = true;
  for (let at = keyStarts[entry]; at < starts[entry + 1]; at++) {
    if (units[at] > LAST_ASCII) isAscii = false;
    else if (units[at] < A || units[at] > Z) return 0;
    bits |= letterBit(units[at]);
  }
  return isAscii || isSpellable(entries.key(entry)) ? bits : 0;
}
