/**
 * @file Terms: how text becomes the words that are searched, and their hashes.
 *
 * A term covers one word, or several for a citation (`12(1)(a)`), a dotted name or a CJK pair.
 * `hushfind/terms.py` is the same in Python, and both pass `term-vectors.json`.
 */

/**
 * @typedef {object} Term
 * @property {string} text
 * @property {number} position Which word it starts at.
 * @property {number} width How many words it covers.
 */

/** @typedef {{ text: string, start: number, end: number, unspaced: boolean }} Word */

const LINE_END_HYPHEN = "-\u00ad";
const MAX_JOINED_WORDS = 8;

const BREAK = "\u2027";
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
// NFKC would glue these to the word before them.
const SIGNS = /[™℠]|(?<=\p{L}{3})[¹²³⁰⁴-⁹]+/gu;
const ACCENTS = /(?<=[\p{Script=Latin}\p{Script=Greek}])\p{Mn}+/gu;
/** @type {Record<string, string>} */
const PLAIN = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ʼ: "'" },
  ...{ "‐": "-", "‒": "-", "–": "-", "−": "-" },
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const UNSPACED_SCRIPTS = [
  "Han",
  "Hiragana",
  "Katakana",
  "Hangul",
  "Thai",
  "Lao",
  "Khmer",
  "Myanmar",
]
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const UNSPACED = `(?=\\p{L})[${UNSPACED_SCRIPTS}ー]`;
const WORD = new RegExp(
  `(${UNSPACED}\\p{M}*)|[\\p{L}\\p{N}](?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])*`,
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");
const SYMBOLS = /(?<=[a-z])\+\+|(?<=(?<![a-z0-9])[a-z])#(?![a-z0-9])/y;
const DIGIT = /[0-9]/;
const LONE_SURROGATE = /\p{Surrogate}/gu;

/**
 * Returns the text with compatibility forms replaced and invisible characters removed.
 * @param {string} text
 */
export function normalise(text) {
  const spaced = text.replaceAll(LINE_END_HYPHEN, BREAK).replace(SIGNS, " ");
  return spaced.replace(INVISIBLE, "").normalize("NFKC");
}

/**
 * Returns the text as it is compared: normalised, lower case, no Latin or Greek accents.
 * @param {string} text
 */
export function fold(text) {
  const bare = normalise(text).toLowerCase().normalize("NFD").replace(ACCENTS, "");
  return bare.normalize("NFC").replace(NOT_PLAIN, (letter) => PLAIN[letter]);
}

/**
 * Returns the first 48 bits of a folded term's SHA-1, as 12 hex digits.
 * Browsers offer the digest only on HTTPS and on localhost.
 * @param {string} term
 */
export async function hexHash(term) {
  const bytes = new TextEncoder().encode(term.replace(LONE_SURROGATE, "?"));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-1", bytes), 0, 6);
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Returns the widest terms of folded text. Those of one CJK run share a list.
 * @param {string} folded
 */
export function queryTerms(folded) {
  const words = Array.from(folded.matchAll(WORD), ({ 0: text, 1: unspaced, index }) => ({
    text,
    start: index,
    end: index + text.length,
    unspaced: Boolean(unspaced),
  }));
  /** @type {Term[][]} */
  const runs = [];
  for (let position = 0; position < words.length;) {
    const term = widestTerm(folded, words, position);
    if (position && isPair(words[position - 1], words[position])) runs[runs.length - 1].push(term);
    else runs.push([term]);
    position += term.width;
  }
  return runs;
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
 * @param {Word[]} words
 * @param {number} position
 * @returns {Term}
 */
function widestTerm(folded, words, position) {
  const [first, ...following] = words.slice(position, position + MAX_JOINED_WORDS);
  if (following.length && isPair(first, following[0])) {
    return { text: first.text + following[0].text, position, width: 2 };
  }
  let { end } = first;
  let width = 1;
  let numbered = DIGIT.test(first.text);
  for (const word of following) {
    if (first.unspaced || word.unspaced) break;
    const gap = folded.slice(end, word.start).replaceAll(BREAK, "-");
    const digits = DIGIT.test(word.text);
    const length = [...word.text].length;
    if (gap === "(" && numbered && length <= 5 && folded[word.end] === ")") end = word.end + 1;
    else if (joins(gap, numbered, digits, length)) end = word.end;
    else break;
    numbered ||= digits;
    width += 1;
  }
  SYMBOLS.lastIndex = end;
  if (width === 1 && SYMBOLS.test(folded)) end = SYMBOLS.lastIndex;
  return { text: folded.slice(first.start, end).replaceAll(BREAK, "-"), position, width };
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
