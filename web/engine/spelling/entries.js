/**
 * @file Reads the entries of vocabulary files, and folds each into its key.
 *
 * They are kept as code units in one array. A string for each is several times slower to make,
 * which a link's first search waits for, and grows the browser's heap by tens of megabytes.
 */

import { fold } from "../analysis/terms.js";
import { DamagedError } from "../errors.js";
import { release } from "../runtime/numbers.js";
import { inflate, parseJson } from "../runtime/streams.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { File } from "../wire/snapshot.js" */

/**
 * @typedef {{ whole: boolean, shared: string, endings: string, levels: string, pairs?: number[] }}
 *   Listing
 */

const MAX_ENTRIES = 150_000;
const MAX_ENTRY_LENGTH = 48;
const MAX_PAIRS = 50_000;
const MAX_INFLATED_BYTES = 8_000_000;
const DIGITS = /^[0-9a-z]*$/;
const LATIN = /[ -~À-ÿ]/;
/** The letters of Latin-1 fold one by one, which is much quicker than a whole entry. */
const FOLDED = Array.from({ length: 256 }, (_, unit) => String.fromCharCode(unit)).map((letter) =>
  LATIN.test(letter) ? fold(letter) : null,
);
const UNCHANGED = Uint8Array.from(FOLDED, (own, unit) => Number(own === String.fromCharCode(unit)));

/** Numbered in the order of their files. A key is an entry as it is searched: folded. */
export class Entries {
  /** Each entry, followed by its key if that differs. */
  units;
  /** Where each entry starts, and then where the last key ends. */
  starts;
  /** Where each key starts. It ends where the next entry starts. */
  keyStarts;
  /** One level more is twice as common. */
  levels;
  /** @type {number[]} The entries of collocations, two by two. */
  pairs = [];
  count = 0;

  /** @param {Listing[]} listings */
  constructor(listings) {
    const count = listings.reduce((sum, { levels }) => sum + levels.length, 0);
    // What is never written takes no memory.
    this.units = new Uint16Array(count * MAX_ENTRY_LENGTH);
    this.starts = new Int32Array(count + 1);
    this.keyStarts = new Int32Array(count);
    this.levels = new Uint8Array(count);
    for (const { shared, endings, levels, pairs = [] } of listings) {
      for (const place of placesOf(pairs)) this.pairs.push(this.count + place);
      for (let index = 0, from = 0; index < levels.length; index++) {
        this.levels[this.count] = digit(levels, index);
        from = this.#add(digit(shared, index), endings, from);
      }
    }
  }

  /** @param {number} entry */
  key(entry) {
    return this.#text(this.keyStarts[entry], this.starts[entry + 1]);
  }

  /** @param {number} entry */
  written(entry) {
    const [start, keyStart] = [this.starts[entry], this.keyStarts[entry]];
    return start === keyStart ? this.key(entry) : this.#text(start, keyStart);
  }

  /** @param {number} entry */
  keyLength(entry) {
    return this.starts[entry + 1] - this.keyStarts[entry];
  }

  /**
   * Orders two entries by their keys, as `<` orders strings.
   * @param {number} one
   * @param {number} other
   */
  compare(one, other) {
    const { units, starts, keyStarts } = this;
    const ourEnd = starts[one + 1];
    const theirEnd = starts[other + 1];
    let here = keyStarts[one];
    let there = keyStarts[other];
    for (; here < ourEnd && there < theirEnd; here++, there++) {
      if (units[here] !== units[there]) return units[here] - units[there];
    }
    return ourEnd - here - (theirEnd - there);
  }

  /**
   * Adds an entry, and returns where the next one's ending starts.
   * @param {number} shared How much of the entry before it starts with.
   * @param {string} endings
   * @param {number} from
   */
  #add(shared, endings, from) {
    const entry = this.count++;
    const start = this.starts[entry];
    const units = this.#reaching(start + MAX_ENTRY_LENGTH);
    let end = start;
    let isKey = 1;
    for (let at = entry && this.starts[entry - 1]; end < start + shared;) units[end++] = units[at++];
    for (let unit; (unit = endings.charCodeAt(from++)) !== 10;) units[end++] = unit;
    for (let at = start; at < end; at++) isKey &= units[at] < 256 ? UNCHANGED[units[at]] : 0;
    this.keyStarts[entry] = isKey ? start : end;
    this.starts[entry + 1] = isKey ? end : this.#addKey(start, end);
    return from;
  }

  /**
   * Writes an entry's key after it, and returns where that ends.
   * @param {number} start
   * @param {number} end
   */
  #addKey(start, end) {
    let keyEnd = end;
    for (let at = start; at < end; at++) {
      const folded = FOLDED[this.units[at]];
      if (!folded) return this.#write(fold(this.#text(start, end)), end);
      keyEnd = this.#write(folded, keyEnd);
    }
    return keyEnd;
  }

  /**
   * Returns where the text ends.
   * @param {string} text
   * @param {number} start
   */
  #write(text, start) {
    const units = this.#reaching(start + text.length);
    for (let at = 0; at < text.length; at++) units[start + at] = text.charCodeAt(at);
    return start + text.length;
  }

  /** @param {number} end Returns the units, with room up to here. */
  #reaching(end) {
    const { units } = this;
    if (end <= units.length) return units;
    this.units = new Uint16Array(2 * end);
    this.units.set(units);
    release(units);
    return this.units;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @returns {string}
   */
  #text(start, end) {
    return Reflect.apply(String.fromCharCode, null, this.units.subarray(start, end));
  }
}

/**
 * @param {File} file
 * @param {Bytes} content
 */
export async function readListing(file, content) {
  try {
    const inflated = await inflate(content, MAX_INFLATED_BYTES);
    /** @type {Listing} */
    const listing = parseJson(inflated);
    release(inflated);
    if (!isSound(listing)) throw new RangeError("Its parts do not fit together.");
    return listing;
  } catch (cause) {
    throw new DamagedError(
      `The snapshot's vocabulary ${file.name} cannot be read. ` +
        "Reload the page, or ask the operator to run `hushfind reindex`.",
      { cause },
    );
  }
}

/** @param {Listing} listing */
function isSound({ whole, shared, endings, levels, pairs = [] }) {
  const count = levels.length;
  if (typeof whole !== "boolean" || typeof endings !== "string") return false;
  if (count > MAX_ENTRIES || shared.length !== count) return false;
  if (pairs.length % 2 || pairs.length > 2 * MAX_PAIRS || !pairs.every(Number.isInteger)) return false;
  if (!placesOf(pairs).every((place) => place >= 0 && place < count)) return false;
  let from = 0;
  for (let index = 0, length = 0; index < count; index++) {
    const end = endings.indexOf("\n", from);
    if (end < 0 || digit(shared, index) > length) return false;
    length = digit(shared, index) + end - from;
    if (length > MAX_ENTRY_LENGTH) return false;
    from = end + 1;
  }
  return !endings.includes("\n", from) && [shared, levels].every((digits) => digits.match(DIGITS));
}

/**
 * Returns the places of the pairs' entries, two by two.
 * @param {number[]} pairs The step to each one's first entry, and then each one's second.
 */
function placesOf(pairs) {
  const places = [];
  for (let at = 0, first = 0, half = pairs.length / 2; at < half; at++) {
    places.push((first += pairs[at]), pairs[half + at]);
  }
  return places;
}

/**
 * @param {string} digits In base 36.
 * @param {number} at
 */
function digit(digits, at) {
  const code = digits.charCodeAt(at);
  return code - (code < 97 ? 48 : 87);
}
