/** @file Lists the sections of a passage that have words of the query. */

/** @import { CardSection } from "../index/card_sections.js" */
/** @import { SectionMatch } from "../wire/results.js" */
/** @import { Span } from "./highlighter.js" */
/** @import { Locator } from "./locations.js" */

/**
 * A subsection counts as its section. Text outside every section has no label and no heading.
 * @param {Locator} locator
 * @param {Span[]} spans
 * @param {number} passage
 * @param {number} [without] A line whose section is left out.
 * @returns {SectionMatch[]} In order.
 */
export function sectionMatches(locator, spans, passage, without) {
  /** @type {Map<CardSection | undefined, Span[]>} */
  const found = new Map();
  const length = locator.startOf(Infinity) - 1;
  for (const span of spans.filter(({ start }) => start < length)) {
    const section = locator.sectionOf(locator.lineAt(span.start));
    if (!found.get(section)?.push(span)) found.set(section, [span]);
  }
  if (without !== undefined) found.delete(locator.sectionOf(without));
  return [...found].map(([section, inside]) => {
    const line = locator.lineAt(inside[0].start);
    const around = locator.around(line).slice(0, section ? section.depth + 1 : 0);
    return {
      label: around.findLast(({ label }) => label)?.label ?? null,
      heading: around.findLast((each) => each.heading && !locator.isTitle(each))?.heading ?? null,
      link: locator.locate(line).link,
      passage,
      line,
      matches: new Set(inside.map(({ start }) => start)).size,
      words: [...new Set(inside.map(({ word }) => word))].sort((a, b) => a - b),
      continued: section?.first === -1,
    };
  });
}
