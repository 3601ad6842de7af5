/** @file "Export as CSV": says what it takes, shows its progress, and says what the file lacks. */

import { say } from "../../language.js";
import { SearchError } from "../../search.js";
import { button, element, saveFile } from "../common/dom.js";
import { currentSearcher } from "../site/mode.js";
import { addRequests } from "../site/seen.js";
import { MAX_ROWS, ResultExport } from "./csv.js";
import * as wording from "./wording.js";

/** @import { Answer } from "../../engine/wire/search.js" */

const { labels } = wording;

/** @param {string} query */
export function exportPanel(query) {
  const searcher = currentSearcher();
  const most = MAX_ROWS[searcher.mode];
  const note = element("span", { "aria-live": "polite" });
  // One button serves every step, so that the keyboard keeps its place.
  const control = button(labels.exportCsv, () => next());
  let next = explain;

  /** @type {(text: string, label: string, step: () => void) => void} */
  function offer(text, label, step) {
    [note.textContent, control.textContent, next] = [text, label, step];
  }

  function explain() {
    const shows = searcher.mode === "blind" ? ` ${labels.exportShows}` : "";
    offer(say(labels.exportLimit, { most }) + shows, labels.exportStart, run);
  }

  async function run() {
    const list = new ResultExport();
    const stopping = new AbortController();
    offer(labels.exportStarting, labels.exportStop, () => stopping.abort());
    /** @param {Answer} answer */
    function onAnswer({ result, requests }) {
      if (!control.isConnected) return stopping.abort(); // Other results have taken the page.
      if (searcher.mode === "blind") addRequests(requests);
      const total = wording.total(result);
      note.textContent = say(labels.exportProgress, { count: list.hits.length, total });
    }
    const shortfall = await list
      .gather(searcher, query, { signal: stopping.signal, onAnswer })
      .then((reason) => reason && say(SHORTFALLS[reason], { most }))
      .catch((error) => {
        if (error.name === "AbortError") return labels.exportStopped;
        if (error instanceof SearchError) return error.message;
        throw error;
      });
    if (!control.isConnected) return;
    const count = list.hits.length;
    if (count || !shortfall) {
      saveFile(list.file(), shortfall ? `results-first-${count}.csv` : "results.csv");
    }
    const saved = say(labels.exported, { count });
    const text = shortfall ? `${saved} ${labels.exportNotWhole} ${shortfall}` : saved;
    offer(text, labels.exportCsv, explain);
  }

  return element("p", { class: "export" }, control, note);
}

const SHORTFALLS = {
  unchecked: labels.exportUnchecked,
  changed: labels.exportChanged,
  limit: labels.exportPastLimit,
};
