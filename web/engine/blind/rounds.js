/** @file A round: blind reads of each table, the same in number and timing whatever is wanted. */

import { DamagedError } from "../errors.js";
import { hex } from "../runtime/numbers.js";
import { slowdown } from "../runtime/speed.js";
import { send } from "../transport.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { Read, answerBytes, openHint, publicSpectra, readBytes } from "./pir.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { Pages, Table } from "../snapshot/tables.js" */
/** @import { Sent } from "../wire/search.js" */
/** @import { BlindTable } from "../wire/snapshot.js" */
/** @import { Publics } from "./pir.js" */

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
  /** @type {?{ reads: Read[][], bodies: Bytes[] }} For each table, its reads end to end. */
  #prepared = null;
  /** @type {?Bytes[]} Those of a round that is over, to be overwritten. They can be megabytes. */
  #spent = null;
  #tables;
  #hints;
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
    const pages = Math.max(...tables.map(({ shape }) => shape.pages));
    const tick = TICK_MILLISECONDS * (1 + Math.floor(work / WORK_PER_TICK)) * slowdown();
    return new Rounds(tables, await publicSpectra(pages), tick, site);
  }

  /**
   * @param {Table[]} tables
   * @param {Publics} publics
   * @param {number} tick In milliseconds.
   * @param {Site} site
   */
  constructor(tables, publics, tick, site) {
    this.#tables = tables;
    this.#hints = tables.map(({ hint }) => openHint(hint));
    this.#publics = publics;
    this.#tick = tick;
    this.#site = site;
    this.prepare();
  }

  /** Makes the next round's reads, unless they are ready. */
  prepare() {
    if (this.#prepared) return this.#prepared;
    const bodies =
      this.#spent ??
      this.#tables.map(({ shape }) => new Uint8Array(READS_PER_ROUND * readBytes(shape.pages)));
    this.#spent = null;
    const reads = this.#tables.map(({ shape: { pages } }, table) => {
      const hint = this.#hints[table];
      return perRead(bodies[table]).map((room) => new Read(this.#publics, pages, hint, room));
    });
    return (this.#prepared = { reads, bodies });
  }

  /**
   * Returns the chosen pages of each table. The time that it took to choose them is hidden by the
   * tick.
   * @param {number[][]} chosen
   * @param {Trip} trip
   * @returns {Promise<Pages[]>}
   */
  async read(chosen, trip) {
    const { reads, bodies } = this.prepare();
    this.#prepared = null;
    // Reads to spare look like any other, and are decoded like any other.
    for (const [table, own] of reads.entries()) {
      own.forEach((read, index) => read.aim(chosen[table]?.[index] ?? 0));
    }
    await nextTick(trip.since, this.#tick);
    const sending = bodies.map((body, table) => this.#exchange(this.#tables[table], body, trip));
    const answers = await Promise.all(sending).finally(() => {
      trip.since = Date.now();
    });
    this.#spent = bodies;
    return reads.map((own, table) => {
      const decoded = perRead(answers[table]).map((answer, index) => own[index].decode(answer));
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
    const mostBytes = READS_PER_ROUND * answerBytes(shape.page_bytes);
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
  return READS_PER_ROUND * (readBytes(table.pages) + answerBytes(table.page_bytes));
}

/**
 * Cuts a request or its answer into a part for each read.
 * @param {Bytes} body
 */
function perRead(body) {
  const size = body.length / READS_PER_ROUND;
  return Array.from({ length: READS_PER_ROUND }, (_, index) =>
    body.subarray(index * size, (index + 1) * size),
  );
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
