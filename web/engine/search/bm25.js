/** @file Okapi BM25: a term gives a document `idf * saturation(frequency, lengthNorm)`. */

export const K1 = 2.0;
const B = 0.75;
const IDF_STEPS = 1024;

/** @type {(documentFrequency: number, documentCount: number) => number} */
export function idf(documentFrequency, documentCount) {
  const lacking = Math.max(0, documentCount - documentFrequency);
  const exact = Math.log(1 + (lacking + 0.5) / (documentFrequency + 0.5));
  return Math.ceil(exact * IDF_STEPS) / IDF_STEPS;
}

/** @param {number} relativeLength The document's length over the average. */
export function lengthNorm(relativeLength) {
  return K1 * (1 - B + B * relativeLength);
}

/** @type {(frequency: number, norm: number) => number} */
export function saturation(frequency, norm) {
  return (frequency * (K1 + 1)) / (frequency + norm);
}
