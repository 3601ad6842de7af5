/**
 * @file Blind reads: fetch one page of a table without the server learning which.
 *
 * This is SimplePIR (Henzinger et al., USENIX Security 2023) with a ring-structured matrix, as in
 * YPIR (Menon and Wu, 2024), over Z[x]/(x^2048 + 1) modulo 2^32. Every parameter is a constant
 * here: none comes from the server. It has had no
 * outside audit.
 */

import { bitCount } from "../runtime/numbers.js";

export const DEGREE = 2048;
const COIN_PAIRS = 21;
const SEED_TEXT = "Hushfind blind reads 1";

const HALF = DEGREE / 2;
const COS = Float64Array.from({ length: DEGREE }, (_, k) => Math.cos((Math.PI * k) / DEGREE));
const SIN = Float64Array.from({ length: DEGREE }, (_, k) => Math.sin((Math.PI * k) / DEGREE));

/** @typedef {Float64Array} Spectrum 1024 real parts, then 1024 imaginary parts. */

/** One read, with its own secret and error. It can be aimed once, and decoded once. */
export class Read {
  /** @type {?Uint32Array} */
  #query;
  /** @type {?Uint16Array} What the secret will add to the answer, whichever page is read. */
  #masking;

  /**
   * @param {Spectrum[]} publics One for each block of 2048 pages.
   * @param {Uint16Array} hint
   * @param {Uint32Array} [query] Room for it, all of which is overwritten.
   */
  constructor(publics, hint, query = new Uint32Array(publics.length * DEGREE)) {
    const secret = ternary(DEGREE);
    const transformed = spectrum(secret);
    const noiseless = new Float64Array(DEGREE);
    const coins = new Int32Array(2 * DEGREE);
    for (const [block, polynomial] of publics.entries()) {
      product(polynomial, transformed, noiseless);
      const errors = binomial(DEGREE, coins);
      for (let j = 0; j < DEGREE; j++) query[block * DEGREE + j] = noiseless[j] + errors[j];
    }
    this.#query = query;
    this.#masking = rowsTimes(hint, secret);
  }

  /**
   * Returns the query for a page. Two from one secret would give both pages away.
   * @param {number} page
   */
  aim(page) {
    const query = this.#query;
    if (!query) throw new Error("A blind read must never be sent twice.");
    this.#query = null;
    query[page] += 1 << 24;
    return query;
  }

  /**
   * Returns the page, and forgets all that came of the secret.
   * @param {Uint16Array} answer
   */
  decode(answer) {
    const masking = this.#masking;
    if (!masking) throw new Error("A blind read must never be decoded twice.");
    this.#masking = null;
    return new Uint8Array(answer.map((number, row) => (number - masking[row] + 128) >> 8));
  }
}

/**
 * Draws a secret: uniform on -1, 0 and 1.
 * @param {number} count
 */
export function ternary(count) {
  const secret = new Int32Array(count);
  for (let drawn = 0; drawn < count;) {
    for (const byte of crypto.getRandomValues(new Uint8Array(count - drawn))) {
      if (byte < 255) secret[drawn++] = (byte % 3) - 1; // 255 values divide by three; 256 do not.
    }
  }
  return secret;
}

/**
 * Draws errors: the heads of 21 coins, less the heads of 21 more.
 * @param {number} count
 * @param {Int32Array<ArrayBuffer>} [coins] Room for the tosses. The errors take its first half.
 */
export function binomial(count, coins = new Int32Array(2 * count)) {
  crypto.getRandomValues(coins);
  const used = (1 << COIN_PAIRS) - 1;
  const errors = coins.subarray(0, count);
  for (let j = 0; j < count; j++) {
    errors[j] = bitCount(coins[j] & used) - bitCount(coins[count + j] & used);
  }
  return errors;
}

/**
 * Expands the seed with AES-256-CTR, from a zero counter, to a polynomial for each block.
 * @param {number} blockCount
 */
