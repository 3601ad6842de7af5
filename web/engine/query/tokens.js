/**
 * @file Cuts a query into words, phrases, `name:value` pairs and brackets.
 *
 * A bracket that opens inside a word, as in `12(1)(a)` or `f(x, y)`, is part of the word, and so is
 * the one that closes it.
 */

import { fold, isUnspaced, queryTerms } from "../analysis/terms.js";

/** @import { Term } from "../analysis/terms.js" */
/** @import { Distance, Filter, Occur, SearchRequest } from "../wire/search.js" */

/** @typedef {"word" | "filter" | "(" | ")" | "AND" | "OR" | "NOT" | "near" | "unsupported"} Kind */
/**
 * @typedef {object} Token A piece of a query.
 * @property {string} source As typed, once tidied.
 * @property {Kind} kind
 * @property {Occur} occur
 * @property {string} name What stands before a colon, in lower case.
 * @property {string} value
 * @property {boolean} [quoted]
 * @property {boolean} [touches] No space comes before it.
 * @property {Distance} [distance]
 * @property {Filter} [filter] Its value is folded, and not yet hashed.
 * @property {{ side: "after" | "before", day: string }} [bound]
 * @property {Pick<SearchRequest, "tab" | "sort" | "like">} [option]
 */
/** @typedef {Token & { runs: Term[][], isPrefix: boolean }} Part Its last term may be a prefix. */

/** @type {Record<string, Occur>} */
const OCCURS = { "": "should", "+": "must", "-": "not" };
const SEVERAL = /:\((?:[^ "()]|\([^ ()]*\))*[ "](?:[^()]|\([^()]*\))*\)/; // Values, in brackets.
const OPEN = new RegExp(
  `([+-]?)(?:(title|(?:site|type|lang|category|section)(?=${SEVERAL.source})):)?[(]` +
    '(?![^ "()]*[)](?!(?:and|or|not)[ ("]|/)[^ ")])', // `(re)insurance` is a word.
  "iy",
);
const OPENER = /^[+-]?(?:title:)?\($/i;
const CLOSE = /\)[.,;:?!]*/y;
// These end at a bracket, or have a space in them.
const CONNECTOR = /(?:(?:AND |BUT )?NOT|AND|OR|&&|\|\||\/[0-9]+|\/[spSP])(?=[ "(]|$)/y;
const NAMES = "site|type|lang|category|after|before|in|sort|like|section|with|title";
// `250 000` is surely one number, as no other starts with 0.
const NUMBER = /(?<!\d)[1-9]\d{0,2}(?=(?: \d{3}){0,3} 0)(?: \d{3}){1,4}(?!\d)/;
const WORD = new RegExp(`([+-]?)(?:(${NAMES}):(?=[^ ]))?(?:"([^"]*)"|("?(?:${NUMBER.source}|[^ "])+))`, "iy");
const PREFIX = /^\p{L}./su;

/**
 * @param {string} source
 * @param {Kind} kind
 * @returns {Token}
 */
export function tokenOf(source, kind) {
  return { source, kind, occur: "should", name: "", value: source };
}

/**
 * Returns the pieces of tidied text. All but brackets are words, so far.
 * @param {string} text
 */
export function cut(text) {
  /** @type {(?string)[]} Each open bracket's name, or null for one within a word. */
  const opened = [];
  /** @type {Token[]} */
  const tokens = [];
  for (let at = 0, match; at < text.length; at += match?.[0].length ?? 1) {
    /** @param {RegExp} pattern */
    const next = (pattern) => ((pattern.lastIndex = at), pattern.exec(text));
    if ((match = next(OPEN))) {
      const name = match[2]?.toLowerCase() ?? "";
      opened.push(name === "title" ? "" : name);
      const source = opened.at(-1) ? `${match[1]}(` : match[0];
      tokens.push({ ...tokenOf(source, "("), occur: OCCURS[match[1]], name });
    } else if (opened.at(-1) !== null && (match = next(CLOSE))) {
      opened.pop();
      tokens.push(tokenOf(match[0], ")"));
    } else if ((match = next(CONNECTOR))) {
      tokens.push(tokenOf(match[0], "word"));
    } else if ((match = next(WORD))) {
      const shared = (!match[2] && opened.at(-1)) || "";
      endAtGroup(match, opened);
      tokens.push({ ...wordOf(match, shared), touches: at > 0 && text[at - 1] !== " " });
    }
  }
  return tokens;
}

/**
 * Returns the text that tokens make.
 * @param {string[]} sources
 */
export function written(sources) {
  /** @type {(source: string, at: number) => boolean} */
  const touches = (source, at) => !at || source[0] === ")" || OPENER.test(sources[at - 1]);
  return sources.map((source, at) => (touches(source, at) ? source : ` ${source}`)).join("");
}

/**
 * Returns a token with the terms that it searches for.
 * @param {Token} token
 * @returns {Part}
 */
export function partOf(token) {
  const { kind, name, value, quoted } = token;
  const folded = kind !== "word" ? "" : fold(name && name !== "title" ? `${name} ${value}` : value);
  const runs = queryTerms(folded);
  const last = runs.at(-1)?.at(-1)?.text ?? "";
  const isWord = !quoted && PREFIX.test(last) && !isUnspaced(last);
  return { ...token, runs, isPrefix: isWord && folded.endsWith(`${last}*`) };
}

/**
 * Cuts a word's match short before a bracket that closes a group, if it has one.
 * @param {RegExpExecArray} match
 * @param {(?string)[]} opened
 */
function endAtGroup(match, opened) {
  const [source, , name, , bare] = match;
  if (!bare || (name && !opened.length && name.toLowerCase() !== "title")) return;
  for (const { 0: bracket, index } of bare.matchAll(/[()]/g)) {
    if (bracket === "(") opened.push(null);
    else if (opened.at(-1) === null) opened.pop();
    else {
      [match[0], match[4]] = [source.slice(0, index - bare.length), bare.slice(0, index)];
      return;
    }
  }
}

/**
 * @param {RegExpExecArray} match
 * @param {string} shared The name before its bracket, as in `type:(pdf OR html)`.
 * @returns {Token}
 */
function wordOf([source, sign, name, quoted, bare], shared) {
  return {
    source: shared ? `${sign}${shared}:${source.slice(sign.length)}` : source,
    kind: "word",
    // `--verbose` is an option's name, not an exclusion.
    occur: !name && bare?.startsWith("-") ? "should" : OCCURS[sign],
    name: name?.toLowerCase() ?? shared,
    value: quoted ?? bare,
    quoted: quoted !== undefined,
  };
}
