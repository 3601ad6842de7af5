/**
 * @file Recognises the citation of a provision in a query, such as `s. 45(1)` or `§ 5 Abs. 2`.
 * `hushfind/query/citations.py` is the same in Python.
 */

import { labelTerm, labelTerms, roman } from "../analysis/labels.js";
import { MAX_LABEL_TERMS } from "../wire/search.js";

/**
 * @typedef {object} Citation
 * @property {number} start
 * @property {number} end
 * @property {string} label As a document has it: `45(1)`, `Schedule 2, 4`.
 * @property {boolean} isSure False for `s45` and `3.2.1`, which may be a model or a version.
 * @property {string} word The one before its number, if that is written in full.
 * @property {boolean} [isArticle]
 */

const { raw } = String;
const START = raw`(?<![\p{L}\p{N}./-])`;
const END = raw`(?![\p{L}\p{N}])`;
const ROMAN = "(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])";
const DIGITS = "[0-9]{1,5}[a-z]{0,3}(?:[.–-][0-9]{1,5}[a-z]{0,2}){0,5}";
const NUMBER =
  raw`premier|(?:[a-z]\.?|[lrd]\.? ?\*?)?${DIGITS}` +
  `(?: (?:bis|ter|quater|quinquies|sexies|septies|octies|nonies|decies))?|${ROMAN}`;
const WORDS =
  "(?:sub)?(?:section|paragraphe?|clause|rule)|article|artikel|art[ií]culo|articolo|artigo" +
  "|regulation|r[èe]gle|alin[ée]a|item";
const CODE = raw`u\.?s\.?c\.?|c\.?f\.?r\.?|u\.?s\.? code`;
const SHORT = raw`(?:(?:${CODE}) ?)?§§?|¶|${CODE}|(?:subs|subsec|sec|art|para|par|reg|cl|ss|s)\.?|r\.`;
const DIVISIONS =
  "schedule|annexe?|appendix|exhibit|anlage|anhang|part|partie|teil|chapter|chapitre|kapitel";
const ITEM = raw`[0-9]{1,3}(?:\.[0-9]{1,3})?[a-z]?|[a-z](?:\.[0-9]{1,2})?|[ivx]{2,5}`;
const WITHIN =
  raw` ?\((${ITEM})\)|(?:(?<=\))| )([a-z])\)|,? (?:abs|absatz|nr|nummer|lit|buchst|buchstabe|al` +
  raw`|alin[ée]a|para?|paragraphe?|subsection|point)(?:\. ?| )\(?(${ITEM})${END}\)?` +
  raw`|(?:,? satz|(?<=abs\.? ?[0-9]{1,2}) s\.) ?[0-9]{1,2}(?![0-9])`;
// A number with no word: `3.2`, `45(1)`, `A.2` or `L. 561-2`.
const BARE = raw`(?=[0-9]+[a-z]?(?:\.[0-9]|\()|[a-z]\.[0-9]|[lrd]\.? ?[0-9]+-[0-9])`;
// The first level below the number, in `art. I, § 8` and in `§ 5 II`.
const INNER =
  raw`(?<=art(?:icle|\.)? [0-9a-z]+),? (?:§|sec(?:tion|\.)?) ?(?<inner>[0-9]{1,3})${END}` +
  "|(?<=§ ?[0-9]+[a-z]?) (?<numeral>[ivx]{1,4})(?![^ ])";
const PROVISION = new RegExp(
  raw`${START}(?<!\p{L}['’](?=s))(?:(?<word>${WORDS}) |(?<short>${SHORT}) ?|${BARE})` +
    `(?<number>${NUMBER})${END}(?:${INNER})?(?<within>(?:${WITHIN})*)`,
  "giu",
);
const DIVISION = new RegExp(
  raw`${START}(?:${DIVISIONS}) (?<number>${DIGITS}|${ROMAN}(?:\.[0-9])?|[a-z])${END}`,
  "giu",
);
const SUBSECTIONS = new RegExp(WITHIN, "giu");
const GAP = /^(?:,? | (?:of|to|in|de) (?:the |l['’])?)$/i;
const LETTERS = /^\p{L}+$/u;

/**
 * Returns the likeliest citation in tidied text. A title may hold others.
 * A provision comes before a part or a schedule, and one at an end before one in the middle.
 * @param {string} text
 * @returns {?Citation}
 */
export function findCitation(text) {
  const provisions = [...text.matchAll(PROVISION)].flatMap((match) => provision(match) ?? []);
  const divisions = [...text.matchAll(DIVISION)]
    .filter(isNumber)
    .map((match) => citation(match, match[0], true, match[0].split(" ")[0]));
  const sure = provisions.filter(({ isSure }) => isSure);
  const found = [sure, divisions, provisions].find(({ length }) => length);
  if (!found) return null;
  const [first, last] = [found[0], found[found.length - 1]];
  return inSchedule(first.start === 0 && last.end < text.length ? first : last, divisions, text);
}

/**
 * Returns the label terms to look for, in order.
 * @param {Citation} cited
 */
export function citationTerms({ label, isArticle }) {
  const terms = labelTerms(label).slice(1 - MAX_LABEL_TERMS);
  // In a contract or a constitution, an article is a part that holds sections.
  const isPart = isArticle && !/-|\(.*\(/.test(label);
  return isPart ? [labelTerm(`article ${label.replace("(", ", ")}`), ...terms] : terms;
}

/** @type {(match: RegExpExecArray, label: string, isSure: boolean, word: string) => Citation} */
const citation = ({ index, 0: text }, label, isSure, word) => {
  return { start: index, end: index + text.length, label, isSure, word: word.toLowerCase() };
};

/** @param {RegExpExecArray} match */
function provision(match) {
  const { word = "", short = "", number, inner, numeral = "", within } = match.groups ?? {};
  const isGlued = LETTERS.test(short) && match[0][short.length] !== " ";
  if (!isNumber(match) || (LETTERS.test(number) && isGlued)) return null;
  const items = [...within.matchAll(SUBSECTIONS)].map((each) => each.slice(1).join(""));
  items.unshift(inner ?? `${roman(numeral.toUpperCase()) || ""}`);
  const first = /^(?:premier|1er)$/i.test(number) ? "1" : number;
  const label = first + items.map((item) => item && `(${item})`).join("");
  const isArticle = /^art/i.test(match[0]);
  return { ...citation(match, label, Boolean(word || short) && !isGlued, word), isArticle };
}

/**
 * Says whether its number is no word, as it is in `schedule a meeting`.
 * @param {RegExpExecArray} match
 */
function isNumber({ groups = {}, index, input, 0: text }) {
  const isWord = /^[a-z]+$/.test(groups.number) && groups.number !== "premier";
  return !isWord || index + text.length === input.length;
}

/**
 * Joins `Schedule 2, s. 4` and `section 4 of Schedule 2`. A part has no numbering of its own.
 * @param {Citation} cited
 * @param {Citation[]} divisions
 * @param {string} text
 * @returns {Citation}
 */
function inSchedule(cited, divisions, text) {
  for (const each of divisions.includes(cited) ? [] : divisions) {
    const [first, last] = each.start < cited.start ? [each, cited] : [cited, each];
    if (/^[sae]/.test(each.word) && GAP.test(text.slice(first.end, last.start))) {
      const label = `${each.label}, ${cited.label}`;
      return { start: first.start, end: last.end, label, isSure: true, word: each.word };
    }
  }
  return cited;
}
