/**
 * @file A round: blind reads that are the same in number, size and timing whatever is wanted.
 *
 * Each spans the tables of one kind: a base segment's, and perhaps a recent one's.
 */

import { DamagedError } from "../errors.js";
import { promptCollection } from "../runtime/browser.js";
import { hex, joined, release } from "../runtime/numbers.js";
import { slowdown } from "../runtime/speed.js";
import { send } from "../transport.js";
import { READS_PER_ROUND, blindTables } from "../wire/snapshot.js";
import { Read, answerBytes, openHint, publicSpectra, readBytes } from "./pir.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { Pages, Table } from "../snapshot/tables.js" */
/** @import { Sent } from "../wire/results.js" */
/** @import { BlindTable, Segment } from "../wire/snapshot.js" */
/** @import { Publics } from "./pir.js" */

/** @typedef {{ api: string, signal: AbortSignal }} Site */
/**
 * @typedef {object} Trip The rounds of one call.
 * @property {number} since When the call was made or last answered, by `Date.now`, which unlike
 *   `performance.now` is one clock for the page and its worker.
 * @property {Sent[]} requests
 */

export const HITS_PER_ROUND = 10;
const TICK_MILLISECONDS = 100;
const WORK_PER_TICK = 200_000; // A larger snapshot takes longer to rank, and has a longer tick.
const LATE_MILLISECONDS = 20;
const MAX_MISSED_TICKS = 3; // In a hidden tab every timer is late.
const LEAVING_MILLISECONDS = 10;
const SAMPLE_BYTES = 32;
const SILENCE_SECONDS = 150; // The hub allows two minutes for the upload.

/** Reads a snapshot's tables of one kind. */
export class Rounds {
  /** @type {?{ reads: Read[], body: Bytes }} The body is the reads, end to end. */
  #prepared = null;
  #shapes;
  #hint;
  #publics;
  #work;
  #site;
  #slowdown = slowdown();

  /**
   * Returns null if there are no tables.
   * @param {Table[]} tables
   * @param {number} work How costly the snapshot is to rank.
   * @param {Site} site
   */
  static async of(tables, work, site) {
    if (!tables.length) return null;
    const publics = await publicSpectra(tables.map(({ shape }) => shape.pages));
    return new Rounds(tables, publics, work, site);
  }

  /**
   * @param {Table[]} tables
   * @param {Publics} publics
   * @param {number} work
   * @param {Site} site
   */
  constructor(tables, publics, work, site) {
    this.#shapes = tables.map(({ shape }) => shape);
    this.#hint = openHint(joined(tables.map(({ hint }) => hint)));
    this.#publics = publics;
    this.#work = work;
    this.#site = site;
  }

  /** Makes the next round's reads, unless they are ready. */
  prepare() {
    if (this.#prepared) return this.#prepared;
    const body = new Uint8Array(roundSizes(this.#shapes).up);
    const reads = perRead(body).map((room) => new Read(this.#publics, this.#hint, room));
    return (this.#prepared = { reads, body });
  }

  /**
   * Returns the chosen pages of each table. The time that it took to choose them is hidden by the
   * tick.
   * @param {number[][]} chosen
   * @param {Trip} trip
   * @param {{ opening?: boolean, next?: ?Rounds }} [order] Whether it is a query's first round, and
   *   whose reads to make while it is away.
   * @returns {Promise<Pages[]>}
   */
  async read(chosen, trip, { opening, next } = {}) {
    const { reads, body } = this.prepare();
    this.#prepared = null;
    // Reads to spare look like any other, and are decoded like any other.
    reads.forEach((read, index) => read.aim(this.#shapes.map((_, at) => chosen[at]?.[index] ?? 0)));
    const work = opening ? 0 : this.#work; // Before the first round nothing is ranked.
    const ticks = (1 + Math.floor(work / WORK_PER_TICK)) * this.#slowdown;
    await nextTick(trip.since, TICK_MILLISECONDS * ticks);
    const sending = Promise.all([this.#exchange(body, trip), next && next.#prepareLater()]);
    promptCollection(); // While the round is away, so that the last search's memory serves this one.
    const [answers] = await sending.finally(() => {
      trip.since = Date.now();
    });
    const decoded = perRead(answers).map((answer, index) => reads[index].decode(answer));
    release(body, answers);
    let end = 0;
    return this.#shapes.map(({ page_bytes }, table) => {
      const span = [end, (end += page_bytes)];
      return new Map(chosen[table]?.map((page, index) => [page, decoded[index].subarray(...span)]));
    });
  }

  /** It waits first, so that a request that has just been made can leave. */
  async #prepareLater() {
    if (this.#prepared) return;
    await new Promise((resolve) => setTimeout(resolve, LEAVING_MILLISECONDS));
    this.prepare();
  }

  /**
   * @param {Bytes} body
   * @param {Trip} trip
   */
  async #exchange(body, trip) {
    const { api, signal } = this.#site;
    const names = this.#shapes.map(({ name }) => name).join("-");
    const request = { method: "POST", url: `${api}snapshot/tables/${names}/reads` };
    const sample = hex(body.subarray(0, SAMPLE_BYTES));
    const sent = { ...request, bytes: body.length, answerBytes: 0, sample };
    const mostBytes = roundSizes(this.#shapes).down;
    trip.requests.push(sent);
    const options = { mostBytes, silenceSeconds: SILENCE_SECONDS, signal };
    const answers = await send({ ...request, body }, options);
    sent.answerBytes = answers.length;
    if (answers.length === mostBytes) return answers;
    throw new DamagedError("The answer to a blind read has the wrong length. Try again.");
  }
}

/**
 * Returns the size of a round of each kind, there and back.
 * @param {Segment[]} segments
 */
export function searchBytes(segments) {
  const owned = segments.map((each) => blindTables([each])).filter((tables) => tables.length);
  const rounds = (owned[0] ?? []).map((_, kind) => roundSizes(owned.map((own) => own[kind])));
  return rounds.reduce((sum, { up, down }) => sum + up + down, 0);
}

/** @param {BlindTable[]} tables */
function roundSizes(tables) {
  const pageBytes = tables.reduce((sum, table) => sum + table.page_bytes, 0);
  return { up: READS_PER_ROUND * readBytes(tables), down: READS_PER_ROUND * answerBytes(pageBytes) };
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
