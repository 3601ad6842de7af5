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
 */

const SHORTEST_FOR_ONE_EDIT = 3;
const SHORTEST_FOR_TWO_EDITS = 6;
const SHORTEST_BASE = 6;
const RARE_LEVEL = 2;
const FAR_COMMONER_LEVELS = 8;
const ALIKE_COST = 3;
const STRAY_COST = 6;
const FIRST_LETTER_COST = 2;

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
 * @returns {?Correction}
 */
export function correct(word, vocabulary) {
  const own = vocabulary.level(word);
  for (const edits of own || word.length < SHORTEST_FOR_TWO_EDITS ? [1] : [1, 2]) {
    const key = likeliest(word, edits, vocabulary);
    if (!key) continue;
    const isLonger =
      edits === 2 &&
      shorterForms(word).some((form) => vocabulary.level(form) && form.length >= SHORTEST_BASE);
    return {
      typed: word,
      key,
      written: vocabulary.written(key),
      unasked: !(own || isLonger || isInflection(word, vocabulary)),
      striking: edits === 1 && vocabulary.level(key) >= own + FAR_COMMONER_LEVELS,
    };
  }
  return null;
}

/**
 * @param {string} word
 * @param {number} edits
 * @param {Vocabulary} vocabulary
 */
function likeliest(word, edits, vocabulary) {
  const bits = letterBits(word);
  let [best, least] = ["", Infinity];
  for (let length = word.length - edits; length <= word.length + edits; length++) {
    const { places, letters } = vocabulary.ofLength(length);
    for (let at = 0; at < places.length; at++) {
      if (exceeds(bits & ~letters[at], edits) || exceeds(letters[at] & ~bits, edits)) continue;
      const key = vocabulary.keyAt(places[at]);
      if (key === word) continue;
      const own = cost(word, key, edits, 0, 0) - vocabulary.levelAt(places[at]);
      if (own < least || (own === least && key < best)) [best, least] = [key, own];
    }
  }
  return best;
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
