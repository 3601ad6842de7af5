/**
 * @file The query syntax: typed text in, a request made of hashes out.
 *
 * Parsing refuses nothing: what is not syntax is read as plain words.
 */

import { fold, hexHash, isUnspaced, normalise, queryTerms } from "../analysis/terms.js";
import { SearchError } from "../errors.js";
import { MAX_FILTERS, MAX_PHRASE_TERMS, MAX_SUBJECT_TERMS, MAX_TERMS } from "../wire/search.js";

/** @import { Term } from "../analysis/terms.js" */
/** @import { Choice, Clause, Facet, Filter, Occur, SearchRequest } from "../wire/search.js" */

/**
 * @typedef {object} Query A parsed query. Only `request` may leave this machine.
 * @property {SearchRequest} request
 * @property {Map<string, string>} words What each hash in the request stands for.
 * @property {boolean} truncated
 * @property {boolean} widened What was left out may have kept documents from the results.
 * @property {{ source: string, isPlain: boolean }[]} tokens A plain one is no filter or prefix,
 *   and is neither quoted nor excluded.
 */
/**
 * @typedef {object} Token What stood between two spaces or two quotes.
 * @property {string} source As typed, once normalised.
 * @property {Occur} occur
 * @property {boolean} quoted
 * @property {string} text
 * @property {Filter} [filter] Its value is folded, and not yet hashed.
 * @property {{ side: "after" | "before", day: string }} [bound]
 * @property {Pick<SearchRequest, "tab" | "sort" | "like">} [option]
 * @property {boolean} [isForWatches] It is `section:` or `with:minor`.
 */
/** @typedef {Token & { runs: Term[][], isPrefix: boolean }} Part Its last term may be a prefix. */

const MAX_QUERY_LENGTH = 10_000;
const SHORTEST_STEM = 4;

