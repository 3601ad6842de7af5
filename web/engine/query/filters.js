/** @file A query's `name:value` filters and options. Each applies to the whole query. */

import { labelTerms } from "../analysis/labels.js";
import { MAX_LABEL_TERMS } from "../wire/search.js";
import { note } from "./notices.js";
import { filterValue, percentDecoded, sectionName } from "./text.js";
import { tokenOf } from "./tokens.js";

/** @import { Facet } from "../wire/search.js" */
/** @import { Notice } from "./notices.js" */
/** @import { Token } from "./tokens.js" */

export const FILE_LINK = /api\/v1\/file\?url=([^&#]+)/;

const ALTERNATIVES = ["site", "type", "lang", "category", "section"];
/** @type {Record<string, RegExp>} */
const OPTIONS = {
  in: /^(?:images|news|video)$/,
  sort: /^(?:relevance|date)$/,
  like: /^[0-9a-f]{16}$/,
};
const DATE = /^([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?$/;
const LABEL = /[0-9]|(?:^| )(?:[ivxlc]+|[a-z])$|^(?:schedule|annexe?|appendix)$/;

/**
 * Marks a word as a filter, if its name and value make one.
 * @param {Token} token
 * @returns {Token}
 */
export function asFilter(token) {
  const read = token.kind === "word" && token.name && token.name !== "title" && readFilter(token);
  return read ? { ...token, ...read, kind: "filter" } : token;
}

/**
 * Takes away the connectors and brackets that only join filters: `NOT type:pdf` is `-type:pdf`.
 *
 * A filter can then be taken out of the query without changing the rest.
 * @param {Token[]} tokens
 * @param {Notice[]} notices
 */
export function freed(tokens, notices) {
  /** @type {Token[]} */
  const kept = [];
  let [depth, hasOperand, isNegating] = [0, false, false];
  for (let token of unbracketed(tokens)) {
    if (token.kind === "filter") {
      const hasNot = kept.at(-1)?.kind === "NOT" && Boolean(kept.pop());
      const joiner = isJoiner(kept.at(-1)) ? kept.pop()?.kind : undefined;
      const other = kept.at(-1)?.kind === "filter" ? kept.at(-1) : undefined;
      isNegating = hasNot || (isNegating && joiner === "OR" && Boolean(other));
      if (isNegating) token = negated(token, notices);
      if (depth || !isJoinedWell(other, joiner, token, isNegating)) {
        note(notices, "filter", `${token.name}:`);
      }
    } else if (!(isJoiner(token) && kept.at(-1)?.kind === "filter")) {
      // Whether a connector after a filter stays depends on what follows it.
      const [filter, joiner] = kept.slice(-2);
      if (filter?.kind === "filter" && isJoiner(joiner)) {
        if (joiner.kind !== "AND") note(notices, "filter", `${filter.name}:`);
        if (!hasOperand) kept.pop();
      }
      depth = Math.max(0, depth + +(token.kind === "(") - +(token.kind === ")"));
      if (["word", "(", ")"].includes(token.kind)) hasOperand = token.kind !== "(";
    }
    kept.push(token);
  }
  return kept;
}

/**
 * Returns the label terms of a `section:`, not yet hashed.
 * @param {Token} token
 * @param {Notice[]} notices
 */
export function sectionOf({ value, occur }, notices) {
  const name = sectionName(value);
  if (!LABEL.test(name)) note(notices, "heading", "section:");
  return { label: labelTerms(name).slice(0, MAX_LABEL_TERMS), exclude: occur === "not" };
}

/**
 * @param {Token} token
 * @returns {Partial<Token> | false} False, if this is no filter.
 */
function readFilter({ name, value: text, occur }) {
  const [exclude, lower] = [occur === "not", text.toLowerCase()];
  if (name === "with") return lower === "minor" && {};
  if (name in OPTIONS) {
    const option = { [name === "in" ? "tab" : name]: lower };
    return !exclude && OPTIONS[name].test(lower) && { option };
  }
  if (name === "after" || name === "before") {
    const day = readDay(text);
    return !!day && { bound: { side: (name === "after") !== exclude ? "after" : "before", day } };
  }
  const facet = /** @type {Facet} */ (name);
  if (!filterValue(facet, text)) return false;
  const value = filterValue(facet, facet === "site" ? addressOf(text) : text);
  return name === "section" ? {} : { filter: { facet, value, exclude } };
}

/** @param {Token} [token] */
function isJoiner(token) {
  return ["AND", "OR", "near"].includes(token?.kind ?? "");
}

/**
 * Takes away the brackets that hold only filters.
 * @param {Token[]} tokens
 */
function unbracketed(tokens) {
  /** @type {Token[]} */
  const kept = [];
  const starts = [];
  for (const token of tokens) {
    const start = token.kind === ")" ? starts.pop() : undefined;
    if (start !== undefined) {
      const inner = kept.slice(start + 1).filter(({ kind }) => kind !== "OR");
      if (inner.length && inner.every(({ kind }) => kind === "filter")) {
        kept.splice(start, 1, ...(kept[start].occur === "not" ? [tokenOf("NOT", "NOT")] : []));
        continue;
      }
    }
    if (token.kind === "(") starts.push(kept.length);
    kept.push(token);
  }
  return kept;
}

/** @type {(token: Token, notices: Notice[]) => Token} */
function negated(token, notices) {
  if (token.option || token.name === "with" || token.occur === "not") {
    note(notices, "dangling", "NOT");
    return token;
  }
  const source = token.source.replace(/^\+?/, "-");
  return asFilter({ ...token, source, kind: "word", occur: "not" });
}

/**
 * Says whether a connector before a filter asks for what filters do anyway.
 * @param {Token | undefined} other
 * @param {string | undefined} joiner
 * @param {Token} token
 * @param {boolean} isNegating
 */
function isJoinedWell(other, joiner, { name, occur }, isNegating) {
  const isAlike = other?.name === name && other.occur === occur && ALTERNATIVES.includes(name);
  if (joiner === "OR") return isAlike && isNegating === (occur === "not");
  return joiner === "AND" ? !isAlike || occur === "not" : !joiner;
}

/**
 * Returns a pasted link as the index names its document.
 * @param {string} typed
 */
function addressOf(typed) {
  const link = FILE_LINK.exec(typed);
  const address = link ? percentDecoded(link[1]) : typed;
  if (!address.includes("://")) return address;
  const [bare] = address.replace(/^[<>]+|(?<![<>])[<>]+$/g, "").split("#");
  return bare.replace(/^folder:\/\//, "");
}

/** @param {string} text */
function readDay(text) {
  const [, year, month = "1", day = "1"] = DATE.exec(text) ?? [];
  const iso = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  // `Date` rolls 30 February over into March.
  return Number(year) > 0 && new Date(iso).toJSON()?.startsWith(iso) ? iso : null;
}
