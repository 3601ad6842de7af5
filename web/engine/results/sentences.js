/**
 * @file Finds the sentences of a passage that may answer a question.
 *
 * One must be about the question's subject, which is taken to be its first word of substance. It
 * must hold most of the other words, and near them the kind of thing that was asked for.
 */

import { UNMARKED_TERMS } from "../analysis/stop_words.js";
import { narrowed, termHash } from "../analysis/terms.js";
import { wholeText } from "../index/cards.js";
import { gives } from "./signs.js";

/** @import { Card } from "../index/cards.js" */
/** @import { QueryTerm } from "../search/term_reader.js" */
/** @import { Expected } from "../wire/search.js" */
/** @import { Span } from "./highlighter.js" */

/** @typedef {{ worth: number, start: number, end: number }} Quote In code points. */

const [SHORTEST_SENTENCE, LONGEST_SENTENCE] = [30, 450];
const LEAST_COVERAGE = 0.7; // Of the weight of a question's words.
// Many sentences have the signs of these kinds, so theirs must be closer to the question.
const [BROAD_KINDS, BROAD_COVERAGE] = [["time", "party", "place", "reason"], 0.9];
const MAX_MISSING = 1; // Of a question's words.
const REACH = 120; // Characters from the question's words to the thing that was asked for.

const SMALL_WORDS = "i we you it one my our your its many much long je j nous vous il mon ma mes t";
const WEIGHTLESS = new Set([...UNMARKED_TERMS, ...SMALL_WORDS.split(" ").map(termHash)]);

const REPLY = /^[^\n]{20,}\.(?=\n|$)/; // The paragraph under a question.
const STOP = /(?<=[a-zé)\]"”]{2})[.!?](?= [A-ZÀ-Ý(“"])|\n/g;
const LIST_ITEM = /^\([a-z][a-z0-9.]*\) [a-z]/;
// Where a word stands for somebody else: in a longer name, in a deputy's title, or in an exception.
const NAME = /(?<=[a-z,] )[A-ZÀ-Ý][a-zà-ÿ]+(?:[ -][A-ZÀ-Ý][a-zà-ÿ]+)+/g;
const OTHER = new RegExp(
  "(?<![a-zà-ÿ])(?:(?:deputy|assistant|associate|acting|interim|former) |(?:vice|sous)[ -]" +
    "|(?:re|non|ex)-)[a-zà-ÿ]+|[a-zà-ÿ]+ (?:adjoint|suppléant)|(?:other than|autre que) [^,]+",
  "gi",
);
const PREPOSITION = / (?:of|by|to|with|from|du|de|par|au) (?:the |an? |l[ea] )?$/;
const COUNTED = /(?:number of|nombre de) $/i;

/**
 * Returns how much each of a question's words says. One that no document has says most.
 * @param {QueryTerm[]} words
 */
export function weightsOf(words) {
  return words.map(({ term, stats }) => (WEIGHTLESS.has(term) ? 0 : stats.idf));
}

/**
 * Returns each whole sentence of a passage that may answer a question.
 *
 * A line that asks it is quoted with the paragraph under it, and wins a tie: the shortest first.
 * @param {Card} card
 * @param {Span[]} spans
 * @param {number[]} weights
 * @param {Expected} [expected]
 * @returns {Quote[]}
 */
export function sentences(card, spans, weights, expected) {
  const text = narrowed(wholeText(card));
  const stops = Array.from(`${text}\n`.matchAll(STOP), ({ index }) => index + 1);
  return stops.flatMap((stop, at) => {
    const [start, end] = [stops[at - 1] ?? 0, Math.min(stop, text.length)];
    const inside = spans.filter((span) => start <= span.start && span.start < end);
    const worth = worthOf(inside, weights, expected);
    if (!worth || start >= narrowed(card.text).length) return [];
    const sentence = text.slice(start, end);
    const asked = inside.map((span) => text.slice(span.start, span.end));
    const isLine = !start || text[start - 1] === "\n";
    const reply = isLine && sentence.endsWith("?\n") && REPLY.exec(text.slice(end));
    if (reply) {
      // What stands under `Why…?` is a reason, however it is put.
      if (expected !== "reason" && !gives(expected, reply[0], asked)) return [];
      return { worth: worth + 1 / (end - start), start, end: end + reply[0].length };
    }
    const fits = SHORTEST_SENTENCE <= end - start && end - start <= LONGEST_SENTENCE;
    if (!fits || !sentence.trim().endsWith(".") || LIST_ITEM.test(sentence)) return [];
    const own = inside.map((s) => ({ ...s, start: s.start - start, end: s.end - start }));
    return answers(sentence, own, weights, expected) ? { worth, start, end } : [];
  });
}

/**
 * Says whether a sentence is about a question's subject, and gives what was asked for.
 * @param {string} sentence
 * @param {Span[]} spans
 * @param {number[]} weights
 * @param {Expected} [expected]
 */
function answers(sentence, spans, weights, expected) {
  const asked = spans.map(({ start, end }) => sentence.slice(start, end));
  /** @type {(stretches: { start: number, end: number }[], at: number) => boolean} */
  const cover = (stretches, at) => stretches.some(({ start, end }) => start <= at && at < end);
  const others = [...sentence.matchAll(NAME), ...sentence.matchAll(OTHER)]
    .filter((m) => [...m[0].matchAll(/[^ -]+/g)].some((w) => !cover(spans, m.index + w.index)))
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
  /** @param {Span} span A party may be only mentioned: `A member named by the Minister serves`. */
  const isBystander = ({ start, end }) => {
    const [before, name] = [sentence.slice(0, start), sentence.slice(start, end)];
    return (
      ["period", "frequency", "time", "number"].includes(expected ?? "") &&
      (/^\p{Lu}/u.test(name) || gives("party", name, [])) &&
      PREPOSITION.test(before) &&
      gives("party", before, asked)
    );
  };
  const own = spans.filter((s) => weights[s.word] && !cover(others, s.start) && !isBystander(s));
  if (!worthOf(own, weights, expected)) return false;
  // Each word counts where it first stands, or else a repeated one would reach anywhere.
  const firsts = own.filter((span) => own.find(({ word }) => word === span.word) === span);
  const reach = Math.min(Math.max(...firsts.map(({ end }) => end)) + REACH, sentence.length);
  const cut = `${sentence} `.indexOf(" ", reach);
  return own.some(({ start, end, word }) => {
    if (weights.slice(0, word).some(Boolean)) return false;
    if (expected !== "number") return gives(expected, sentence.slice(0, cut), asked);
    // It must be the subject that is counted.
    const lastWords = sentence.slice(0, end).split(" ").slice(-4).join(" ");
    const isNamed = COUNTED.test(sentence.slice(0, start));
    return gives(expected, isNamed ? sentence.slice(start) : lastWords, asked);
  });
}

/**
 * @param {Span[]} spans
 * @param {number[]} weights
 * @param {Expected} [expected]
 */
function worthOf(spans, weights, expected) {
  const found = new Set(spans.map(({ word }) => word));
  const worth = weights.reduce((sum, weight, word) => sum + (found.has(word) ? weight : 0), 0);
  const missing = weights.filter((weight, word) => weight && !found.has(word)).length;
  const coverage = BROAD_KINDS.includes(expected ?? "") ? BROAD_COVERAGE : LEAST_COVERAGE;
  const least = coverage * weights.reduce((sum, weight) => sum + weight, 0);
  return missing <= MAX_MISSING && worth >= least ? worth : 0;
}
