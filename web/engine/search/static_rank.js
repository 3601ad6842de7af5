/** @file Static rank: a factor on a document's score that does not depend on the query. */

/** @import { Catalogue } from "../index/catalogue.js" */

const LINKS = 0.01;
const FRESHNESS = 0.03;
export const FLAWS = [0, -0.2, -0.75];
const OUTLINKED = -0.15;
const YEAR_DAYS = 365;

/**
 * Returns what each signal adds.
 * @param {Catalogue} catalogue
 * @param {number} document
 */
export function shares({ columns, latestDay, outlinked }, document) {
  const published = columns.published[document];
  const age = published ? Math.max(latestDay - published, 0) : YEAR_DAYS;
  return {
    links: LINKS * columns.links[document],
    freshness: FRESHNESS * (1 / (1 + age / YEAR_DAYS) - 0.5),
    flaw: FLAWS[columns.flaw[document]],
    copy: OUTLINKED * outlinked[document],
  };
}

/**
 * Returns 1 plus the shares.
 * @param {Catalogue} catalogue
 * @param {number} document
 */
export function staticRank(catalogue, document) {
  const { links, freshness, flaw, copy } = shares(catalogue, document);
  return 1 + links + freshness + flaw + copy;
}