const QUOTES = /["“”„‟«»「」]/g;
const SPACES = /[\x00-\x20\x85\u1680\u2028\u2029]+/g;
const NAMES = "site|type|lang|category|after|before|in|sort|like|section|with";
const TOKEN = new RegExp(`([+-]?)(?:(${NAMES}):(?=[^ ]))?(?:"([^"]*)"|("?[^ "]+))`, "gi");
const PREFIX = /^\p{L}./su;
const DATE = /^([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?$/;
/** @type {Record<string, Occur>} */
const OCCURS = { "": "should", "+": "must", "-": "not" };
/** @type {Record<string, [string, RegExp]>} */
const OPTIONS = {
  in: ["tab", /^(?:images|news|video)$/],
  sort: ["sort", /^(?:relevance|date)$/],
  like: ["like", /^[0-9a-f]{16}$/],
};

// How a question, or a request for a definition, starts in English or French.
const ARTICLE = "(?:(?:an?|the|une?|les?|la) )?";
const DEFINE = new RegExp(`^(?:define|definir|definition (?:of|de|du)) ${ARTICLE}`);
const WHAT_IS = new RegExp(
  `^(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) ${ARTICLE}`,
);
const QUESTION = new RegExp(
  "^(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often))?" +
    "|quand|comment|pourquoi|combien(?: de)?|quel(?:le)?s?|qui|ou) " +
    "((?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?",
);

/**
 * Reads a query as a person types it.
 * @param {string} text
 * @returns {Query}
 */
export function parse(text) {
  const characters = [...text];
  const kept = characters.slice(0, MAX_QUERY_LENGTH).join("");
  const tokens = scan(kept).map(partOf);
  const filters = tokens.flatMap((token) => token.filter ?? []);
  const all = tokens.filter((part) => part.runs.length);
  const { parts, wanted } = withoutLead(all, normalise(kept).replace(SPACES, "").endsWith("?"));
  const groups = joinAlternatives(parts);
  const clauses = groups.flatMap(clausesOf);
  /** @type {SearchRequest} */
  const plain = { clauses, filters: filters.slice(0, MAX_FILTERS), ...wanted };
  Object.assign(plain, ...tokens.map(({ option }) => option));
  for (const { bound } of tokens) if (bound) plain[bound.side] = bound.day;
  const widened =
    characters.length > MAX_QUERY_LENGTH ||
    filters.length > MAX_FILTERS ||
    groups.some((group) => group[0].occur !== "not" && hasCutPhrase(group));
  const truncated =
    widened || groups.some((group) => group.length > MAX_TERMS || hasCutPhrase(group));
  const typed = tokens.map(({ source, runs, quoted, occur, isPrefix }) => {
    return { source, isPlain: runs.length > 0 && !quoted && occur !== "not" && !isPrefix };
  });
  const { request, ...losses } = fit({ request: plain, truncated, widened }, MAX_TERMS);
  return { ...hashRequest(request), ...losses, tokens: typed };
}

/**
 * Returns the query with as much of its clauses as has `room` terms.
 *
 * Leaving out a plain word or an alternative adds no document to the results, so long as one
 * stays. Exclusions and what is required would, so they get their room first.
 * @template {Pick<Query, "request" | "truncated" | "widened">} T
 * @param {T} query
 * @param {number} room
 * @returns {T}
 */
export function fit(query, room) {
  const { clauses } = query.request;
  const hasRequired = clauses.some(({ occur }) => occur === "must");
  const firstPlain = hasRequired ? null : clauses.find(({ occur }) => occur === "should");
  const vital = new Set(clauses.filter((each) => each.occur !== "should" || each === firstPlain));
  let spare = [...vital].reduce((left, { any }) => left - any[0].terms.length, room);
  const widened = query.widened || spare < 0;
  let { truncated } = query;
  const kept = clauses.flatMap((clause) => {
    const any = clause.any.filter(({ terms }, place) =>
      !place && vital.has(clause) ? (room -= terms.length) >= 0 : (spare -= terms.length) >= 0,
    );
    truncated ||= any.length < clause.any.length;
    return any.length ? { ...clause, any } : [];
  });
  return { ...query, request: { ...query.request, clauses: kept }, truncated, widened };
}

/**
 * Returns the choices that are a `prefix*`. As parsed, each stands only for itself.
 * @param {SearchRequest} request
 */
export function prefixesOf({ clauses }) {
  return clauses.flatMap(({ any }) => any).filter(({ exact, forms }) => exact && forms);
}

/**
 * Returns typed text normalised, with one kind of quote and single spaces.
 * @param {string} text
 */
export function tidy(text) {
  return normalise(text).replace(QUOTES, '"').replace(SPACES, " ");
}

/**
 * Cuts a query into its words, phrases and filters.
 * @param {string} query
 * @returns {Token[]}
 */
export function scan(query) {
  return Array.from(tidy(query).matchAll(TOKEN), ([source, sign, name, quoted, bare]) => {
    const value = quoted ?? bare;
    return {
      source,
      // `--verbose` is an option's name, not an exclusion.
      occur: bare?.startsWith("-") ? "should" : OCCURS[sign],
      quoted: quoted !== undefined,
      text: name ? `${name} ${value}` : value,
      ...(name ? readFilter(name.toLowerCase(), value, sign === "-") : {}),
    };
  });
}

/**
 * Returns each `name:value` as it was typed, but those with nothing in them.
 * @param {string} query
 */
export function operators(query) {
  return [...tidy(query).matchAll(TOKEN)].flatMap(([, sign, name, quoted, bare]) => {
    const value = quoted ?? bare;
    if (!name || !filterValue("site", value)) return [];
    return { name: name.toLowerCase(), value, exclude: sign === "-" };
  });
}

/**
 * Refuses a search that has what only a watch can use, or that is past shortening.
 * @param {string} query
 */
export function requireSearchable(query) {
  const name = operators(query).find((each) => isForWatches(each.name, each.value))?.name;
  if (name) {
    throw new SearchError(
      `${name}: works only in a watch. To search, take it out or put a space after it.`,
    );
  }
  if (!parse(query).widened) return;
  throw new SearchError(
    `The query is too long. A search takes up to ${MAX_QUERY_LENGTH.toLocaleString("en")} ` +
      `characters, ${MAX_FILTERS} filters, ${MAX_TERMS} words that are quoted, required or ` +
      `excluded, and ${MAX_PHRASE_TERMS} words in a phrase beside OR. Take some out.`,
  );
}

/**
 * @param {string} name
 * @param {string} value
 */
function isForWatches(name, value) {
  return name === "section" || (name === "with" && value.toLowerCase() === "minor");
}

/**
 * Returns a filter's value as it is hashed, the same for a query and for a document.
 * @param {Facet} facet
 * @param {string} text
 */
export function filterValue(facet, text) {
  const value = fold(text).replace(QUOTES, " ").replace(SPACES, " ").trim();
  if (facet === "lang") return value.split(/[-_]/)[0];
  if (facet === "type") return value.replace(/^\./, "");
  const bare = facet === "site" ? value.replace(/^(?:https?:\/\/)?(?:www\.)?/, "") : value;
  return bare.replace(/(?<!\/)\/+$/, "");
}

/**
 * @param {Token} token
 * @returns {Part} A filter has no runs.
 */
function partOf(token) {
  const isOperator = token.filter || token.bound || token.option || token.isForWatches;
  const folded = isOperator ? "" : fold(token.text);
  const runs = queryTerms(folded);
  const last = runs.at(-1)?.at(-1)?.text ?? "";
  const isWord = !token.quoted && PREFIX.test(last) && !isUnspaced(last);
  return { ...token, runs, isPrefix: isWord && folded.endsWith(`${last}*`) };
}

/**
 * @param {string} name
 * @param {string} text
 * @param {boolean} exclude
 * @returns {Partial<Token>} Nothing, if this is no filter.
 */
function readFilter(name, text, exclude) {
  if (name === "section" || name === "with") return { isForWatches: isForWatches(name, text) };
  if (name in OPTIONS) {
    const [option, pattern] = OPTIONS[name];
    const value = text.toLowerCase();
    return !exclude && pattern.test(value) ? { option: { [option]: value } } : {};
  }
  if (name === "after" || name === "before") {
    const day = readDay(text);
    const opposite = name === "after" ? "before" : "after";
    return day ? { bound: { side: exclude ? opposite : name, day } } : {};
  }
  const facet = /** @type {Facet} */ (name);
  const value = filterValue(facet, text);
  return value ? { filter: { facet, value, exclude } } : {};
}

/** @param {string} text */
function readDay(text) {
  const [, year, month = "1", day = "1"] = DATE.exec(text) ?? [];
  const iso = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  // `Date` rolls 30 February over into March.
  return Number(year) > 0 && new Date(iso).toJSON()?.startsWith(iso) ? iso : null;
}

/**
 * Takes off a `define` or the first words of a question, and notes what answer is wanted.
 * @param {Part[]} all
 * @param {boolean} hasMark
 */
function withoutLead(all, hasMark) {
  /** @param {Part} part */
  const termsOf = (part) => part.runs.flat().map(({ text }) => text);
  const plain = all.slice(
    0,
    all.findIndex(({ occur, quoted }) => occur !== "should" || quoted),
  );
  const { count, definition, sentence } = questionPrefix(
    plain.map((part) => termsOf(part).join(" ")),
    hasMark,
  );
  const parts = all.slice(count);
  // As in `define OR declare`, they are words to search for.
  if (count && (parts[0].source === "OR" || parts[0].occur === "not"))
    return { parts: all, wanted: {} };
  const subject = parts.filter(({ occur }) => occur !== "not").flatMap(termsOf);
  const isDefined = definition && subject.length <= MAX_SUBJECT_TERMS;
  return { parts, wanted: { ...(isDefined && { subject }), ...(sentence && { question: true }) } };
}

/**
 * Groups the parts that OR joins. Where it joins nothing, it is dropped.
 * @param {Part[]} parts
 */
function joinAlternatives(parts) {
  /** @type {Part[][]} */
  const groups = [];
  for (const [index, part] of parts.entries()) {
    if (part.source === "OR" && parts.length > 1) continue;
    const group = parts[index - 1]?.source === "OR" && groups.at(-1);
    if (group && group[0].occur !== "not" && part.occur !== "not") group.push(part);
    else groups.push([part]);
  }
  return groups;
}

/**
 * @param {Part[]} group
 * @returns {Clause[]}
 */
function clausesOf(group) {
  const [first] = group;
  if (group.length === 1 && first.occur === "should" && !first.quoted && first.runs.length > 1) {
    // `broker-dealer` on its own is two plain words.
    return first.runs.flatMap((run) =>
      clausesOf([{ ...first, runs: [run], isPrefix: first.isPrefix && run === first.runs.at(-1) }]),
    );
  }
  const pieces = group.map(choicesOf);
  const isPhrase = pieces.some(([{ exact, forms }]) => exact && !forms);
  const required = isPhrase || group.some((part) => part.occur === "must");
  const occur = first.occur === "not" ? "not" : required ? "must" : "should";
  if (group.length === 1 && occur === "must") {
    return pieces[0].map((choice) => ({ any: [choice], occur }));
  }
  return [{ any: pieces.slice(0, MAX_TERMS).map(([choice]) => choice), occur }];
}

/**
 * Says whether `clausesOf` cuts a phrase short. Only a required one can be checked in pieces.
 * @param {Part[]} group
 */
function hasCutPhrase(group) {
  if (group.length === 1 && group[0].occur !== "not") return false;
  return group.some((part) => choicesOf(part).length > 1);
}

/**
 * Returns the part's word or phrase. A phrase too long to check at once comes in pieces.
 * @param {Part} part
 * @returns {Choice[]}
 */
function choicesOf(part) {
  const [first, ...rest] = part.runs.flat();
  if (!rest.length && part.isPrefix) {
    // No document has the term with the star. It names the word that the forms make up.
    return [{ terms: [`${first.text}*`], exact: true, shorter: [], forms: [first.text] }];
  }
  if (!rest.length && !part.quoted && !isUnspaced(first.text)) {
    const shorter = part.occur === "not" ? [] : shorterForms(first.text);
    return [{ terms: [first.text], exact: false, shorter }];
  }
  let piece = [first];
  const pieces = [piece];
  for (const term of rest) {
    if (term.position + term.width - piece[0].position > MAX_PHRASE_TERMS) {
      pieces.push((piece = piece.slice(-1)));
    }
    piece.push(term);
  }
  return pieces.map((terms) => ({
    terms: terms.map(({ text }) => text),
    exact: true,
    shorter: [],
  }));
}

/**
 * Returns the word less one letter, two letters and so on, for an index that lacks it.
 * @param {string} word
 */
export function shorterForms(word) {
  const letters = /^\p{L}+$/u.test(word) ? [...word] : [];
  return [1, 2, 3, 4]
    .filter((dropped) => letters.length - dropped >= SHORTEST_STEM)
    .map((dropped) => letters.slice(0, -dropped).join(""));
}

/**
 * Replaces every word of a request by its hash.
 * @param {SearchRequest} plain
 */
function hashRequest(plain) {
  const request = structuredClone(plain);
  /** @type {Query["words"]} */
  const words = new Map();
  /** @param {string} word */
  const hash = (word) => {
    const term = hexHash(word);
    words.set(term, word);
    return term;
  };
  for (const choice of request.clauses.flatMap((clause) => clause.any)) {
    choice.terms = choice.terms.map(hash);
    choice.shorter = choice.shorter.map(hash);
    choice.forms &&= choice.forms.map(hash);
  }
  for (const filter of request.filters) filter.value = hash(filter.value);
  request.subject &&= request.subject.map(hash);
  return { request, words };
}

/**
 * Returns how many words only introduce a question, and which answers are wanted.
 * @param {string[]} words Folded, with a space between terms, and without the query's last.
 * @param {boolean} hasMark The query ends in a question mark.
 */
function questionPrefix(words, hasMark) {
  const text = words.map((word) => `${word} `).join("");
  const [define, whatIs, asking] = [DEFINE, WHAT_IS, QUESTION].map((each) => each.exec(text));
  // `WHO guidelines` and `comment letters` are no questions.
  const question = hasMark || asking?.[1] ? asking : null;
  let length = (define ?? whatIs ?? question)?.[0].length ?? 0;
  return {
    count: words.filter((word) => (length -= word.length + 1) >= 0).length,
    definition: Boolean(define ?? whatIs),
    sentence: Boolean(whatIs ?? question) || (hasMark && words.length > 0),
  };
}
