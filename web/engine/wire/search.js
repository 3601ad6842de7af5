/** @file A search as hashes. `hushfind/wire/search.py` describes every field. */

/** @typedef {"should" | "must" | "not"} Occur */
/** @typedef {"site" | "type" | "lang" | "category"} Facet */
/** @typedef {"all" | "images" | "news" | "video"} Tab */

/**
 * @typedef {object} Choice
 * @property {string[]} terms Empty if it has `group` or `near`.
 * @property {boolean} exact
 * @property {string[]} shorter
 * @property {string} [instead]
 * @property {string[]} [forms]
 * @property {boolean} [title]
 * @property {Clause[]} [group]
 * @property {Near} [near]
 */
/** @typedef {number | "sentence" | "paragraph"} Distance */
/** @typedef {{ operands: Choice[][], distances: Distance[] }} Near */
/** @typedef {{ label: string[], exclude: boolean }} SectionFilter */
/** @typedef {{ any: Choice[], occur: Occur }} Clause */
/** @typedef {{ facet: Facet, value: string, exclude: boolean }} Filter */
/**
 * @typedef {object} SearchRequest
 * @property {Clause[]} clauses
 * @property {Filter[]} filters
 * @property {SectionFilter[]} [sections]
 * @property {string[]} [pinpoint]
 * @property {string[]} [names]
 * @property {string[]} [name_words]
 * @property {string} [after]
 * @property {string} [before]
 * @property {Tab} [tab]
 * @property {"relevance" | "date"} [sort]
 * @property {string} [like]
 * @property {string[]} [subject]
 * @property {string[][]} [subject_forms]
 * @property {boolean} [question]
 * @property {Expected} [expects]
 */
/**
 * @typedef {"period" | "frequency" | "amount" | "number" | "time" | "party" | "place" | "reason"}
 *   Expected The kind of thing that answers a question.
 */

export const MAX_TERMS = 256;
export const MAX_PHRASE_TERMS = 32;
export const MAX_SUBJECT_TERMS = 12;
export const MAX_SUBJECT_FORMS = 8;
export const MAX_FORMS = 64;
export const MAX_FILTERS = 64;
export const MAX_NESTING = 8;
export const MAX_OPERANDS = 8;
export const MAX_DISTANCE = 255;
export const MAX_SECTIONS = 16;
export const MAX_LABEL_TERMS = 8;
export const MAX_NAME_WORDS = 32;
export const MAX_OFFSET = 100_000;
export const MAX_LIMIT = 100;
export const MAX_MORE = 200;

/**
 * Says whether a request holds anything to search for.
 * @param {SearchRequest} request
 */
export function asksAnything({ clauses, filters, sections, after, before, tab = "all", like }) {
  const filtered = filters.length || sections?.length;
  return Boolean(clauses.length || filtered || after || before || tab !== "all" || like);
}

/**
 * Returns the words and phrases of a choice, however deep they are.
 * @param {Choice} choice
 * @returns {Choice[]}
 */
export function leaves(choice) {
  if (choice.terms.length) return [choice];
  const operands = choice.near?.operands ?? (choice.group ?? []).map((clause) => clause.any);
  return operands.flat().flatMap(leaves);
}

/**
 * Says whether a document is a folder's file, which opens through the site.
 * @param {string} url
 */
export function isFolderUrl(url) {
  return url.startsWith("folder://");
}
