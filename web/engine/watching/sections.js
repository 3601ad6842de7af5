/** @file What `section:` names in a watch: a provision by its label, or what is under a heading. */

import { sectionName } from "../query/text.js";

/** @import { Place } from "../wire/changes.js" */

const ENDS_IN_NUMBER = /(?:[0-9][a-z]*|\)| [ivxlc]+| [a-z])$/;
const GOES_ON = /^(?:[a-z0-9]|[.-][0-9])/; // As 9.61 and 9.6.1 do after 9.6.
const RANGE = /^([0-9]+(?:[.][0-9]+)?) [a-z]+ ([0-9]+(?:[.][0-9]+)?)$/;
const NUMBER = /^[0-9]+(?:[.][0-9]+)?(?=[(]|$)/;
const NUMBERING = /^(?:[^ ]+ )?[0-9][^ ]*(?: [-–—:])? /;
const MAX_NAMES = 10_000;

/** @type {Map<string, string>} */
const names = new Map();

/**
 * Says whether a change at this place may touch the section, or is `surely` within it.
 * @param {Place} place
 * @param {string} typed
 */
export function isInSection(place, typed, surely = false) {
  const name = nameOf(typed);
  const labels = [place.label, place.section].flatMap((each) => (each ? nameOf(each) : []));
  if (labels.some((label) => starts(label, name) || spans(label, name))) return true;
  if (place.label && name.startsWith(`${labels[0]}(`)) return !surely; // What is around it.
  const headings = (place.headings ?? []).map(nameOf);
  // "30 days to appeal" may head section 12.
  if (/^[0-9]/.test(name) && place.label && !labels[0].startsWith(name)) {
    return headings.includes(name);
  }
  return headings.some((each) => starts(each, name) || each.replace(NUMBERING, "") === name);
}

/**
 * Says whether one typed section is another, or is within it.
 * @param {string} typed
 * @param {string} outer
 */
export function isSubsection(typed, outer) {
  return starts(nameOf(typed), nameOf(outer));
}

/**
 * Says whether a label or heading is the name, or goes on from a name that ends in a number.
 * @param {string} text
 * @param {string} name
 */
function starts(text, name) {
  if (text === name || !text.startsWith(name)) return text === name;
  return ENDS_IN_NUMBER.test(name) && !GOES_ON.test(text.slice(name.length));
}

/**
 * Says whether a label such as `5 to 8` takes in a section. 5.1 lies between 5 and 6.
 * @param {string} label
 * @param {string} name
 */
function spans(label, name) {
  const [, first, last] = (RANGE.exec(label) ?? []).map(Number);
  const number = Number(NUMBER.exec(name)?.[0]);
  return first <= number && number <= last;
}

/** @param {string} text */
function nameOf(text) {
  let name = names.get(text);
  if (name === undefined) {
    if (names.size === MAX_NAMES) names.clear();
    names.set(text, (name = sectionName(text)));
  }
  return name;
}
