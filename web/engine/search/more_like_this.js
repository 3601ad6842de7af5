/**
 * @file `like:` finds the texts that share a document's commonest words, or the images that look
 * like it. `hushfind/search/more_like_this.py` says what a handle holds.
 */

import { termHash } from "../analysis/terms.js";
import { PICTURE_HASH } from "../index/catalogue.js";
import { COUNT, Field } from "../index/postings.js";
import { bitCount } from "../runtime/numbers.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { TermReader } from "./term_reader.js" */

const BUCKET_BITS = 11;
const WEIGHTS = [5, 4, 4, 3, 3];
const CANDIDATES = 400;
const CANDIDATE_SHARE = 50;
const MAX_PICTURE_DISTANCE = 14;
const HIGHEST = COUNT * WEIGHTS.reduce((a, b) => a + b);

/**
 * Returns the terms whose lists `likeness` may need: the handle's, and then its buckets'.
 * @param {?string} [like]
 */
export function likeTerms(like) {
  if (!like) return [];
  const buckets = WEIGHTS.map((_, at) =>
    BigInt.asUintN(BUCKET_BITS, BigInt(`0x${like}`) >> BigInt(BUCKET_BITS * at)),
  );
  return [`like ${like}`, ...buckets.map((each) => `bucket ${each}`)].map((name) => termHash(name));
}

/**
 * Returns a number for each document: higher for the closer, and 0 unless it is a candidate.
 * @param {TermReader} termReader
 * @param {string} like
 */
export function likeness(termReader, like) {
  const { catalogue, lists } = termReader;
  const { documentOf, size, liveCount } = catalogue;
  const [own, ...buckets] = likeTerms(like);
  const similarity = new Uint16Array(size);
  termReader.unread([own]);
  const named = Array.from(lists.postings(own, Field.PLACE)?.passages ?? [], (p) => documentOf[p]);
  if (!named.length) return similarity;
  if (catalogue.isOfKind("images", named[0])) comparePictures(catalogue, named[0], similarity);
  else {
    termReader.unread(buckets);
    for (const [place, term] of buckets.entries()) {
      const { passages = [], values = [] } = lists.postings(term, Field.PLACE) ?? {};
      for (let at = 0; at < passages.length; at++) {
        similarity[documentOf[passages[at]]] += WEIGHTS[place] * (values[at] & COUNT);
      }
    }
  }
  for (const target of named) {
    const group = catalogue.copies.get(catalogue.original(target)) ?? [target];
    for (const each of group) similarity[each] = 0;
  }
  keepHighest(similarity, Math.max(CANDIDATES, Math.floor(liveCount / CANDIDATE_SHARE)));
  return similarity;
}

/**
 * @param {Catalogue} catalogue
 * @param {number} target
 * @param {Uint16Array} similarity
 */
function comparePictures(catalogue, target, similarity) {
  const [high, low] = PICTURE_HASH.map((name) => catalogue.columns[name]);
  for (let each = 0; each < similarity.length; each++) {
    if (!catalogue.isOfKind("images", each)) continue;
    const distance = bitCount(high[each] ^ high[target]) + bitCount(low[each] ^ low[target]);
    similarity[each] = Math.max(MAX_PICTURE_DISTANCE + 1 - distance, 0);
  }
}

/**
 * Clears all but the highest numbers, and those that tie with the last.
 * @param {Uint16Array} numbers
 * @param {number} count
 */
function keepHighest(numbers, count) {
  const tally = new Int32Array(HIGHEST + 1);
  for (let at = 0; at < numbers.length; at++) tally[numbers[at]]++;
  let least = HIGHEST;
  for (let kept = tally[least]; least && kept < count; kept += tally[least]) least--;
  for (let at = 0; at < numbers.length; at++) if (numbers[at] < least) numbers[at] = 0;
}
