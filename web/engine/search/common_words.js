/**
 * @file Common words: in a large collection, those that are in over half of the documents.
 *
 * They count only in titles and phrases.
 */

export const COMMON_IDF = 0.25;
// A query of only common words counts them in full unless so many titles match.
export const LEAST_TITLES = 10;

/**
 * Returns how many documents make a word common.
 * @param {number} liveCount
 */
export function leastDocuments(liveCount) {
  return Math.floor(liveCount / 2) + 1;
}
