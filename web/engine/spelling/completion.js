/** @file Completes a query's last word to suit those before it, or a key phrase that they begin. */

import { STOP_TERMS } from "../analysis/stop_words.js";
import { codePointCount, fold, termHash } from "../analysis/terms.js";
import { tidy } from "../query/parser.js";
import { firstFew } from "../runtime/numbers.js";

/** @import { Vocabulary } from "./vocabulary.js" */

const MAX_COMPLETIONS = 8;
const MAX_TEXT_LENGTH = 500;
const WORDS_BEFORE_PHRASES = 5;
const SHORTEST_START = 2;
const LONGEST_PHRASE = 3;
const CONTEXT_WORDS = 3; // Enough to reach back over `of the`.

const LAST_WORD = /(?<![\p{L}\p{N}\p{M}._])\p{L}[\p{L}\p{N}\p{M}._]*$/u;
const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const WORD_START = /(?<=^|[ "])\p{L}/gu;
const IN_FILTER = /:(?:"[^"]*|[^ "]*)$/;

/**
 * Returns whole queries. Those that go on from more of what was typed come first.
 * @param {string} typed
 * @param {Vocabulary} vocabulary
 */
export function complete(typed, vocabulary) {
  if (codePointCount(typed) > MAX_TEXT_LENGTH) return [];
  const text = tidy(typed).replace(/^ /, "");
  if (IN_FILTER.test(text)) return [];
  const closing = text.split('"').length % 2 ? "" : '"';

  /**
   * @param {number} start
   * @param {(key: string) => boolean} fits
   */
  function completions(start, fits) {
    const begun = fold(text.slice(start));
    return firstFew(
      begun.length >= SHORTEST_START ? vocabulary.starting(begun) : [],
      MAX_COMPLETIONS,
      (key) => key !== begun && fits(key),
    ).map((key) => text.slice(0, start) + vocabulary.written(key) + closing);
  }

  // A word with a sign begins no phrase, as the sign would cover only that word.
  const starts = Array.from(text.matchAll(WORD_START), ({ index }) => index).slice(-LONGEST_PHRASE);
  const [begun, fresh] = [true, false].map((isBegun) =>
    starts.flatMap((at) => (text.includes(" ", at) === isBegun ? completions(at, isPhrase) : [])),
  );
  const last = LAST_WORD.exec(text);
  const start = last?.index ?? text.length;
  const before = (fold(text.slice(0, start)).match(WORD) ?? []).slice(-CONTEXT_WORDS);
  const suited = before.toReversed().flatMap((word) => {
    const companions = vocabulary.companions(word);
    return companions.size ? completions(start, (key) => companions.has(key)) : [];
  });
  // Nobody ends a query with `into`.
  const words = completions(
    start,
    (key) => !isPhrase(key) && !(before.length && STOP_TERMS.has(termHash(key))),
  );
  const ordered = [...suited, ...begun, ...words.slice(0, WORDS_BEFORE_PHRASES), ...fresh, ...words];
  // `Virtual cur` gives the same query by the phrase and by the word.
  return [...new Map(ordered.map((each) => [fold(each), each])).values()].slice(0, MAX_COMPLETIONS);
}

/** @param {string} key */
function isPhrase(key) {
  return key.includes(" ");
}
