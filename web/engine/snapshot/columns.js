/**
 * @file Reads a snapshot's files: named columns of whole numbers, a deflated plane for each byte.
 *
 * `hushfind/snapshot/columns.py` gives the layout.
 */

import { DamagedError } from "../errors.js";
import { isWhole, release } from "../runtime/numbers.js";
import { inflate, parseJson } from "../runtime/streams.js";

/** @import { Bytes } from "../runtime/numbers.js" */

const MAX_PLANES = 7;
const MAX_INFLATED_BYTES = 4_000_000_000;
// Hashes do not compress, so no sound file comes near this.
const MAX_HASHES_PER_BYTE = 2;
const HASH_COLUMNS = ["key_steps", "group_steps", "common_steps"];

export class Column {
  #planes;

  /**
   * @param {number} length
   * @param {Bytes[]} planes Lowest byte first.
   */
  constructor(length, planes) {
    this.length = length;
    this.#planes = planes;
  }

  /** Returns all the numbers, and uses the column up. */
  numbers() {
    const numbers = new Float64Array(this.length);
    for (const [index, plane] of this.#planes.entries()) {
      const scale = 256 ** index;
      for (let at = 0; at < numbers.length; at++) numbers[at] += plane[at] * scale;
    }
    release(...this.#planes);
    return numbers;
  }

  /** The same in half the memory. Throws unless they are under 2^31. */
  integers() {
    const planes = this.#planes;
    ensure(planes.length < 4 || (planes.length === 4 && planes[3].every((byte) => byte < 128)));
    const integers = this.stretch(0, this.length, 4);
    release(...planes);
    return integers;
  }

  /** The same in a byte each, if they fit. Zeros that are never written take no memory. */
  narrow() {
    if (this.#planes.length > 1) return this.integers();
    return this.#planes[0] ?? new Uint8Array(this.length);
  }

  /**
   * Returns the lowest bytes of a stretch of the numbers.
   * @param {number} start
   * @param {number} end
   * @param {number} bytes
   */
  stretch(start, end, bytes) {
    const integers = new Int32Array(end - start);
    for (let index = 0; index < Math.min(bytes, this.#planes.length); index++) {
      const plane = this.#planes[index].subarray(start, end);
      if (!index) integers.set(plane);
      else for (let at = 0; at < plane.length; at++) integers[at] |= plane[at] << (8 * index);
    }
    return integers;
  }
}

/**
 * Returns a file's columns and notes. Throws if it is no such file.
 * @param {Bytes} data
 * @param {number} longest
 * @returns {Promise<{ columns: Record<string, Column>, notes: any }>}
 */
async function readColumns(data, longest) {
  let at = 4 + new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  const header = parseJson(data.subarray(4, at));
  /** @type {[string, { length: number, planes: number[] }][]} */
  const described = Object.entries(header.columns);
  let room = MAX_INFLATED_BYTES;
  for (const [name, { length, planes }] of described) {
    room -= length * Math.max(1, planes.length);
    ensure(isWhole(length, 0, longest) && room >= 0 && planes.length <= MAX_PLANES);
    ensure(!HASH_COLUMNS.includes(name) || length <= MAX_HASHES_PER_BYTE * data.length);
  }
  const columns = [];
  for (const [name, { length, planes: sizes }] of described) {
    const planes = [];
    for (const size of sizes) planes.push(await inflate(data.subarray(at, (at += size)), length));
    ensure(planes.every((plane) => plane.length === length));
    columns.push([name, new Column(length, planes)]);
  }
  return { columns: Object.fromEntries(columns), notes: header.notes };
}

/**
 * Makes something of a file's columns, and names the file if that fails.
 * @template T
 * @param {{ name: string }} file
 * @param {Bytes | Promise<Bytes>} content
 * @param {(columns: Record<string, Column>, notes: any) => T} make
 * @param {number} [longest] What no column may exceed.
 */
export async function opened({ name }, content, make, longest = Infinity) {
  const data = await content;
  try {
    const { columns, notes } = await readColumns(data, longest);
    return make(columns, notes);
  } catch (cause) {
    throw new DamagedError(
      `The snapshot file ${name} cannot be read. ` +
        "Reload the page, or ask the operator to run `hushfind reindex`.",
      { cause },
    );
  }
}

/** @param {unknown} condition Something that holds in every sound file. */
export function ensure(condition) {
  if (!condition) throw new RangeError("Its parts do not fit together.");
}
