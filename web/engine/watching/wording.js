/** @file A change in words, as in digests, feeds and tables: `Section 7, Fines: $25 → $250`. */

/** @import { Change, Edit, Place } from "../wire/changes.js" */

const NUMBER = /^[A-Z]?[0-9][^ ]*(?: [^ ]+ [0-9][^ ]*)?$/;

/** The words around a document's own. A page in another language passes its own. */
export const ENGLISH = {
  section: "Section",
  colon: ": ",
  added: "added",
  removed: "removed",
  changed: "laid out anew",
  movedHere: "moved here",
  movedAway: "moved away",
  struck: "struck out",
  unstruck: "restored",
  link: "link",
  quoted: (/** @type {string} */ text) => `“${text}”`,
  more: (/** @type {number} */ count) =>
    `and ${count.toLocaleString("en")} more edit${count > 1 ? "s" : ""}`,
};

/**
 * Returns its label, innermost heading, row and column, or nothing if it has none.
 * @param {Place} place
 */
export function placeName(place, words = ENGLISH) {
  let label = place.label || place.section;
  const heading = place.headings?.at(-1);
  const text = `${heading ?? ""} `.toLowerCase().replace(/[.:] /g, " ");
  const starts = [text, text.slice(text.indexOf(" ") + 1)];
  if (label && starts.some((each) => each.startsWith(`${label} `.toLowerCase()))) {
    label = null; // The heading gives it, as in "Article 5: Fees".
  } else if (label && NUMBER.test(label)) label = `${words.section} ${label}`;
  return [...new Set([label, heading, place.row, place.column].filter(Boolean))].join(", ");
}

/**
 * Returns what an edit did, without its place.
 * @param {Edit} edit
 */
export function difference({ kind = "text", old, new: now }, words = ENGLISH) {
  const lead = kind === "link" ? `${words.link} ` : "";
  if (old && now && old !== now) return `${lead}${old} → ${now}`;
  const plain = old ? words.removed : words.added;
  const moved = old ? words.movedAway : words.movedHere;
  const verbs = { ...words, text: plain, moved, link: lead + plain };
  return `${old === now ? words.changed : verbs[kind]} ${words.quoted(now || old)}`;
}

/**
 * Returns an edit with its place.
 * @param {Edit} edit
 */
export function editLine(edit, words = ENGLISH) {
  return [placeName(edit, words), difference(edit, words)].filter(Boolean).join(words.colon);
}

/**
 * Returns a line for each edit and one that counts the rest, or else the excerpt.
 * @param {Change} change
 */
export function changeLines({ edits = [], more_edits: more = 0, excerpt }, words = ENGLISH) {
  const lines = edits.length ? edits.map((edit) => editLine(edit, words)) : [excerpt];
  return [...lines, more ? words.more(more) : ""].filter(Boolean);
}

/**
 * Returns the address that leads to a place, or the document's if it has no anchor.
 * @param {string} url
 * @param {Place} [place]
 */
export function sectionLink(url, place) {
  if (!place?.anchor) return url;
  // Mail readers end a link at a bracket or a quote.
  const fragment = encodeURIComponent(place.anchor)
    .replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%3D", "=");
  return `${url.split("#")[0]}#${fragment}`;
}

/**
 * Returns the address of a change's first edit.
 * @param {Change} change
 */
export function changeLink({ url, via, edits }) {
  return sectionLink(via ?? url, edits?.[0]);
}
