/**
 * @file Blind reads: fetch one page of each of some tables without the server learning which.
 *
 * This is SimplePIR (Henzinger et al., USENIX Security 2023) with a ring-structured matrix, as in
 * YPIR (Menon and Wu, 2024), over Z[x]/(x^2048 + 1). Each read carries a key, with which the hub
 * applies the hint under encryption: InspiRING packing (Mahdavi et al., IACR ePrint 2025/1352).
 * Every parameter is a constant here: none comes from the server. The variant is ours, and has had
 * no outside audit.
 */

import { bitCount, release } from "../runtime/numbers.js";

/** @import { Bytes } from "../runtime/numbers.js" */

export const DEGREE = 2048;
const COIN_PAIRS = 21;
const SEED_TEXT = "Hushfind blind reads 2";
// A query is rounded to 24 bits, and to one more for each of these that its table's pages pass.
const QUERY_STEPS = [2560, 10_240, 40_960, 163_840];
const KEY_BITS = 48;
const LIMB_BITS = KEY_BITS / 2; // A product with numbers this short is exact in floating point.
const DIGIT_BITS = 23;
const HINT_BITS = 20;
const ANSWER_BITS = 11;
const KEY_BYTES = (DEGREE * KEY_BITS) / 8;

const HALF = DEGREE / 2;
const COS = Float64Array.from({ length: DEGREE }, (_, k) => Math.cos((Math.PI * k) / DEGREE));
const SIN = Float64Array.from({ length: DEGREE }, (_, k) => Math.sin((Math.PI * k) / DEGREE));

/** @typedef {Float64Array} Spectrum 1024 real parts, then 1024 imaginary parts. */
/**
 * @typedef {object} Publics The polynomials that everyone derives from the seed.
 * @property {Spectrum[]} alpha The key's, as its high and low limbs.
 * @property {{ pages: number, blocks: Spectrum[] }[]} tables Each has its own, one a 2048 pages.
 */

/** @type {(pages: number) => number} */
const queryBits = (pages) => 24 + QUERY_STEPS.filter((step) => pages > step).length;
/** @type {(pages: number) => number} */
const queryBytes = (pages) => Math.ceil((pages * queryBits(pages)) / 8);
/** @type {(tables: { pages: number }[]) => number} */
export const readBytes = (tables) => tables.reduce((sum, t) => sum + queryBytes(t.pages), KEY_BYTES);
/** @type {(pageBytes: number) => number} */
export const answerBytes = (pageBytes) => (pageBytes * ANSWER_BITS) / 8;

/** One read, with its own secret and errors. It can be aimed once, and decoded once. */
export class Read {
  /** @type {?Bytes} A query for each table, and then the key. */
  #body;
  /** @type {{ query: Bytes, bits: number }[]} */
  #queries = [];
  /** @type {?Int32Array} What the secret will add to the answer, whichever page is read. */
  #masking;

  /**
   * Does all the work that it can before the pages are known.
   * @param {Publics} publics
   * @param {Spectrum[]} hint
   * @param {Bytes} [body] Room for what is sent.
   */
  constructor({ alpha, tables }, hint, body = new Uint8Array(readBytes(tables))) {
    const secret = ternary(DEGREE);
    const transformed = spectrum(secret);
    let at = 0;
    for (const table of tables) {
      const query = body.subarray(at, (at += queryBytes(table.pages)));
      writeQuery(table, transformed, query);
      this.#queries.push({ query, bits: queryBits(table.pages) });
    }
    const key = packingKey(alpha, secret, transformed);
    pack(key, LIMB_BITS, body.subarray(at));
    this.#body = body;
    const reversed = automorphism(secret, 2 * DEGREE - 1);
    const mirrored = spectrum(reversed);
    this.#masking = masking(hint, transformed, mirrored);
    release(secret, transformed, key, reversed, mirrored);
  }

  /**
   * Returns the read for a page of each table. Two from one secret would give the pages away.
   * @param {number[]} pages
   */
  aim(pages) {
    const body = this.#body;
    if (!body) throw new Error("A blind read must never be sent twice.");
    this.#body = null;
    for (const [place, { query, bits }] of this.#queries.splice(0).entries()) {
      // Add one to the top eight bits of the page's number, which may lie across two bytes.
      const bit = bits * (pages[place] + 1) - 8;
      const [at, shift] = [bit >> 3, bit & 7];
      const before = query[at] | (query[at + 1] << 8);
      const after = before ^ ((before ^ (before + (1 << shift))) & (255 << shift));
      query[at] = after;
      query[at + 1] = after >> 8;
    }
    return body;
  }

  /**
   * Returns the pages' bytes at the top of 32-bit numbers, with the noise below them, and forgets
   * all that came of the secret.
   * @param {Bytes} answer
   */
  unmask(answer) {
    const masking = this.#masking;
    if (!masking) throw new Error("A blind read must never be decoded twice.");
    this.#masking = null;
    const noisy = unpack(answer, ANSWER_BITS);
    for (let row = 0; row < noisy.length; row++) {
      noisy[row] = (noisy[row] << (32 - ANSWER_BITS)) - (masking[row] << (32 - HINT_BITS));
    }
    release(masking);
    return noisy;
  }

  /**
   * Returns the pages, end to end.
   * @param {Bytes} answer
   */
  decode(answer) {
    const noisy = this.unmask(answer);
    const page = new Uint8Array(noisy.length);
    for (let row = 0; row < page.length; row++) page[row] = (noisy[row] + (1 << 23)) >> 24;
    release(noisy);
    return page;
  }
}

/**
 * Writes an encryption of zero for each page: a·s + e, modulo 2^32, rounded to its top bits.
 * @param {Publics["tables"][0]} table
 * @param {Spectrum} secret
 * @param {Bytes} query
 */
