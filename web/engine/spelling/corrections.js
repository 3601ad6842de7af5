/** @file Finds the word that was most likely meant: a common one, reached by a likely typo. */

import { shorterForms } from "../query/parser.js";
import { isSpellable, letterBits } from "./vocabulary.js";

/** @import { Vocabulary } from "./vocabulary.js" */

/**
 * @typedef {object} Correction A word to put in place of one that was typed.
 * @property {string} typed
 * @property {string} key
 * @property {string} written
 * @property {boolean} unasked Search for it if the typed word finds nothing.
 * @property {boolean} striking Offer it even if the typed word finds something.
 * @property {Correction[]} rivals The next best. One may complete a defined phrase.
 */

const SHORTEST_FOR_ONE_EDIT = 3;
const SHORTEST_FOR_TWO_EDITS = 6;
const SHORTEST_BASE = 6;
const RARE_LEVEL = 2;
const FAR_COMMONER_LEVELS = 8;
const ALIKE_COST = 3;
const STRAY_COST = 6;
const FIRST_LETTER_COST = 2;
const NEIGHBOUR_GAIN = 10;
const MAX_RIVALS = 3;

const KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm";
const SOUNDS = ["aeiouy", "cks", "sz"];
const ENDINGS = "s es ed ing ings ly er ers est able ment ness e ee ees ent ez ait".split(" ");

/**
 * Says whether a folded word is worth looking for a correction of.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 */
export function isDoubtful(word, vocabulary) {
  const isRare = vocabulary.level(word) <= RARE_LEVEL;
  return isRare && word.length >= SHORTEST_FOR_ONE_EDIT && isSpellable(word);
}

/**
 * Returns the best correction of a doubtful word. One edit always beats two.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 * @param {string[]} neighbours
 * @returns {?Correction}
 */
export function correct(word, vocabulary, neighbours = []) {
  const own = vocabulary.level(word);
  for (const edits of own || word.length < SHORTEST_FOR_TWO_EDITS ? [1] : [1, 2]) {
    const keys = likeliest(word, edits, vocabulary, neighbours);
    if (!keys.length) continue;
    const isLonger =
      edits === 2 &&
      shorterForms(word).some((form) => vocabulary.level(form) && form.length >= SHORTEST_BASE);
    // `crypto` is no typo of `cryptic` where there is `cryptography`.
    const isStart = edits === 2 && !keys[0].startsWith(word) &&
      vocabulary.starting(word).next().value;
    const unasked = !(own || isLonger || isStart || isInflection(word, vocabulary));
    const [best, ...rivals] = keys.map((key) => ({
      typed: word,
      key,
      written: vocabulary.written(key),
      unasked,
      striking: edits === 1 && vocabulary.level(key) >= own + FAR_COMMONER_LEVELS,
      rivals: [],
    }));
    return { ...best, rivals };
  }
  return null;
}

/**
 * @param {string} word
 * @param {number} edits
 * @param {Vocabulary} vocabulary
 * @param {string[]} neighbours
 */
function likeliest(word, edits, vocabulary, neighbours) {
  const bits = letterBits(word);
  const near = [];
  for (let length = word.length - edits; length <= word.length + edits; length++) {
    const { places, letters } = vocabulary.ofLength(length);
    for (let at = 0; at < places.length; at++) {
      if (exceeds(bits & ~letters[at], edits) || exceeds(letters[at] & ~bits, edits)) continue;
      const key = vocabulary.keyAt(places[at]);
      if (key === word) continue;
      const own = cost(word, key, edits, 0, 0) - vocabulary.levelAt(places[at]);
      if (own < Infinity) near.push({ key, own });
    }
  }
  const others = near.length > 1 ? neighbours : [];
  const companions = others.map((other) => vocabulary.companions(other));
  for (const each of near) {
    const { key } = each;
    /** @type {(other: string, at: number) => unknown} */
    const suits = (other, at) =>
      companions[at].has(key) ||
      vocabulary.level(`${other} ${key}`) ||
      vocabulary.level(`${key} ${other}`);
    if (others.some(suits)) each.own -= NEIGHBOUR_GAIN;
  }
  near.sort((a, b) => a.own - b.own || (a.key < b.key ? -1 : 1));
  return near.slice(0, 1 + MAX_RIVALS).map(({ key }) => key);
}

/**
 * Says whether more than so many bits are set.
 * @param {number} bits
 * @param {number} most
 */
function exceeds(bits, most) {
  for (let cleared = 0; cleared < most; cleared++) bits &= bits - 1;
  return bits !== 0;
}

/**
 * Returns the cost of the cheapest typos that give the rest of `typed` from the rest of `meant`.
 * @param {string} typed
 * @param {string} meant
 * @param {number} edits
 * @param {number} here Where the rest of `typed` starts.
 * @param {number} there The same for `meant`.
 * @returns {number}
 */
function cost(typed, meant, edits, here, there) {
  for (; here < typed.length && typed[here] === meant[there]; here++) there++;
  const ours = typed.charAt(here);
  const theirs = meant.charAt(there);
  if (!ours && !theirs) return 0;
  if (!edits) return Infinity;
  /** @type {(taken: number, given: number) => number} */
  const rest = (taken, given) => cost(typed, meant, edits - 1, here + taken, there + given);
  const isSwapped = typed[here + 1] === theirs && meant[there + 1] === ours;
  const best = Math.min(
    theirs ? rest(0, 1) : Infinity,
    ours ? rest(1, 0) + (meant[there - 1] === ours ? 0 : STRAY_COST) : Infinity,
    ours && theirs ? rest(1, 1) + (areAlike(ours, theirs) ? ALIKE_COST : STRAY_COST) : Infinity,
    isSwapped ? rest(2, 2) : Infinity,
  );
  return best + (there ? 0 : FIRST_LETTER_COST);
}

/**
 * @param {string} one
 * @param {string} other
 */
function areAlike(one, other) {
  const areNeighbours = KEYBOARD.includes(one + other) || KEYBOARD.includes(other + one);
  return areNeighbours || SOUNDS.some((sound) => sound.includes(one) && sound.includes(other));
}

/**
 * Says whether it is a known word with another ending, which `Choice.shorter` should find.
 * @param {string} word
 * @param {Vocabulary} vocabulary
 */
function isInflection(word, vocabulary) {
  const bases = shorterForms(word).filter((form) => ENDINGS.includes(word.slice(form.length)));
  return bases.some((base) => ["", ...ENDINGS].some((ending) => vocabulary.level(base + ending)));
}
