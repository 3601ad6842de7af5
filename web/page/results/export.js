/** @file "Export as CSV": says what it takes, shows its progress, and says what the file lacks. */

import { say } from "../../language.js";
import { SearchError } from "../../search.js";
import { button, element, saveFile } from "../common/dom.js";
import { currentSearcher } from "../site/mode.js";
import { addRequests } from "../site/seen.js";
import { ResultExport } from "./csv.js";
import * as wording from "./wording.js";

/** @import { Answer } from "../../engine/wire/results.js" */

const { labels } = wording;
const BLIND_SIZES = [100, 500, 2000, 10_000];
const HASHED_SIZE = 10_000;

/** @param {string} query */
export function exportPanel(query) {
  const searcher = currentSearcher();
  const isBlind = searcher.mode === "blind";
  const sizes = element(
    "select",
    { "aria-label": labels.exportSize },
    ...BLIND_SIZES.map((value) => element("option", { value }, say(labels.exportRows, { count: value }))),
  );
  let list = new ResultExport(searcher, query);
  const note = element("span", { "aria-live": "polite" });
  // One button serves every step, so that the keyboard keeps its place.
  const control = button(labels.exportCsv, () => next());
  let next = explain;

  /** @type {(text: string, label: string, step: () => void) => void} */
  function offer(text, label, step) {
    [note.textContent, control.textContent, next] = [text, label, step];
  }

  function explain() {
    list = new ResultExport(searcher, query);
    if (isBlind) control.before(sizes);
    const text = isBlind ? labels.exportSteps : say(labels.exportLimit, { most: HASHED_SIZE });
    offer(text, labels.exportStart, run);
  }

  async function run() {
    const stopping = new AbortController();
    const before = list.hits.length;
    offer(labels.exportStarting, labels.exportStop, () => stopping.abort());
    /** @type {(made: number, count: number) => void} */
    function onProgress(made, count) {
      if (!control.isConnected) return stopping.abort(); // Other results have taken the page.
      note.textContent = say(labels.exportRound, { round: made + 1, count });
    }
    /** @param {Answer} answer */
    function onAnswer({ result, requests }) {
      if (!control.isConnected) return stopping.abort();
      if (isBlind) addRequests(requests);
      const total = wording.total(result);
      note.textContent = say(labels.exportProgress, { count: list.hits.length, total });
    }
    let failure = "";
    const size = isBlind ? Number(sizes.value) : HASHED_SIZE;
    const fault = await list
      .step(size, { signal: stopping.signal, onAnswer, onProgress })
      .catch((error) => {
        if (error instanceof SearchError) failure = error.message;
        else if (error.name !== "AbortError") throw error;
      });
    if (!control.isConnected) return;
    const [count, isWhole] = [list.hits.length, list.isWhole && !fault];
    if (count > before || isWhole) {
      saveFile(list.file(), isWhole ? "results.csv" : `results-first-${count}.csv`);
    }
    const saved = say(labels.exported, { count });
    const why = fault ? FAULTS[fault] : failure || rest(list);
    const text = isWhole ? saved : `${saved} ${labels.exportNotWhole} ${why}`;
    if (!isWhole && !fault) return offer(text, labels.exportGoOn, run);
    sizes.remove();
    offer(text, labels.exportCsv, explain);
  }

  return element("p", { class: "export" }, control, note);
}

/** @param {ResultExport} list */
function rest({ result, hits }) {
  if (!result || result.partial) return labels.exportUnread;
  const count = result.total - hits.length;
  return say(result.unchecked ? labels.exportRestUpTo : labels.exportRest, { count });
}

const FAULTS = { unchecked: labels.exportUnchecked, changed: labels.exportChanged };
