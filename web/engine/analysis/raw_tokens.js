/**
 * @file The terms of a raw token, which is the text between two spaces.
 *
 * The spaces of `250 000` and `U. S. C.` are within a token. Raw tokens recur often, so caching
 * their terms makes a passage quick to analyse.
 */

import { codePointCount, documentTerms, fold, originalOffsets, otherSpelling, termHash } from "./terms.js";

/**
 * @typedef {object} HashedTerm
 * @property {number} term
 * @property {number} position
 * @property {number} width
 * @property {number} start In code points of the text as written, as is `end`.
 * @property {number} end
 */
/** @typedef {{ terms: HashedTerm[], words: number, length: number }} Token */

export const BETWEEN_TOKENS = /[ \n](?!(?<=\d.)\d{3}(?!\d)|(?<=\..)[A-Za-z]\.)/s;

const INITIALS = /^[A-Za-z][A-Z]$/; // `US` and `eV` are also `U.S.` and `e.V.`, which `us` is not.
const PLAIN_WORD = /^([.,;:!?()[\]"“”‘’]*)([A-Za-z0-9]+)[.,;:!?()[\]"“”‘’]*$/;
const MAX_CACHED = 20_000;
const MAX_CACHED_LENGTH = 31;

/** @type {Map<string, Token>} */
const cache = new Map();

/**
 * Returns a token's terms by position, from a cache if it is short. Do not change them.
 * @param {string} text
 */
export function readToken(text) {
  let token = cache.get(text);
  if (token) return token;
  const terms = termsOf(text);
  token = { terms, words: (terms.at(-1)?.position ?? -1) + 1, length: codePointCount(text) };
  if (cache.size === MAX_CACHED) cache.clear();
  if (text.length <= MAX_CACHED_LENGTH) cache.set(text, token);
  return token;
}

/**
 * @param {string} token
 * @returns {HashedTerm[]}
 */
function termsOf(token) {
  const plain = PLAIN_WORD.exec(token);
  if (plain && !INITIALS.test(plain[2])) {
    const [, { length: start }, word] = plain;
    const term = termHash(word.toLowerCase());
    return [{ term, position: 0, width: 1, start, end: start + word.length }];
  }
  const folded = fold(token);
  const offsets = originalOffsets(token, folded);
  const letters = [...token];
  return documentTerms(folded).flatMap(({ text, position, width, ...place }) => {
    const [start, end] = [offsets[place.start], offsets[place.end]];
    const word = letters.slice(start, end).join("").replaceAll("-\u00ad", "");
    const other = INITIALS.test(word) ? [...text].join(".") : otherSpelling(word);
    const texts = other ? [text, other] : [text];
    return texts.map((each) => ({ term: termHash(each), position, width, start, end }));
  });
}
