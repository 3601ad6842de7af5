/** @file Small operations on numbers and arrays of them, which Python has from numpy. */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Uint8Array} Flags 0 or 1 for each document. */
/** @typedef {Uint8Array | Uint16Array | Int32Array} Integers */

/** @param {number} bits At most 32 of them. */
export function bitCount(bits) {
  const twos = bits - ((bits >>> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Returns where a number is in an ascending array, or -1.
 * @param {Float64Array | Int32Array} sorted
 * @param {number} number
 */
export function locate(sorted, number) {
  const at = lowerBound(sorted, number);
  return sorted[at] === number ? at : -1;
}

/**
 * Returns how many numbers of an ascending array are below a number.
 * @param {Float64Array | Int32Array} sorted
 * @param {number} number
 */
export function lowerBound(sorted, number) {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Turns steps into running totals, in place.
 * @template {Float64Array | Int32Array} T
 * @param {T} steps
 */
export function accumulate(steps) {
  for (let at = 1; at < steps.length; at++) steps[at] += steps[at - 1];
  return steps;
}

/**
 * Returns the numbers from 0 up to `count` that pass a test.
 * @param {number} count
 * @param {(index: number) => unknown} passes
 */
export function where(count, passes) {
  const indices = new Int32Array(count);
  let length = 0;
  for (let index = 0; index < count; index++) if (passes(index)) indices[length++] = index;
  return indices.subarray(0, length);
}

/**
 * Sets the flag of each document whose count is not 0.
 * @param {Flags} flags
 * @param {Uint8Array} counts
 */
export function include(flags, counts) {
  for (let each = 0; each < flags.length; each++) if (counts[each]) flags[each] = 1;
}

/**
 * Clears the flags of the documents whose other flag is not as wanted.
 * @param {Flags} flags
 * @param {Flags} others
 * @param {0 | 1} wanted
 */
export function keep(flags, others, wanted) {
  for (let each = 0; each < flags.length; each++) flags[each] &= others[each] ^ wanted ^ 1;
}

/**
 * Returns the first few items that pass a test, and looks no further.
 * @template T
 * @param {Iterable<T>} items
 * @param {number} most
 * @param {(item: T) => unknown} passes
 */
export function firstFew(items, most, passes) {
  const kept = [];
  for (const item of items) {
    if (kept.length >= most) break;
    if (passes(item)) kept.push(item);
  }
  return kept;
}

/**
 * Returns the first of the items that have the highest worth.
 * @param {number[]} items
 * @param {(item: number) => number} worthOf
 */
export function best(items, worthOf) {
  const worths = items.map(worthOf);
  return items[worths.indexOf(worths.reduce((a, b) => Math.max(a, b)))];
}

/**
 * Returns a copy of the parts' bytes, end to end.
 * @param {ArrayBufferView[]} parts
 * @returns {Bytes}
 */
export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of parts) {
    whole.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return whole;
}

/**
 * Frees the buffers of arrays that nothing will read again. Left to itself, a browser lets
 * hundreds of megabytes of them pile up.
 * @param {ArrayBufferView[]} arrays
 */
export function release(...arrays) {
  for (const { buffer } of arrays) /** @type {any} */ (buffer).transfer?.(0);
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {(value: unknown, least: number, most: number) => boolean} */
export const isWhole = (value, least, most) =>
  Number.isInteger(value) && least <= Number(value) && Number(value) <= most;
