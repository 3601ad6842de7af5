/**
 * @file Measures how slowly this browser runs scripts, as when its JIT compiler is off.
 *
 * The work that is timed is fixed, so the result says nothing of any query. It is a power of two,
 * so that it says little of the device.
 */

const POSTINGS = 4096;
// The slowest pace that keeps the usual tick. A desktop takes about 1 with a JIT, and 40 without.
const NANOSECONDS_PER_POSTING = 10;
const TRIAL_MILLISECONDS = 2;
// Time for a JIT compiler to start, and for one trial that no other program interrupts.
const PATIENCE_MILLISECONDS = 250;
const MAX_SLOWDOWN = 64;

let measured = 0;

/** Returns how many times longer than usual a tick must be here. It is measured once. */
export function slowdown() {
  return (measured ||= measure());
}

function measure() {
  const counts = Uint8Array.from({ length: POSTINGS }, (_, index) => index);
  const scores = new Float32Array(POSTINGS);
  const end = performance.now() + PATIENCE_MILLISECONDS;
  let least = MAX_SLOWDOWN;
  while (least > 1 && performance.now() < end) {
    least = Math.min(least, trial(counts, scores) / NANOSECONDS_PER_POSTING);
  }
  return 2 ** Math.ceil(Math.log2(Math.max(1, least)));
}

/**
 * Returns the nanoseconds for each posting. Hardened browsers have a coarse clock, so a trial
 * starts just as the clock moves, and counts the work that is done until it has moved enough.
 * @param {Uint8Array} counts
 * @param {Float32Array} scores
 */
function trial(counts, scores) {
  const before = performance.now();
  let [start, elapsed, passes] = [before, 0, 0];
  while (start === before) start = performance.now();
  for (; elapsed < TRIAL_MILLISECONDS; passes++) {
    score(counts, scores);
    elapsed = performance.now() - start;
  }
  return (1e6 * elapsed) / (passes * POSTINGS);
}

/**
 * Does the kind of arithmetic that BM25 does.
 * @param {Uint8Array} counts
 * @param {Float32Array} scores
 */
function score(counts, scores) {
  for (let index = 0; index < POSTINGS; index++) {
    const count = counts[index];
    scores[(index * 31) & (POSTINGS - 1)] += (2.2 * count) / (count + 1.2);
  }
}
