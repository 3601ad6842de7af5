/** @file One site's recent news, from which the operator makes rules that label its like minor. */

import { editLine } from "../engine/watching/wording.js";
import { readable } from "../page/common/crawled.js";
import { element, show } from "../page/common/dom.js";
import { action, dialog, onSubmit } from "./controls.js";
import { change, read } from "./hub.js";
import * as wording from "./wording.js";

/** @import { Change, Changes, Edit } from "../engine/wire/changes.js" */
/** @import { Site } from "./wire.js" */

const { labels } = wording;
const CHANGES_LISTED = 30;
const WORDS_PROPOSED = 6;
const MAX_RULE_LENGTH = 500;

/** @param {Site} site */
export async function openChanges({ id, label }) {
  /** @type {Changes} */
  const { changes } = await read(`changes?site=${id}&before=0&fold=true&limit=${CHANGES_LISTED}`);
  show("report-title", label);
  show(
    "report",
    element("p", {}, changes.length ? labels.aboutIgnoring : labels.noChanges),
    ...changes.flatMap(changeItem),
  );
  dialog("report-dialog").showModal();
}

/** @param {Change} shown */
function changeItem(shown) {
  const { title, url, site, edits = [] } = shown;
  const items = edits.map((edit) => {
    const item = element("li", { class: "edit" }, element("bdi", {}, editLine(edit)));
    const ignore = action(labels.ignoreLike, editLine(edit), async () => {
      ignore.replaceWith(ruleForm(site, edit));
      item.querySelector("input")?.focus();
    });
    ignore.className = "pill";
    item.append(ignore);
    return item;
  });
  return [
    element("h3", { dir: "auto" }, title || readable(url)),
    element("small", {}, wording.changeFacts(shown)),
    element("ul", {}, ...items),
  ];
}

/**
 * Offers the words that stayed the same beside an edit, as the next one will have them too.
 * @param {number} site
 * @param {Edit} edit
 */
function ruleForm(site, { before = "", after = "", old, new: now, row }) {
  const words = (before.length < after.length ? after : before) || row || now || old;
  const value = words.split(" ").slice(0, WORDS_PROPOSED).join(" ");
  const text = element("input", { value: value.trim(), required: "", maxlength: MAX_RULE_LENGTH });
  const form = element(
    "form",
    { autocomplete: "off" },
    element("label", { class: "field" }, element("span", {}, labels.ignoreLines), text),
    element("p", { class: "problem", role: "alert" }),
    element("button", { class: "button" }, labels.saveRule),
  );
  onSubmit(form, async () => {
    const [path, rule] = [`sites/${site}`, text.value.trim()];
    await change("PATCH", path, { ignore: [...new Set([...(await read(path)).ignore, rule])] });
    const done = element("small", { role: "status", tabindex: -1 }, wording.ignoring(rule));
    form.replaceWith(done);
    done.focus();
  });
  return form;
}
