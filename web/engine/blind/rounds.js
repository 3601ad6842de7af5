/** @file A round: blind reads of each table, the same in number and timing whatever is wanted. */

import { DamagedError } from "../errors.js";
import { hex, joined } from "../runtime/numbers.js";
import { slowdown } from "../runtime/speed.js";
import { send } from "../transport.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { DEGREE, Read, publicSpectra } from "./pir.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { Pages, Table } from "../snapshot/tables.js" */
/** @import { Sent } from "../wire/search.js" */
/** @import { BlindTable } from "../wire/snapshot.js" */
/** @import { Spectrum } from "./pir.js" */

/** @typedef {{ api: string, signal: AbortSignal }} Site */
/**
 * @typedef {object} Trip The rounds of one call.
 * @property {number} since When the call was made or last answered, by `Date.now`, which unlike
 *   `performance.now` is one clock for the page and its worker.
 * @property {Sent[]} requests
 */

const TICK_MILLISECONDS = 100;
const WORK_PER_TICK = 200_000; // A larger snapshot takes longer to rank, and has a longer tick.
const LATE_MILLISECONDS = 20;
const MAX_MISSED_TICKS = 3; // In a hidden tab every timer is late.
const SAMPLE_BYTES = 32;
const SILENCE_SECONDS = 150; // The hub allows two minutes for the upload.

/** Reads a snapshot's tables of one kind. */
export class Rounds {
  /** @type {?{ reads: Read[][], queries: Bytes[] }} For each table, its queries end to end. */
  #prepared = null;
  /** @type {?Bytes[]} Those of a round that is over, to be overwritten. They can be megabytes. */
  #spent = null;
  #tables;
  #publics;
  #tick;
  #site;

  /**
   * Returns null if there are no tables.
   * @param {Table[]} tables
   * @param {number} work How costly the snapshot is to rank.
   * @param {Site} site
   */
  static async of(tables, work, site) {
    if (!tables.length) return null;
    const blocks = Math.max(...tables.map(({ shape }) => shape.pages / DEGREE));
    const tick = TICK_MILLISECONDS * (1 + Math.floor(work / WORK_PER_TICK)) * slowdown();
    return new Rounds(tables, await publicSpectra(blocks), tick, site);
  }

  /**
   * @param {Table[]} tables
   * @param {Spectrum[]} publics
   * @param {number} tick In milliseconds.
   * @param {Site} site
   */
  constructor(tables, publics, tick, site) {
    this.#tables = tables;
    this.#publics = publics;
    this.#tick = tick;
    this.#site = site;
    this.prepare();
  }

  /** Makes the next round's reads, unless they are ready. */
  prepare() {
    if (this.#prepared) return this.#prepared;
    const queries =
      this.#spent ??
      this.#tables.map(({ shape, reads }) => new Uint8Array(4 * shape.pages * reads));
    this.#spent = null;
    const reads = this.#tables.map(({ shape: { pages }, hint, reads }, table) => {
      const publics = this.#publics.slice(0, pages / DEGREE);
      /** @param {number} index */
      const room = (index) => new Uint32Array(queries[table].buffer, 4 * pages * index, pages);
      return Array.from({ length: reads }, (_, index) => new Read(publics, hint, room(index)));
    });
    return (this.#prepared = { reads, queries });
  }

  /**
   * Returns the chosen pages of each table. The time that it took to choose them is hidden by the
   * tick.
   * @param {number[][]} chosen
   * @param {Trip} trip
   * @returns {Promise<Pages[]>}
   */
  async read(chosen, trip) {
    const { reads, queries } = this.prepare();
    this.#prepared = null;
    // Reads to spare look like any other.
    const bodies = reads.map((own, table) => {
      own.forEach((read, index) => read.aim(chosen[table]?.[index] ?? 0));
      const { turns } = this.#tables[table].shape;
      const size = queries[table].length / turns;
      return Array.from({ length: turns }, (_, turn) =>
        queries[table].subarray(turn * size, (turn + 1) * size),
      );
    });
    await nextTick(trip.since, this.#tick);
    const sending = bodies.map((own, table) =>
      Promise.all(own.map((body) => this.#exchange(this.#tables[table], body, trip))).then(joined),
    );
    const answers = await Promise.all(sending).finally(() => {
      trip.since = Date.now();
    });
    this.#spent = queries;
    return reads.map((own, table) => {
      const size = this.#tables[table].shape.page_bytes;
      const decoded = own.map((read, index) =>
        read.decode(new Uint16Array(answers[table].buffer, 2 * size * index, size)),
      );
      return new Map(chosen[table]?.map((page, index) => [page, decoded[index]]));
    });
  }

  /**
   * @param {Table} table
   * @param {Bytes} body
   * @param {Trip} trip
   */
  async #exchange({ shape }, body, trip) {
    const { api, signal } = this.#site;
    const request = { method: "POST", url: `${api}snapshot/tables/${shape.name}/reads` };
    const sample = hex(body.subarray(0, SAMPLE_BYTES));
    const sent = { ...request, bytes: body.length, answerBytes: 0, sample };
    const mostBytes = READS_PER_ROUND * 2 * shape.page_bytes;
    trip.requests.push(sent);
    const options = { mostBytes, silenceSeconds: SILENCE_SECONDS, signal };
    const answers = await send({ ...request, body }, options);
    sent.answerBytes = answers.length;
    if (answers.length === mostBytes) return answers;
    throw new DamagedError("The answer to a blind read has the wrong length. Try again.");
  }
}

/**
 * Returns the size of one round, there and back.
 * @param {BlindTable} table
 */
export function roundBytes(table) {
  return table.turns * READS_PER_ROUND * (4 * table.pages + 2 * table.page_bytes);
}

/**
 * Waits until a whole number of ticks have passed. If other work holds the thread past that
 * moment, the tick is missed, and it waits for the next.
 * @param {number} since
 * @param {number} tick In milliseconds.
 */
async function nextTick(since, tick) {
  for (let tries = 0; tries < MAX_MISSED_TICKS; tries++) {
    const now = Date.now();
    const wait = tick - (Math.max(0, now - since) % tick);
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (Date.now() - now - wait <= LATE_MILLISECONDS) return;
  }
}
