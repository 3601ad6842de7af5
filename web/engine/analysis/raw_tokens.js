/**
 * @file The terms of a raw token, which is the text between two spaces.
 *
 * Raw tokens recur often, so caching their terms makes a passage quick to analyse.
 */

import { codePointCount, documentTerms, fold, originalOffsets, termHash } from "./terms.js";

/**
 * @typedef {object} HashedTerm
 * @property {number} term
 * @property {number} position
 * @property {number} width
 * @property {number} start In code points of the text as written, as is `end`.
 * @property {number} end
 */
/** @typedef {{ terms: HashedTerm[], words: number, length: number }} Token */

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
  if (plain) {
    const [, { length: start }, word] = plain;
    const term = termHash(word.toLowerCase());
    return [{ term, position: 0, width: 1, start, end: start + word.length }];
  }
  const folded = fold(token);
  const offsets = originalOffsets(token, folded);
  return documentTerms(folded).map(({ text, position, width, start, end }) => ({
    term: termHash(text),
    position,
    width,
    start: offsets[start],
    end: offsets[end],
  }));
}