function writeQuery({ pages, blocks }, secret, query) {
  const bits = queryBits(pages);
  const lost = 32 - bits;
  const noiseless = new Float64Array(DEGREE);
  const coins = new Int32Array(2 * DEGREE);
  for (let first = 0; first < pages; first += DEGREE) {
    product(blocks[first / DEGREE], secret, noiseless);
    const numbers = binomial(DEGREE, coins);
    for (let j = 0; j < DEGREE; j++) {
      const exact = (noiseless[j] + numbers[j]) | 0;
      // Ties go to even. Any bias would add up over all the pages.
      numbers[j] = (exact + (1 << (lost - 1)) - 1 + ((exact >> lost) & 1)) >> lost;
    }
    pack(numbers.fill(0, pages - first), bits, query.subarray((first * bits) / 8));
  }
  release(noiseless, coins);
}

/**
 * Returns α·s + e + s(x^5)·2^25, modulo 2^48, as each number's low limb and then its high one.
 * @param {Spectrum[]} alpha
 * @param {Int32Array} secret
 * @param {Spectrum} transformed The same secret.
 */
function packingKey(alpha, secret, transformed) {
  const [high, low] = alpha.map((limb) => product(limb, transformed));
  const errors = binomial(DEGREE);
  const message = automorphism(secret, 5);
  const limbs = new Int32Array(2 * DEGREE);
  for (let j = 0; j < DEGREE; j++) {
    const sum = low[j] + errors[j] + message[j] * 2 ** (KEY_BITS - DIGIT_BITS);
    limbs[2 * j] = sum;
    limbs[2 * j + 1] = high[j] + Math.floor(sum / 2 ** LIMB_BITS);
  }
  release(high, low, errors, message);
  return limbs;
}

/**
 * Returns h₁·s + h₋₁·s(1/x) for each pair of the hint's polynomials, end to end.
 * @param {Spectrum[]} hint
 * @param {Spectrum} secret
 * @param {Spectrum} mirrored s(1/x).
 */
function masking(hint, secret, mirrored) {
  const sums = new Int32Array(hint.length * HALF);
  const term = new Float64Array(DEGREE);
  for (const [index, polynomial] of hint.entries()) {
    product(polynomial, index % 2 ? mirrored : secret, term);
    for (let j = 0, row = (index >> 1) * DEGREE; j < DEGREE; j++) sums[row++] += term[j];
  }
  release(term);
  return sums;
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
 * Expands the seed with AES-256-CTR. The key and each table have a stream, whose number is the
 * first byte of the counter: a read's tables share its secret, so they must share no polynomial.
 * @param {number[]} pageCounts
 * @returns {Promise<Publics>}
 */
export async function publicSpectra(pageCounts) {
  const seed = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(SEED_TEXT));
  const key = await crypto.subtle.importKey("raw", seed, "AES-CTR", false, ["encrypt"]);
  const streams = [2 * DEGREE, ...pageCounts].map(async (count, stream) => {
    const cipher = { name: "AES-CTR", counter: new Uint8Array(16).fill(stream, 0, 1), length: 64 };
    const zeros = new Int32Array(DEGREE * Math.ceil(count / DEGREE));
    return new Int32Array(await crypto.subtle.encrypt(cipher, key, zeros));
  });
  const [limbs, ...own] = await Promise.all(streams);
  return {
    alpha: spectra(limbs.map((number) => number >> (32 - LIMB_BITS))),
    tables: pageCounts.map((pages, place) => ({ pages, blocks: spectra(own[place]) })),
  };
}

/**
 * Opens the tables' hints, given end to end: two polynomials for each 2048 bytes of a page.
 * @param {Bytes} file
 */
export function openHint(file) {
  return spectra(unpack(file, HINT_BITS));
}

/**
 * Returns p(x^power).
 * @param {Int32Array} polynomial
 * @param {number} power An odd one.
 */
function automorphism(polynomial, power) {
  const moved = new Int32Array(DEGREE);
  for (let j = 0; j < DEGREE; j++) {
    moved[(j * power) % DEGREE] = (j * power) & DEGREE ? -polynomial[j] : polynomial[j];
  }
  return moved;
}

/** @param {Int32Array} polynomials End to end. They are used up. */
function spectra(polynomials) {
  const transformed = Array.from({ length: polynomials.length / DEGREE }, (_, index) =>
    spectrum(polynomials.subarray(index * DEGREE, (index + 1) * DEGREE)),
  );
  release(polynomials);
  return transformed;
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
 * Writes the low bits of each number, little-endian, as far as there is room.
 * @param {Int32Array} numbers
 * @param {number} bits Up to 28.
 * @param {Bytes} bytes
 */
function pack(numbers, bits, bytes) {
  for (let j = 0, at = 0, held = 0, count = 0; j < numbers.length && at < bytes.length; j++) {
    const number = numbers[j] & ((1 << bits) - 1);
    bytes[at++] = held | (number << count);
    held = number >> (8 - count);
    for (count += bits - 8; count >= 8; count -= 8, held >>= 8) bytes[at++] = held;
  }
}

/**
 * Undoes `pack`.
 * @param {Bytes} bytes
 * @param {number} bits
 */
function unpack(bytes, bits) {
  const numbers = new Int32Array((8 * bytes.length) / bits);
  for (let j = 0, at = 0, held = 0, count = 0; j < numbers.length; j++) {
    for (; count < bits; count += 8) held |= bytes[at++] << count;
    numbers[j] = held & ((1 << bits) - 1);
    held >>>= bits;
    count -= bits;
  }
  return numbers;
}
