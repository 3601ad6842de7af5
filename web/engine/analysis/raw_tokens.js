/**
 * @file The terms of a chunk, which is what stands between two spaces.
 *
 * Text repeats its chunks endlessly, so remembering them is what makes reading a passage fast.
 * `hushfind/analysis/raw_tokens.py` is the same in Python.
 */

import { codePointCount, documentTerms, fold, originalOffsets } from "./terms.js";
import { termHash } from "./hashes.js";

/**
 * @typedef {object} HashedTerm
 * @property {number} term
 * @property {number} position
 * @property {number} width
 * @property {number} start In code points of the text as written, as is `end`.
 * @property {number} end
 */
/** @typedef {{ terms: HashedTerm[], words: number, length: number }} Chunk */

const PLAIN_WORD = /^([.,;:!?()[\]"“”‘’]*)([A-Za-z0-9]+)[.,;:!?()[\]"“”‘’]*$/;
const MAX_REMEMBERED = 20_000;
const MAX_REMEMBERED_LENGTH = 31;

/** @type {Map<string, Chunk>} */
const remembered = new Map();

/**
 * Returns a chunk's terms by position, from memory where it can. Do not change them.
 * @param {string} text
 */
export function readChunk(text) {
  let chunk = remembered.get(text);
  if (chunk) return chunk;
  const terms = termsOf(text);
  chunk = { terms, words: (terms.at(-1)?.position ?? -1) + 1, length: codePointCount(text) };
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  if (text.length <= MAX_REMEMBERED_LENGTH) remembered.set(text, chunk);
  return chunk;
}

/**
 * @param {string} chunk
 * @returns {HashedTerm[]}
 */
function termsOf(chunk) {
  const plain = PLAIN_WORD.exec(chunk);
  if (plain) {
    const [, { length: start }, word] = plain;
    const term = termHash(word.toLowerCase());
    return [{ term, position: 0, width: 1, start, end: start + word.length }];
  }
  const folded = fold(chunk);
  const offsets = originalOffsets(chunk, folded);
  return documentTerms(folded).map(({ text, position, width, start, end }) => ({
    term: termHash(text),
    position,
    width,
    start: offsets[start],
    end: offsets[end],
  }));
}
