/**
 * @file Lists the sources that define a phrase.
 *
 * The hub finds definitions as it indexes. Each defined phrase is one term, whose postings name the
 * passages, and a passage's card says where the definition stands.
 */

import { termHash } from "../analysis/terms.js";
import { COUNT, Field } from "../index/postings.js";

/** @import { Card } from "../index/cards.js" */
/** @import { QueryTerm, TermReader } from "../search/term_reader.js" */
/** @import { Choice, SearchRequest } from "../wire/search.js" */

const TAGS = 1 << 24; // A card tells its definitions apart by their terms, modulo this.
// A posting's count says how sure a definition is. A lower one is listed only if none is surer.
const PROSE = 2;
const ARTICLES = "a an the un une le la les l".split(" ").map(termHash);

/**
 * Returns the terms that a request's subject may turn out to be, the typed one first.
 * @param {SearchRequest} request
 */
export function definitionTerms(request) {
  const words = subjectWords(request);
  if (!words.length) return [];
  const phrases = words.reduce(
    (starts, { spellings }) => starts.flatMap((start) => spellings.map((each) => [...start, each])),
    /** @type {number[][]} */ ([[]]),
  );
  return [...new Set([...phrases, ...formsOf(request)].map(termOf))];
}

/**
 * Returns the other corrections of a word of the subject, which `asDefined` may choose.
 * @param {SearchRequest} request
 * @param {Choice} choice
 */
export function rivalTerms({ subject = [], subject_forms: forms = [] }, { terms, instead }) {
  const at = instead ? subject.indexOf(terms[0]) : -1;
  return at < 0 ? [] : forms.flatMap((form) => form.slice(at, at + 1));
}

/**
 * Returns the request with those corrections of its subject that make a defined phrase.
 * @param {TermReader} termReader
 * @param {SearchRequest} request
 */
export function asDefined({ lists }, request) {
  if (!subjectWords(request).some(({ choice }) => choice?.instead)) return request;
  const own = structuredClone(request);
  const words = subjectWords(own);
  const likeliest = words.map(({ spellings }) => spellings[spellings.length - 1]);
  const defined = [likeliest, ...formsOf(own)].find(
    (phrase) => lists.postings(termOf(phrase), Field.LABEL)?.passages.length,
  );
  defined?.forEach((term, at) => {
    const { choice } = words[at];
    const isOther = !lists.families.family(likeliest[at]).includes(term);
    if (choice?.instead && isOther) choice.instead = hex(term);
  });
  return own;
}

/** The passages that define a request's subject: the surest first, then longer documents'. */
export class Definitions {
  /** @type {number[]} */
  passages = [];
  /** No posting that may name another is unread. */
  isWhole = true;
  #term = 0;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   * @param {QueryTerm[]} words
   * @param {(document: number) => unknown} isAmong
   */
  constructor(termReader, request, words, isAmong) {
    const { documentOf, columns, tieRank } = termReader.catalogue;
    for (const phrase of subjects(request, words)) {
      this.#term = termOf(phrase);
      if (termReader.unread([this.#term])) this.isWhole = false;
      const { passages = [], values = [] } =
        termReader.lists.postings(this.#term, Field.LABEL) ?? {};
      const found = Array.from(passages, (passage, at) => ({
        passage,
        document: documentOf[passage],
        grade: values[at] & COUNT,
      })).filter(({ document }) => isAmong(document));
      found.sort(
        (a, b) =>
          b.grade - a.grade ||
          columns.passages[b.document] - columns.passages[a.document] ||
          tieRank[a.document] - tieRank[b.document],
      );
      const listed = found.filter(({ grade }) => grade >= Math.min(found[0].grade, PROSE));
      this.passages = listed.map(({ passage }) => passage);
      if (listed.length) break;
    }
  }

  /**
   * Returns where each definition starts and ends in a card's text and tail, in code points.
   * @param {Card} card
   */
  stretches(card) {
    const own = card.definitions.filter(([tag]) => tag === this.#term % TAGS);
    return own.map(([, start, length]) => ({ start, end: start + length }));
  }
}

/**
 * Returns the term of a defined phrase, given its words' hashes. An article does not count.
 * @param {number[]} phrase
 */
function termOf(phrase) {
  const words = phrase.slice(Number(phrase.length > 1 && ARTICLES.includes(phrase[0])));
  return termHash(["=", ...words.map(hex)].join(" "));
}

/** @param {number} term */
function hex(term) {
  return term.toString(16).padStart(12, "0");
}

/** @param {SearchRequest} request */
function formsOf({ subject_forms: forms = [] }) {
  return forms.map((form) => form.map((term) => parseInt(term, 16)));
}

/**
 * Returns the subject as it was searched for, and then the forms that its words also find.
 * @param {SearchRequest} request
 * @param {QueryTerm[]} searched
 */
function subjects(request, searched) {
  const words = subjectWords(request);
  if (!words.length) return [];
  const corrected = searched.filter((word) => word.corrected).map(({ term }) => term);
  const phrase = words.map(({ spellings: [typed, instead] }) =>
    corrected.includes(instead) ? instead : typed,
  );
  const alike = new Set([...phrase, ...searched.flatMap(({ stats }) => [...stats.terms])]);
  return [phrase, ...formsOf(request).filter((form) => form.every((term) => alike.has(term)))];
}

/**
 * Returns each word of the subject, with the other forms that the request gives for it.
 * @param {SearchRequest} request
 */
function subjectWords({ subject = [], clauses }) {
  /** @param {(string | null | undefined)[]} terms */
  const hashes = (...terms) => terms.flatMap((term) => (term ? parseInt(term, 16) : []));
  const plain = clauses.flatMap(({ any }) => any).filter(({ terms }) => terms?.length === 1);
  const choices = new Map(plain.map((choice) => [choice.terms[0], choice]));
  return subject.map((term) => ({
    spellings: hashes(term, choices.get(term)?.instead),
    choice: choices.get(term),
  }));
}
