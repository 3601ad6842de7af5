/**
 * @file The definition of a word: how text becomes the terms that are searched.
 *
 * A term covers one word, or several for a citation (`12(1)(a)`), a dotted name or a CJK pair.
 * `hushfind/analysis/terms.py` is the same in Python, and both pass `term-vectors.json`.
 */

import { sha1Prefix } from "../runtime/sha1.js";
import { joined, respelled } from "./spellings.js";

export { sha1Prefix as termHash };

/**
 * @typedef {object} Term
 * @property {string} text
 * @property {number} position Which word it starts at.
 * @property {number} width How many words it covers.
 * @property {number} start In the folded text, as is `end`.
 * @property {number} end
 */

/** @typedef {{ text: string, start: number, end: number, unspaced: boolean }} Word */

const LINE_END_HYPHEN = "-\u00ad";
const KEPT_HYPHEN = `${LINE_END_HYPHEN}\u00ad`; // In a card, one that is judged to belong.
const MAX_JOINED_WORDS = 8;

const BREAK = "\u2027";
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// NFKC would glue these to the word before them.
const SIGNS = /[™℠]|(?<=\p{L}{3})[¹²³⁰⁴-⁹]+/gu;
// A footnote mark gives no term. What is raised in `m²`, `1ᵉʳ` and `²³⁵U` is part of a word.
const RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const RAISED = `¹²³⁰⁴-⁹⁻⁽⁾${RAISED_LETTERS}`;
const NOTE_MARK = new RegExp(
  `[${RAISED}](?<![\\p{L}\\p{M}${RAISED}].|[0-9][${RAISED_LETTERS}])` +
    `[${RAISED}]*(?![\\p{L}${RAISED}])`,
  "gu",
);
const ACCENTS = /(?<=[\p{Script=Latin}\p{Script=Greek}])\p{Mn}+/gu;
/** @type {Record<string, string>} */
const PLAIN = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ʼ: "'" },
  ...{ "‐": "-", "‒": "-", "–": "-", "−": "-" },
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const SCRIPT_NAMES = "Han Hiragana Katakana Hangul Thai Lao Khmer Myanmar".split(" ");
const UNSPACED_SCRIPTS = SCRIPT_NAMES.map((script) => `\\p{Script=${script}}`).join("");
const UNSPACED = `(?=\\p{L})[${UNSPACED_SCRIPTS}ー]`;
const WORD = new RegExp(
  `(${UNSPACED}\\p{M}*)|[\\p{L}\\p{N}](?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])*`,
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");
const SYMBOLS = /(?<=[a-z])\+\+|(?<=(?<![a-z0-9])[a-z])#(?![a-z0-9])/y;
const DIGIT = /[0-9]/;
const ASCII = /^[\0-\x7f]*$/;
const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;
const CLUSTER = /.\p{M}*/gsu;
const LONE_SURROGATE = /\p{Surrogate}/gu;

/**
 * Returns the text with compatibility forms replaced and invisible characters removed.
 * @param {string} text
 */
function normalise(text) {
  const spaced = text.replaceAll(LINE_END_HYPHEN, BREAK).replace(SIGNS, " ");
  return spaced.replace(INVISIBLE, "").normalize("NFKC");
}

/**
 * Returns the text normalised, with a space for each character of a footnote mark.
 * @param {string} text
 */
export function withoutNoteMarks(text) {
  return normalise(text.replace(NOTE_MARK, (mark) => " ".repeat(mark.length)));
}

/**
 * Returns the text as it is compared: normalised, lower case, no Latin or Greek accents.
 * @param {string} text
 */
export function fold(text) {
  if (ASCII.test(text)) return text.toLowerCase();
  const bare = withoutNoteMarks(text).toLowerCase().normalize("NFD").replace(ACCENTS, "");
  return bare.normalize("NFC").replace(NOT_PLAIN, (letter) => PLAIN[letter]);
}

/**
 * Returns a word folded without its optional marks and umlauts, or "" if that is no other.
 * @param {string} word
 */
export function otherSpelling(word) {
  const other = ASCII.test(word) ? "" : fold(respelled(normalise(word).toLowerCase()));
  return other === fold(word) ? "" : other;
}

/**
 * Returns the first 48 bits of a folded term's SHA-1, as 12 hex digits.
 * @param {string} term
 */
export function hexHash(term) {
  return sha1Prefix(term.replace(LONE_SURROGATE, "?")).toString(16).padStart(12, "0");
}

/**
 * Returns a card's text as it is shown, with the words that a line's end broke made whole.
 * @param {string} text
 */
export function readable(text) {
  return text.replaceAll(KEPT_HYPHEN, "-").replaceAll(LINE_END_HYPHEN, "");
}

/**
 * Returns every term of folded text, by position and then by width.
 * @param {string} folded
 */
export function documentTerms(folded) {
  const words = wordsOf(folded);
  return words.flatMap((_, position) => termsAt(folded, words, position));
}

/**
 * Returns the widest terms of folded text. Those of one CJK run share a list.
 * @param {string} folded
 */
export function queryTerms(folded) {
  // Letters with spaces stay apart here, as `U. S. v. Smith` must find `U.S. v. Smith`.
  const text = folded.replaceAll(BREAK, "-").replaceAll(". ", "  ");
  const words = wordsOf(text);
  /** @type {Term[][]} */
  const runs = [];
  for (let position = 0; position < words.length;) {
    const [term] = termsAt(text, words, position).slice(-1);
    if (position && isPair(words[position - 1], words[position])) runs[runs.length - 1].push(term);
    else runs.push([term]);
    position += term.width;
  }
  return runs;
}

/**
 * Maps each offset in `folded`, and its end, to a code point of the text it was folded from.
 * @param {string} text
 * @param {string} folded
 */
export function originalOffsets(text, folded) {
  const offsets = new Int32Array(folded.length + 1);
  if (ASCII.test(text)) return offsets.map((_, offset) => offset);
  let filled = 0;
  let original = 0;
  for (const cluster of text.match(CLUSTER) ?? []) {
    offsets.fill(original, filled, (filled += fold(cluster).length));
    original += codePointCount(cluster);
  }
  return offsets.fill(original, Math.min(filled, folded.length));
}

/**
 * Returns the text with a stand-in for each surrogate pair, so that offsets count code points.
 * @param {string} text
 */
export function narrowed(text) {
  return text.replace(ASTRAL, "\ufffd");
}

/** @param {string} text */
export function codePointCount(text) {
  return narrowed(text).length;
}

/**
 * Says whether a term is in a script that is written without spaces.
 * @param {string} term
 */
export function isUnspaced(term) {
  return STARTS_UNSPACED.test(term);
}

/**
 * @param {Word} left
 * @param {Word} right
 */
function isPair(left, right) {
  return left.unspaced && right.unspaced && left.end === right.start;
}

/**
 * @param {string} folded
 * @returns {Word[]}
 */
function wordsOf(folded) {
  return Array.from(folded.matchAll(WORD), ({ 0: text, 1: unspaced, index }) => ({
    text,
    start: index,
    end: index + text.length,
    unspaced: Boolean(unspaced),
  }));
}

/**
 * Returns the terms that start with one word, the widest last.
 * @param {string} folded
 * @param {Word[]} words
 * @param {number} position
 * @returns {Term[]}
 */
function termsAt(folded, words, position) {
  const [first, ...following] = words.slice(position, position + MAX_JOINED_WORDS);
  const { start } = first;
  /** @type {(width: number, end: number, text?: string) => Term} */
  const term = (width, end, text = folded.slice(start, end).replaceAll(BREAK, "-")) => {
    return { text, position, width, start, end };
  };
  let { end } = first;
  const terms = [term(1, end)];
  if (following.length && isPair(first, following[0])) terms.push(term(2, following[0].end));
  if (first.unspaced) return terms;
  SYMBOLS.lastIndex = end;
  if (SYMBOLS.test(folded)) terms.push(term(1, SYMBOLS.lastIndex));
  let numbered = DIGIT.test(first.text);
  for (const [index, word] of following.entries()) {
    if (word.unspaced) break;
    const gap = folded.slice(end, word.start);
    if (gap === BREAK && !index) terms.push(term(2, word.end, first.text + word.text));
    const digits = DIGIT.test(word.text);
    const length = codePointCount(word.text);
    if (gap === "(" && numbered && length <= 5 && folded[word.end] === ")") end = word.end + 1;
    else if (joins(gap === BREAK ? "-" : gap, numbered, digits, length)) end = word.end;
    else break;
    numbered ||= digits;
    terms.push(term(index + 2, end));
  }
  const more = joined(folded, start).map((each) => term(...each));
  const others = terms.filter(({ text }) => !more.some((each) => each.text === text));
  return [...others, ...more].sort((a, b) => a.width - b.width);
}

/**
 * Joins `os.path`, `sor/2002-184`, `10-k` and `1,000`, but not `broker-dealer` or `30-day`.
 * @param {string} gap What stands before the next word.
 * @param {boolean} numbered Whether the term has a digit so far.
 * @param {boolean} digits Whether the next word has one.
 * @param {number} length The next word's, in code points.
 */
function joins(gap, numbered, digits, length) {
  if (gap === "." || gap === "_") return true;
  if (gap === "-" || gap === "/") return digits || (numbered && length <= 2);
  return (gap === ":" || gap === ",") && numbered && digits;
}