export async function publicSpectra(blockCount) {
  const seed = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(SEED_TEXT));
  const key = await crypto.subtle.importKey("raw", seed, "AES-CTR", false, ["encrypt"]);
  const cipher = { name: "AES-CTR", counter: new Uint8Array(16), length: 128 };
  const stream = await crypto.subtle.encrypt(cipher, key, new Int32Array(DEGREE * blockCount));
  return Array.from({ length: blockCount }, (_, block) =>
    spectrum(new Int32Array(stream, 4 * DEGREE * block, DEGREE)),
  );
}

/**
 * Transforms a polynomial, so that a product is one point by point. The points are left in
 * bit-reversed order, which is how `product` takes them.
 * @param {Int32Array} polynomial
 * @returns {Spectrum}
 */
export function spectrum(polynomial) {
  const z = new Float64Array(polynomial);
  for (let j = 0; j < HALF; j++) multiply(z, j, COS[j], SIN[j]);
  for (let span = HALF / 2, step = 4; span >= 1; span >>= 1, step <<= 1) {
    for (let j = 0; j < HALF; j = (j + span + 1) & ~span) {
      const angle = (j & (span - 1)) * step;
      butterfly(z, j, j + span);
      multiply(z, j + span, COS[angle], -SIN[angle]);
    }
  }
  return z;
}

/**
 * Returns the coefficients of the product of two polynomials in the ring.
 * @param {Spectrum} left
 * @param {Spectrum} right
 * @param {Float64Array} [z] Room for them.
 */
export function product(left, right, z = new Float64Array(DEGREE)) {
  z.set(left);
  for (let j = 0; j < HALF; j++) multiply(z, j, right[j], right[HALF + j]);
  for (let span = 1, step = DEGREE; span < HALF; span <<= 1, step >>= 1) {
    for (let j = 0; j < HALF; j = (j + span + 1) & ~span) {
      const angle = (j & (span - 1)) * step;
      multiply(z, j + span, COS[angle], SIN[angle]);
      butterfly(z, j, j + span);
    }
  }
  for (let j = 0; j < HALF; j++) multiply(z, j, COS[j] / HALF, -SIN[j] / HALF);
  for (let j = 0; j < DEGREE; j++) z[j] = Math.floor(z[j] + 0.5);
  return z;
}

/**
 * Multiplies point j by a complex number.
 * @type {(z: Spectrum, j: number, real: number, imaginary: number) => void}
 */
const multiply = (z, j, real, imaginary) => {
  const x = z[j];
  const y = z[HALF + j];
  z[j] = x * real - y * imaginary;
  z[HALF + j] = x * imaginary + y * real;
};

/**
 * Replaces two points by their sum and their difference.
 * @type {(z: Spectrum, j: number, k: number) => void}
 */
const butterfly = (z, j, k) => {
  const x = z[k];
  const y = z[HALF + k];
  z[k] = z[j] - x;
  z[HALF + k] = z[HALF + j] - y;
  z[j] += x;
  z[HALF + j] += y;
};

/**
 * Returns each row of the hint times the secret, modulo 2^16.
 * @param {Uint16Array} hint
 * @param {Int32Array} secret
 */
function rowsTimes(hint, secret) {
  // Two entries a load. The upper one only spoils bits that the modulus drops.
  const pairs = new Int32Array(hint.buffer, hint.byteOffset, hint.length / 2);
  const sums = new Uint16Array(hint.length / DEGREE);
  for (let row = 0, at = 0; row < sums.length; row++) {
    let sum = 0;
    for (let j = 0; j < DEGREE; j += 4, at += 2) {
      const a = pairs[at];
      const b = pairs[at + 1];
      sum = (sum + Math.imul(a, secret[j]) + Math.imul(a >> 16, secret[j + 1])) | 0;
      sum = (sum + Math.imul(b, secret[j + 2]) + Math.imul(b >> 16, secret[j + 3])) | 0;
    }
    sums[row] = sum;
  }
  return sums;
}
