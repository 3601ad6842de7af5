/**
 * @file Answers: the definition of a phrase, or the sentence that best fits a question.
 *
 * Both are quoted from cards that a search has read.
 */

import { narrowed, termHash } from "../analysis/terms.js";
import { wholeText } from "../index/cards.js";
import { COUNT, Field, HEADING, pairTerm } from "../index/postings.js";
import { bestFew, locate } from "../runtime/numbers.js";
import { candidates } from "../search/phrases.js";
import { find, occurrences } from "./highlighter.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Phrase } from "../search/phrases.js" */
/** @import { TermReader } from "../search/term_reader.js" */
/** @import { Span } from "./highlighter.js" */

/** @typedef {{ worth: number, start: number, end: number }} Quote In code points of text and tail. */

export const ANSWERING_HITS = 5;
const DEFINING_READS = 2; // What a round has room for beside ten results.
const MAX_LENGTH = 900;
const [SHORTEST_SENTENCE, LONGEST_SENTENCE] = [30, 450];
const LEAST_COVERAGE = 0.7; // Of the weight of a question's words.

export const VERBS = ["means", "includes", "designe", "entend"].map(termHash);
const GLOSSARY_WORDS = "glossary definitions terminology glossaire lexique terminologie"
  .split(" ")
  .map(termHash);
const START =
  /(?:^|[,.;:)—]|\b(?:term|expression|word))[ "“«*]*(?:(?:an?|the|une?|les?|la) |l['’])?["“« ]*$/i;
