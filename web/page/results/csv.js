/** @file A whole list of results as CSV, by the hundred. `app/result_export.py` is its twin. */

import { MAX_LIMIT, MAX_MORE } from "../../engine/wire/search.js";

/** @import { Answer, Hit } from "../../engine/wire/search.js" */
/** @import { Searcher } from "../../search.js" */

// Each blind page checks the phrases of those before it again, so the later ones grow slow.
export const MAX_ROWS = { blind: 2000, hashed: 10_000 };
const COLUMNS =
  "rank title label headings page snippet link url citation " +
  "site type language category author published seen copies";
// Where semicolons separate cells, one in the text starts a cell.
const BEFORE_FORMULA = /;(?=[ "]*[=+\-@])/g;

export class ResultExport {
  /** @type {Hit[]} */
  hits = [];

  /**
   * Pages through a search. Returns why `hits` are not all, or null.
   * @param {Searcher} searcher
   * @param {string} query
   * @param {{ signal: AbortSignal, onAnswer: (answer: Answer) => void, most?: number }} options
   * @returns {Promise<"unchecked" | "changed" | "limit" | null>}
   */
  async gather(searcher, query, { signal, onAnswer, most = MAX_ROWS[searcher.mode] }) {
    const { hits } = this;
    const totals = new Set();
    for (let more = 0; ; ) {
      const limit = Math.min(MAX_LIMIT, most - hits.length);
      const answer = await searcher.search(query, { offset: hits.length, limit, more, signal });
      const { pending, partial, unchecked, total, hits: found } = answer.result;
      const goesOn = (pending || partial) && searcher.mode === "blind" && more < MAX_MORE;
      more = goesOn ? more + 1 : 0;
      if (!goesOn) hits.push(...found);
      onAnswer(answer);
      if (goesOn) continue;
      if (pending || partial) return "unchecked";
      if (!unchecked) totals.add(total);
      if (new Set(hits.map(({ url }) => url)).size < hits.length || totals.size > 1) {
        return "changed";
      }
      if (found.length < limit || hits.length >= total) return null;
      if (hits.length >= most) return "limit";
    }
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
