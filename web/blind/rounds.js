/**
 * @file A round: twelve blind reads in one request, of the same size and timing whatever is wanted.
 *
 * `hushfind/blind/rounds.py` is the same in Python.
 */

import { gather } from "./cards.js";
import { DamagedError } from "./errors.js";
import { hex, joined } from "./numbers.js";
import { READS_PER_ROUND, Read } from "./pir.js";
import { send } from "./transport.js";

/** @import { Sent } from "../wire.js" */
/** @import { BlindTable } from "./manifest.js" */
/** @import { Spectrum } from "./pir.js" */
/** @import { Snapshot } from "./snapshot.js" */

/**
 * @typedef {object} Trip The rounds of one call.
 * @property {number} since When the call was made or last answered, by `Date.now`, which unlike
 *   `performance.now` is one clock for the page and its worker.
 * @property {Sent[]} requests
 */

const TICK_MILLISECONDS = 100;
const LATE_MILLISECONDS = 20;
const MAX_MISSED_TICKS = 3; // In a hidden tab every timer is late.
const SAMPLE_BYTES = 32;
const SILENCE_SECONDS = 150; // The hub allows two minutes for the upload.

/** Reads the cards of one snapshot. */
export class Rounds {
  /** @type {?Read[]} */
  #prepared = null;
  #snapshot;
  #table;
  #publics;
  #url;
  #signal;

  /**
   * @param {Snapshot} snapshot
   * @param {BlindTable} table
   * @param {Spectrum[]} publics
   * @param {{ api: string, signal: AbortSignal }} site
   */
  constructor(snapshot, table, publics, { api, signal }) {
    this.#snapshot = snapshot;
    this.#table = table;
    this.#publics = publics;
    this.#url = `${api}snapshot/tables/${table.name}/reads`;
    this.#signal = signal;
    this.prepare();
  }

  /** Makes the next round's reads, unless they are ready. */
  prepare() {
    const { hint } = this.#snapshot;
    const length = READS_PER_ROUND;
    return (this.#prepared ??= Array.from({ length }, () => new Read(this.#publics, hint)));
  }

  /**
   * Returns the cards of as many wanted passages as fit. The time that it took to choose them is
   * hidden by the tick.
   * @param {number[]} wanted
   * @param {Trip} trip
   */
  async read(wanted, trip) {
    const reads = this.prepare();
    this.#prepared = null;
    const { passages, pages } = this.#fit(wanted);
    // Reads to spare look like any other.
    const body = joined(reads.map((read, index) => read.aim(pages[index] ?? 0)));
    const answers = await this.#exchange(body, trip);
    const size = this.#table.page_bytes;
    const decoded = reads.map((read, index) =>
      read.decode(new Uint16Array(answers.buffer, 2 * size * index, size)),
    );
    return gather(passages, (passage) => {
      const own = this.#snapshot.pagesOf(passage, size).map((page) => decoded[pages.indexOf(page)]);
      return this.#snapshot.card(passage, own);
    });
  }

  /**
   * @param {import("./numbers.js").Bytes} body
   * @param {Trip} trip
   */
  async #exchange(body, trip) {
    const request = { method: "POST", url: this.#url };
    const sample = hex(body.subarray(0, SAMPLE_BYTES));
    const sent = { ...request, bytes: body.length, answerBytes: 0, sample };
    const mostBytes = READS_PER_ROUND * 2 * this.#table.page_bytes;
    const options = { mostBytes, silenceSeconds: SILENCE_SECONDS, signal: this.#signal };
    await nextTick(trip.since);
    trip.requests.push(sent);
    const answers = await send({ ...request, body }, options).finally(() => {
      trip.since = Date.now();
    });
    sent.answerBytes = answers.length;
    if (answers.length === mostBytes) return answers;
    throw new DamagedError("The answer to a blind read has the wrong length. Try again.");
  }

  /**
   * Returns the passages that one round can read, and their pages.
   * @param {number[]} wanted
   */
  #fit(wanted) {
    const passages = [];
    /** @type {Set<number>} */
    let pages = new Set();
    for (const passage of new Set(wanted)) {
      const more = new Set([...pages, ...this.#snapshot.pagesOf(passage, this.#table.page_bytes)]);
      if (more.size > READS_PER_ROUND) continue;
      passages.push(passage);
      pages = more;
    }
    return { passages, pages: [...pages] };
  }
}

/**
 * Returns the size of one round, there and back.
 * @param {BlindTable} table
 */
export function roundBytes(table) {
  return READS_PER_ROUND * (4 * table.pages + 2 * table.page_bytes);
}

/**
 * Waits until a whole number of ticks have passed. If other work holds the thread past that
 * moment, the tick is missed, and it waits for the next.
 * @param {number} since
 */
async function nextTick(since) {
  for (let tries = 0; tries < MAX_MISSED_TICKS; tries++) {
    const now = Date.now();
    const wait = TICK_MILLISECONDS - (Math.max(0, now - since) % TICK_MILLISECONDS);
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (Date.now() - now - wait <= LATE_MILLISECONDS) return;
  }
}