const ASIDE = /^["”» *]*(?:(?:\([^()\n]{0,60}\)|\[[0-9, ]+\]) ?)?(?:, [^\n]{0,100}?, )?/;
// What may follow a phrase that is being defined, the surest first.
const SIGNS = [
  /(?:means|is defined as|désigne|s['’]entend|signifie)[ ,:\n]/,
  /(?:includes|refers to|stands for|comprend)[ ,:\n]/,
  /(?:(?:is|are|est|sont) (?:an?|the|any|une?|le|la|les|des) |has the (?:same )?meaning )/,
].map((sign) => new RegExp(ASIDE.source + sign.source, "i"));
// The same, for a phrase that starts its line.
const ENTRY_SIGNS = [/^["”» *]*[:—–] [^\n]{20}/, /^\n(?:An?|The|Any|Une?|Le|La) [^\n]{20}/];
// In a glossary, whatever follows a phrase that is a line of its own. Only "means" is surer.
const GLOSSARY = /glossa|definitions|définitions|lexique|terminolog/i;
const GLOSSARY_SIGN = /^\n[A-ZÀ-Ý][^\n]{20}/;
// What may stand in `long form (…) is`: `LF` or `l-form`, but not `Ontario`.
const SHORT_FORM = /^\((?:.*[A-Z][a-z.&]?[A-Z0-9]|.-).*\)$/;
const REPLY = /^[^\n]{20,}\.(?=\n|$)/; // The paragraph under a question.
const STOP = /(?<=[a-zé)\]"”]{2})[.!?](?= [A-ZÀ-Ý(“"])|\n/g;
const END = /(?<=[a-zé)\]"”]{2})\.(?= [A-ZÀ-Ý(])|\.(?=\n|$)|;(?= \([^()\n]*\)\n|\n(?!\())/g;

/**
 * Returns the passages where the phrase is likeliest to stand before a word such as "means", or to
 * head an entry, above all in a glossary.
 * @param {TermReader} termReader
 * @param {Phrase} subject
 * @param {(document: number) => unknown} mayAnswer
 */
export function definingPassages(termReader, subject, mayAnswer) {
  const starts = candidates(termReader, [subject]).passages;
  const lastTerm = subject[subject.length - 1];
  const last = termReader.lists.postings(lastTerm, Field.TEXT);
  if (!last) return [];
  const lists = VERBS.map((verb) => termReader.lists.postings(verb, Field.TEXT));
  const pairs = VERBS.map((verb) =>
    termReader.lists.postings(pairTerm(lastTerm, verb), Field.TEXT),
  );
  const { documentOf } = termReader.catalogue;
  const titled = GLOSSARY_WORDS.flatMap((word) => [
    ...(termReader.lists.postings(word, Field.TITLE)?.passages ?? []),
  ]);
  const glossaries = new Set(titled.map((passage) => documentOf[passage]));
  /** @param {number} at */
  const oddsAt = (at) => {
    const passage = last.passages[at];
    let odds = 0;
    for (let place = 0; place < lists.length; place++) {
      const beforeVerb = pairs[place];
      if (!beforeVerb || locate(beforeVerb.passages, passage) < 0) continue;
      const list = lists[place];
      const own = list ? locate(list.passages, passage) : -1;
      const count = list && own >= 0 ? list.values[own] & COUNT : 0;
      odds = Math.max(odds, (count + 1 / 16) / (1 + place));
    }
    const bonus = glossaries.has(documentOf[passage]) ? 16 : 0;
    if (last.values[at] & HEADING) odds += (last.values[at] & COUNT) / 32 + bonus;
    const isStart = odds && locate(starts, passage) >= 0;
    return isStart && mayAnswer(documentOf[passage]) ? odds : 0;
  };
  return bestFew(last.passages.length, DEFINING_READS, oddsAt).map((at) => last.passages[at]);
}

/**
 * Returns each place where a passage defines the phrase.
 * @param {Card} card
 * @param {Phrase} subject
 * @returns {Quote[]}
 */
export function definitions(card, subject) {
  const text = narrowed(wholeText(card));
  const isGlossary = GLOSSARY.test(card.title);
  return occurrences(find(wholeText(card), new Set(subject)), [subject]).flatMap((terms) => {
    const [{ start }, { end }] = [terms[0], terms[terms.length - 1]];
    const before = text.slice(0, start);
    const lead = before.slice(before.lastIndexOf("\n") + 1);
    const isShortForm = start > 0 && SHORT_FORM.test(text.slice(start - 1, end + 1));
    const opens = isShortForm || START.test(lead.slice(-30));
    if (start >= narrowed(card.text).length || !opens) return [];
    const after = text.slice(end + Number(isShortForm));
    const signs = (lead ? SIGNS : [...SIGNS, ...ENTRY_SIGNS]).map((sign) => sign.test(after));
    signs.splice(1, 0, isGlossary && !lead && GLOSSARY_SIGN.test(after));
    const place = signs.indexOf(true);
    if (place < 0) return [];
    const ends = endsOf(END, text).filter((each) => each > end);
    return {
      worth: -place,
      start: endsOf(STOP, `${before}A`).at(-1) ?? 0,
      end: ends[0] ?? text.length,
    };
  });
}

/**
 * Returns each whole sentence of a passage that holds most of a question.
 *
 * A line that asks it is quoted with the paragraph under it, and wins a tie: the shortest first.
 * @param {Card} card
 * @param {Span[]} spans
 * @param {number[]} weights
 * @returns {Quote[]}
 */
export function sentences(card, spans, weights) {
  const text = narrowed(wholeText(card));
  const least = LEAST_COVERAGE * weights.reduce((sum, weight) => sum + weight, 0);
  return endsOf(STOP, `${text}\n`).flatMap((stop, at, stops) => {
    const [start, end] = [stops[at - 1] ?? 0, Math.min(stop, text.length)];
    const inside = spans.filter((span) => start <= span.start && span.start < end);
    const words = new Set(inside.map(({ word }) => word));
    const worth = weights.reduce((sum, weight, word) => sum + (words.has(word) ? weight : 0), 0);
    if (!worth || worth < least || start >= narrowed(card.text).length) return [];
    const sentence = text.slice(start, end);
    const isLine = !start || text[start - 1] === "\n";
    const reply = isLine && sentence.endsWith("?\n") && REPLY.exec(text.slice(end));
    if (reply) return { worth: worth + 1 / (end - start), start, end: end + reply[0].length };
    const fits = SHORTEST_SENTENCE <= end - start && end - start <= LONGEST_SENTENCE;
    return fits && sentence.trim().endsWith(".") ? { worth, start, end } : [];
  });
}

/**
 * Returns a quote's text, saying so where it is cut short.
 * @param {Card} card
 * @param {Quote} quote
 */
export function quoted(card, { start, end }) {
  const whole = [...wholeText(card)];
  const text = whole.slice(start, end).join("").trim();
  if (narrowed(text).length > MAX_LENGTH) {
    const kept = [...text].slice(0, MAX_LENGTH).join("");
    return `${kept.slice(0, Math.max(0, kept.lastIndexOf(" ")))} …`;
  }
  return card.tail && end >= whole.length && !text.endsWith(".") ? `${text} …` : text;
}

/**
 * @param {RegExp} pattern
 * @param {string} text
 */
function endsOf(pattern, text) {
  return Array.from(text.matchAll(pattern), (match) => match.index + match[0].length);
}
