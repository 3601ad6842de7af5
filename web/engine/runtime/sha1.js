/**
 * @file A synchronous SHA-1 for term hashes. No secret depends on it.
 *
 * The browser's own costs a promise for each word, and one search hashes thousands.
 */

const encoder = new TextEncoder();
const schedule = new Int32Array(80);
const INITIAL_STATE = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];

/**
 * Returns the first 48 bits of a string's SHA-1 (FIPS 180-4).
 * @param {string} text
 */
export function sha1Prefix(text) {
  const bytes = /^[\0-\x7f]*$/.test(text) ? null : encoder.encode(text);
  const length = (bytes ?? text).length;
  const state = INITIAL_STATE.map((word) => word | 0);
  // The padding is one byte of 0x80 and eight of length, at the least.
  for (let start = 0; start < length + 9; start += 64) {
    schedule.fill(0, 0, 16);
    for (let at = start; at <= length && at < start + 64; at++) {
      const byte = at === length ? 0x80 : bytes ? bytes[at] : text.charCodeAt(at);
      schedule[(at >> 2) & 15] |= byte << (24 - 8 * (at & 3));
    }
    if (start + 64 >= length + 9) schedule[15] = 8 * length;
    compress(state);
  }
  return (state[0] >>> 0) * 0x10000 + (state[1] >>> 16);
}

/**
 * Mixes the block that is in `schedule` into the state.
 * @param {number[]} state
 */
function compress(state) {
  for (let t = 16; t < 80; t++) {
    const earlier = schedule[t - 3] ^ schedule[t - 8] ^ schedule[t - 14] ^ schedule[t - 16];
    schedule[t] = rotate(earlier, 1);
  }
  let [a, b, c, d, e] = state;
  for (let t = 0; t < 80; t++) {
    let mixed;
    if (t < 20) mixed = ((b & c) | (~b & d)) + 0x5a827999;
    else if (t < 40) mixed = (b ^ c ^ d) + 0x6ed9eba1;
    else if (t < 60) mixed = ((b & c) | (b & d) | (c & d)) + (0x8f1bbcdc | 0);
    else mixed = (b ^ c ^ d) + (0xca62c1d6 | 0);
    const next = (rotate(a, 5) + mixed + e + schedule[t]) | 0;
    e = d;
    d = c;
    c = rotate(b, 30);
    b = a;
    a = next;
  }
  [a, b, c, d, e].forEach((word, index) => (state[index] = (state[index] + word) | 0));
}

/**
 * @param {number} word
 * @param {number} bits
 */
function rotate(word, bits) {
  return (word << bits) | (word >>> (32 - bits));
}
