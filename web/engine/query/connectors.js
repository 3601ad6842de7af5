/** @file Decides which words of a query are connectors, and names what only looks like syntax. */

import { MAX_DISTANCE } from "../wire/search.js";
import { note } from "./notices.js";

/** @import { Distance } from "../wire/search.js" */
/** @import { Notice } from "./notices.js" */
/** @import { Kind, Token } from "./tokens.js" */

/** @type {[RegExp, Kind][]} */
const KINDS = [
  [/^(?:AND|&&)$/, "AND"],
  [/^(?:OR|\|\|)$/, "OR"],
  [/^(?:AND |BUT )?NOT$/, "NOT"],
];
/** @type {Record<string, Distance>} */
const UNITS = { s: "sentence", p: "paragraph" };
const NEAR = /^(?:w|near)?\/([0-9]{1,3}|[sp])$/i;
/** @type {[RegExp, string][]} Other systems' connectors, each with the nearest that is here. */
const UNSUPPORTED = [
  [/^(?:\+[sS]|[wW]\/sent|WITH)$/, "a /s b"],
  [/^(?:\+[pP]|[wW]\/(?:para|seg)|SAME)$/, "a /p b"],
  [/^ADJ$/, '"a b"'],
  [/^(?:(?:ADJ|O?NEAR|WITHIN)\/?[0-9]*|AROUND\([0-9]+\)|\+[0-9]{1,2})$/, "a /5 b"],
  [/^(?:pre|PRE|Pre|adj|onear|not|NOT|[nN])\/(?:[0-9]{1,3}|[sp])$/, "a /5 b"],
  [/^(?:&|ET|UND)$/, "a AND b"],
  [/^(?:\||XOR|OU|ODER)$/, "a OR b"],
  [/^(?:%|!|ANDNOT|SAUF|NON|NICHT)$/, "a NOT b"],
];
const SLOP = /^[~^][0-9.]*$/; // After a phrase.
const CAPITALS = /^(?![+-])[^\p{Ll}\p{Lu}]*\p{Lu}\P{Ll}*$/u;
const FIELD = /^([A-Za-z]{2,20}:)(?![/\\:])(.?)/;
const WILDCARD = /^(?:\p{L}+(!|~[0-9]?)|\p{L}*(\*)\p{L}+\*?|\p{L}+(\?)\p{L}+)$/u;

/**
 * Returns the tokens with their connectors marked as such.
 * @param {Token[]} tokens
 * @param {Notice[]} notices
 */
export function withConnectors(tokens, notices) {
  const marked = tokens.map(markedAt);
  const ordinary = ordinaryAmong(marked);
  return marked.map((token, at) => {
    const { kind, source, value, quoted } = token;
    if (ordinary.has(token)) {
      note(notices, "word", source);
      return { ...tokens[at], value: value.toLowerCase() };
    }
    if (kind === "unsupported") note(notices, kind, source, insteadOf(source) ?? "a /5 b");
    return kind === "word" && !quoted ? checked(token, tokens[at + 1], notices) : token;
  });
}

/** @type {(token: Token, at: number, tokens: Token[]) => Token} */
function markedAt(token, at, tokens) {
  const [{ source }, before] = [token, tokens[at - 1]];
  if (token.kind !== "word") return token;
  const kind = KINDS.find(([pattern]) => pattern.test(source))?.[1];
  if (kind) return { ...token, kind };
  const near = NEAR.exec(source)?.[1];
  if (near) {
    const distance = UNITS[near.toLowerCase()] ?? Number(near);
    const isAllowed = typeof distance === "string" || (distance > 0 && distance <= MAX_DISTANCE);
    return { ...token, kind: isAllowed ? "near" : "unsupported", distance };
  }
  // `5 %` and `+1 555 0100` have no connector.
  const isBetween = before && tokens[at + 1] && !(source === "%" && /[0-9]$/.test(before.source));
  const isForeign = insteadOf(source) && (isBetween || /\/|^\+[sp]$/.test(source));
  const isSlop = before?.quoted && token.touches && SLOP.test(source);
  return isForeign || isSlop ? { ...token, kind: "unsupported" } : token;
}

/** @param {string} source */
function insteadOf(source) {
  return UNSUPPORTED.find(([pattern]) => pattern.test(source))?.[1];
}

/**
 * Returns the connectors that are all of the query, or are in a title in capitals.
 *
 * A title has two words in a row that nothing joins, which `GST AND HST` has not.
 * @param {Token[]} tokens
 */
function ordinaryAmong(tokens) {
  const all = tokens.filter(({ kind }) => kind !== "(" && kind !== ")");
  if (all.length === 1) return new Set(["word", "filter"].includes(all[0].kind) ? [] : all);
  /** @type {Token[][]} */
  const runs = [[]];
  for (const token of all) {
    const { quoted, name, source } = token;
    if (quoted || name || source.includes("/") || !CAPITALS.test(source)) runs.push([]);
    else runs[runs.length - 1].push(token);
  }
  const within = runs
    .filter((run) => run.some(({ kind }, at) => kind === "word" && run[at + 1]?.kind === "word"))
    .flatMap((run) => run.slice(+(run[0] !== all[0]), run.at(-1) === all.at(-1) ? Infinity : -1));
  return new Set(within.filter(({ kind }) => kind !== "word" && kind !== "OR"));
}

/**
 * Names a filter or a wildcard that there is not. A wildcard at the end is taken off.
 * @param {Token} word
 * @param {Token | undefined} next
 * @param {Notice[]} notices
 */
function checked(word, next, notices) {
  const { name, value } = word;
  const [field, wildcard] = [FIELD.exec(value), WILDCARD.exec(value)];
  if (name && name !== "title") note(notices, "field", `${name}:`);
  else if (field && (field[2] || next?.touches)) note(notices, "field", field[1]);
  else if (wildcard) {
    note(notices, "wildcard", wildcard.slice(1).join(""));
    if (wildcard[1]) return { ...word, value: value.slice(0, -wildcard[1].length) };
  }
  return word;
}
