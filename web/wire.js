/** @file The shapes that travel over HTTP. `hushfind/wire/search.py` describes every field. */

/** @typedef {"should" | "must" | "not"} Occur */
/** @typedef {"site" | "type" | "lang" | "category"} Facet */
/** @typedef {[start: number, end: number]} Mark Counted in code points. */

/** @typedef {{ terms: string[], exact: boolean, shorter: string[] }} Choice */
/** @typedef {{ any: Choice[], occur: Occur }} Clause */
/** @typedef {{ facet: Facet, value: string, exclude: boolean }} Filter */
/**
 * @typedef {object} SearchRequest
 * @property {Clause[]} clauses
 * @property {Filter[]} filters
 * @property {string} [after]
 * @property {string} [before]
 */

/** @typedef {{ term: string, documents: number, shortened_by: number, text: string }} Word */
/** @typedef {{ rows: string[], shown: number, detail: string[], pages: ?number[] }} PageMap */
/**
 * @typedef {object} Hit
 * @property {string} url
 * @property {string} link
 * @property {string} title
 * @property {Mark[]} title_marks
 * @property {string} snippet
 * @property {Mark[]} marks
 * @property {?string} section
 * @property {?number} page
 * @property {?string} author
 * @property {?string} published
 * @property {string} site
 * @property {string} type
 * @property {?string} language
 * @property {?string} category
 * @property {number} score
 * @property {number[]} missing
 * @property {PageMap} map
 */
/** @typedef {{ value: string, count: number, unchecked: number }} Count */
/**
 * @typedef {object} SearchResult
 * @property {Hit[]} hits
 * @property {number} total
 * @property {number} unchecked
 * @property {Word[]} words
 * @property {Partial<Record<Facet, Count[]>>} facets
 * @property {boolean} incomplete
 * @property {boolean} truncated
 */

/** @typedef {{ label: string, documents: number }} SiteSummary */
/** @typedef {{ documents: number, sites: SiteSummary[], crawling: boolean }} Collection */

export const MAX_TERMS = 256;
export const MAX_PHRASE_TERMS = 32;
export const MAX_FILTERS = 64;
export const MAX_OFFSET = 100_000;
