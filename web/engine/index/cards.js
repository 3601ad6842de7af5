/** @file A card: one passage with all that is needed to show it as a result. */

import { DamagedError } from "../errors.js";
import { isWhole } from "../runtime/numbers.js";
import { inflate, parseJson } from "../runtime/streams.js";
import { ensure } from "../snapshot/columns.js";

/** @import { Bytes } from "../runtime/numbers.js" */

/**
 * Where sections open and close, as `card_sections.js` reads it.
 * A number in place of a text counts lines down from there: the heading is that line, and the label
 * its first word.
 * @template [Text=string | number]
 * @typedef {[step: number, depth: number, kind: number, label: Text, heading: Text,
 *   anchor: string]} Boundary
 */

/**
 * @typedef {object} Card
 * @property {string} url
 * @property {string} title
 * @property {string} description
 * @property {string} author
 * @property {string} text It has single spaces and line feeds, and no other white space.
 * @property {string} tail The next 32 words, so that a phrase across the cut can be checked.
 * @property {[line: number, anchor: string][]} headings
 * @property {Boundary[]} boundaries Their steps are lines.
 * @property {Boundary<string>[]} outline A part of a long document's. These steps are passages.
 * @property {[tag: number, start: number, length: number][]} definitions
 * @property {number} unlisted How many sections the outline has no room for.
 * @property {?string} seen The day that this version was first stored, in UTC: `2026-03-31`.
 * @property {boolean} preview The site has a screenshot.
 * @property {string[]} keywords
 * @property {?[thumbnail: string, page: string]} picture An image's, in base64, and its page's URL.
 * @property {string} via Where its link leads, if not to `url`.
 * @property {string} like What names the document after `like:`, if anything can.
 * @property {string} citedAs What goes before its sections' numbers: `Article`, `§`, or nothing.
 */

const EXTENSION = /\.[A-Za-z0-9]{1,5}$/;
const FILE_EXTENSION = /\.(?!(?:[sx]?html?|php|aspx?|jsp|cfm)$)[a-z0-9]+$/i;
const MAX_INFLATED_BYTES = 120_000;
const MAX_BUNDLE_BYTES = 600_000;
const LINE_FEED = 10;

/**
 * Opens the cards that a snapshot compresses together, and returns what reads one by its line.
 * @param {Bytes} data
 * @returns {Promise<(line: number) => Card>}
 */
export async function inflateBundle(data) {
  const bundle = await inflate(data, MAX_BUNDLE_BYTES).catch(damaged);
  if (bundle.length > MAX_BUNDLE_BYTES) damaged();
  return (line) => readCard(bundle, line);
}

/**
 * @param {Bytes} bundle
 * @param {number} place
 * @returns {Card}
 */
function readCard(bundle, place) {
  try {
    let start = 0;
    for (let before = 0; before < place; before++) {
      start = bundle.indexOf(LINE_FEED, start) + 1;
      ensure(start);
    }
    const end = bundle.indexOf(LINE_FEED, start);
    const json = bundle.subarray(start, end < 0 ? bundle.length : end);
    ensure(json.length <= MAX_INFLATED_BYTES);
    const fields = parseJson(json);
    const [url, title, description, author, text, tail, [...headings]] = fields;
    const [[...boundaries], [...outline], [...definitions], unlisted, seen] = fields.slice(7);
    const [preview, [...keywords], picture, via = "", like = "", citedAs = "section"] = fields.slice(12);
    const whole = { url, title, description, author, preview: preview === true, keywords, picture };
    const texts = [url, title, description, author, text, tail, via, like, citedAs];
    const lineCount = text.split("\n").length;
    ensure(
      [...texts, ...keywords, ...(picture === null ? [] : [picture[0], picture[1]])].every(isText),
    );
    for (const [line, own] of headings) ensure(isWhole(line, 0, lineCount - 1) && isText(own));
    for (const row of boundaries) ensure(isBoundary(row, (each) => isText(each) || isCount(each)));
    for (const row of outline) ensure(isBoundary(row, isText));
    for (const [tag, from, length] of definitions) ensure([tag, from, length].every(isCount));
    ensure(isCount(unlisted));
    ensure(seen === null || (isText(seen) && /^\d{4}-\d\d-\d\d$/.test(seen)));
    const structure = { headings, boundaries, outline, definitions, unlisted };
    return { ...whole, ...structure, seen, via, like, citedAs, text, tail };
  } catch {
    return damaged();
  }
}

/** @returns {never} */
function damaged() {
  throw new DamagedError("A card is damaged. Try again, and tell the operator if it lasts.");
}

/**
 * @param {any[]} row
 * @param {(value: any) => boolean} isName
 */
function isBoundary([step, depth, kind, label, heading, anchor], isName) {
  return [step, depth, kind].every(isCount) && isName(label) && isName(heading) && isText(anchor);
}

/** @param {number} value */
function isCount(value) {
  return isWhole(value, 0, Number.MAX_SAFE_INTEGER);
}

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string" && !/\p{Surrogate}/u.test(value);
}

/** @param {Card} card Quotes are cut from its text and tail together. */
export function wholeText({ text, tail }) {
  return `${text} ${tail}`.trimEnd();
}

/**
 * Returns the texts that describe the document, apart from its title.
 * @param {Card} card
 */
export function about({ url, description, author }) {
  const [path] = url.replace(/^(?:[^/]*\/){0,3}/, "").split("?");
  // A file goes by its whole name and path, a web page by the words of its address.
  const isFile = url.startsWith("folder://") || FILE_EXTENSION.test(path);
  const words = isFile ? path : path.replace(EXTENSION, "").replaceAll("/", " ");
  return [description, author, percentDecoded(words)];
}

/** @param {Card} card */
export function preview({ url, preview }) {
  return preview ? `api/v1/preview?url=${encodeURIComponent(url)}` : null;
}

/**
 * Unlike `decodeURIComponent`, this accepts escapes that are not UTF-8.
 * @param {string} path
 */
function percentDecoded(path) {
  return path.replace(/(?:%[0-9a-f]{2})+/gi, (run) => {
    const bytes = Uint8Array.from(run.split("%").slice(1), (digits) => parseInt(digits, 16));
    return new TextDecoder().decode(bytes);
  });
}
