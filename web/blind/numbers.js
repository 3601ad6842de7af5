/** @file Small operations on numbers and arrays of them, which Python has from numpy. */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Uint8Array} Flags 0 or 1 for each document. */

/** @param {number} bits At most 32 of them. */
export function bitCount(bits) {
  const twos = bits - ((bits >>> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Returns where a number is in an ascending array, or -1.
 * @param {Float64Array} sorted
 * @param {number} number
 */
export function locate(sorted, number) {
  const at = lowerBound(sorted, number);
  return sorted[at] === number ? at : -1;
}

/**
 * Returns how many numbers of an ascending array are below a number.
 * @param {Float64Array} sorted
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
 * @param {Float64Array} steps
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
  const indices = [];
  for (let index = 0; index < count; index++) if (passes(index)) indices.push(index);
  return indices;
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
 * Returns arrays of numbers end to end.
 * @param {ArrayLike<number>[]} parts
 */
export function concatenated(parts) {
  if (parts.length === 1 && parts[0] instanceof Float64Array) return parts[0];
  const whole = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) whole.set(part, (at += part.length) - part.length);
  return whole;
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {(value: unknown, least: number, most: number) => boolean} */
export const isWhole = (value, least, most) =>
  Number.isInteger(value) && least <= Number(value) && Number(value) <= most;
