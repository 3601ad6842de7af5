/** @file A result's section: its label and headings, its citation, and the others that match. */

import { citation, cited } from "../../engine/results/citations.js";
import { inLanguage } from "../common/crawled.js";
import { button, element } from "../common/dom.js";
import { quoted } from "../common/wording.js";
import { labels } from "./wording.js";

/** @import { Hit } from "../../engine/wire/results.js" */

const HEADINGS_SHOWN = 3;
const OTHERS_SHOWN = 4;

/** @param {Hit} hit */
export function whereIn({ label, cited_as, headings, language }) {
  const shown = headings.slice(-HEADINGS_SHOWN).join(" › ");
  return (
    Boolean(label || shown) &&
    element(
      "p",
      { class: "where" },
      label && element("strong", {}, cited(label, labels.editSection, cited_as)),
      label && shown && " ",
      shown && element("bdi", inLanguage(language), shown),
    )
  );
}

/**
 * A number names one provision, where a heading such as "Definitions" may name many.
 * @param {Hit} hit
 */
export function sectionToWatch({ label, section }) {
  const isNumber = label && cited(label, labels.editSection) !== label;
  if (isNumber) return label.split("(")[0];
  return section && !section.endsWith("…") ? section : label;
}

/**
 * Lists those that came with the result, the ones with most of the words first.
 * @param {Hit} hit
 * @param {(passage: number, at: { line: number, matches?: boolean }) => void} open In place.
 */
export function otherSections({ sections, map, line, language }, open) {
  const best = [...sections].sort((a, b) => b.words.length - a.words.length);
  const items = best.slice(0, OTHERS_SHOWN).map(({ label, heading, passage, line }) => {
    const made = button("", () => open(passage, { line }), "quiet");
    const name = [label, heading].filter(Boolean).join(" ");
    made.append(element("bdi", { title: name, ...inLanguage(language) }, name));
    return made;
  });
  const hasWord = (cells = "") => /[^0]/.test(cells);
  const elsewhere = map.rows.some(
    (row) => hasWord(row.slice(0, map.shown)) || hasWord(row.slice(map.shown + 1)),
  );
  const all =
    (elsewhere || best.length > OTHERS_SHOWN) &&
    button(labels.allSections, () => open(map.shown, { line, matches: true }), "quiet all");
  const lead = items.length > 0 && element("span", {}, labels.otherSections);
  return (lead || all) && element("p", { class: "others" }, lead, ...items, all);
}

/**
 * Returns the button, and where it then shows the citation.
 * @param {Hit} hit
 */
export function citing(hit) {
  const shown = element("p", { class: "citation", "aria-live": "polite" });
  async function copy() {
    const text = citation(hit, { section: labels.citedSection, seen: labels.citedSeen, quoted });
    const cite = element("bdi", {}, text);
    // A browser may deny the clipboard, as it does in a frame.
    const isCopied = await navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
    shown.replaceChildren(`${isCopied ? labels.citationCopied : labels.citationToCopy} `, cite);
    if (!isCopied) getSelection()?.selectAllChildren(cite);
  }
  return { control: button(labels.copyCitation, copy, "quiet"), shown };
}
