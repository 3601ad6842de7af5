/** @file A whole list of results as CSV, in steps. `app/result_export.py` is its twin. */

import { MAX_LIMIT } from "../../engine/wire/search.js";

/** @import { Answer, Hit, OnProgress } from "../../engine/wire/results.js" */
/** @import { Searcher } from "../../search.js" */

/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal
 * @property {(answer: Answer) => void} onAnswer
 * @property {OnProgress} onProgress In blind rounds.
 */

const COLUMNS =
  "rank title label headings page snippet link url citation " +
  "site type language category author published seen copies";
// Where semicolons separate cells, one in the text starts a cell.
const BEFORE_FORMULA = /;(?=[ "]*[=+\-@])/g;

/** One search. It never takes a further step by itself: that would show that the list is long. */
export class ResultExport {
  /** @type {Hit[]} */
  hits = [];
  /** @type {?Answer["result"]} The latest. */
  result = null;
  #totals = new Set();
  #searcher;
  #query;

  /**
   * @param {Searcher} searcher
   * @param {string} query
   */
  constructor(searcher, query) {
    this.#searcher = searcher;
    this.#query = query;
  }

  get isWhole() {
    return Boolean(this.result && !this.result.partial && this.hits.length >= this.result.total);
  }

  /**
   * Adds up to so many hits. Returns why no further step can help, or null.
   * @param {number} size
   * @param {Watcher} watcher
   * @returns {Promise<"unchecked" | "changed" | null>}
   */
  async step(size, watcher) {
    if (this.#searcher.mode === "hashed") return this.#hashed(this.hits.length + size, watcher);
    const step = await this.#searcher.list(this.result ? null : this.#query, size, watcher);
    this.#add(step, watcher);
    return step.retired && !this.isWhole ? "changed" : null;
  }

  /**
   * @param {number} end
   * @param {Watcher} watcher
   */
  async #hashed(end, watcher) {
    for (const { hits } = this; ; ) {
      const limit = Math.min(MAX_LIMIT, end - hits.length);
      const page = { offset: hits.length, limit, signal: watcher.signal };
      const result = this.#add(await this.#searcher.search(this.#query, page), watcher);
      if (result.pending) return "unchecked";
      if (!result.unchecked) this.#totals.add(result.total);
      if (new Set(hits.map(({ url }) => url)).size < hits.length || this.#totals.size > 1) {
        return "changed";
      }
      if (hits.length >= end || result.hits.length < limit || this.isWhole) return null;
    }
  }

  /**
   * @param {Answer} answer
   * @param {Watcher} watcher
   */
  #add(answer, { onAnswer }) {
    for (const hit of answer.result.hits) this.hits.push(hit);
    onAnswer(answer);
    return (this.result = answer.result);
  }

  /** Its byte order mark tells a spreadsheet that the file is UTF-8. */
  file() {
    const lines = [COLUMNS.split(" "), ...this.hits.map(row)].map(
      (cells) => cells.map((each) => `"${String(each ?? "").replaceAll('"', '""')}"`) + "\r\n",
    );
    return new Blob(["\ufeff", ...lines], { type: "text/csv" });
  }
}

/**
 * @param {Hit} hit
 * @param {number} index
 */
function row(hit, index) {
  return [
    index + 1,
    ...[hit.title, hit.label, hit.headings.join(" › ")].map(cell),
    hit.page,
    cell(hit.snippet),
    ...[hit.link, hit.url].map((address) => address.replace(BEFORE_FORMULA, "%3B")),
    ...[hit.citation, hit.site, hit.type, hit.language, hit.category, hit.author].map(cell),
    hit.published,
    hit.seen,
    cell(hit.copies.map(({ url, site }) => url ?? site).join(" ")),
  ];
}

/**
 * Keeps a spreadsheet from running text as a formula, or reading `45-106` as a date.
 * @param {?string} text
 */
function cell(text) {
  const spaced = (text ?? "").replace(/[\s\0-\x1f\x85\ufffe\uffff]+/g, " ").trim();
  const safe = spaced.replace(BEFORE_FORMULA, ";'");
  return /^[=+\-@＝＋－＠]|^\P{L}+$/u.test(safe) ? `'${safe}` : safe;
}
