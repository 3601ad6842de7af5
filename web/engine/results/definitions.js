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
/** @import { SearchRequest } from "../wire/search.js" */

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
  const singulars = words[words.length - 1].shorter.map((e) => [...phrases[0].slice(0, -1), e]);
  return [...phrases, ...singulars].map(termOf);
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
    for (const phrase of subjects(termReader, request, words)) {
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
  return termHash(["=", ...words.map((word) => word.toString(16).padStart(12, "0"))].join(" "));
}

/**
 * Returns the subject as it was searched for, and then its singular if it may be a plural.
 * @param {TermReader} termReader
 * @param {SearchRequest} request
 * @param {QueryTerm[]} searched
 */
function subjects(termReader, request, searched) {
  const words = subjectWords(request);
  if (!words.length) return [];
  const corrected = searched.filter((word) => word.corrected).map(({ term }) => term);
  const phrase = words.map(({ spellings: [typed, instead] }) =>
    corrected.includes(instead) ? instead : typed,
  );
  const family = [...termReader.lists.families.family(phrase[phrase.length - 1])];
  const singulars = corrected.length ? [] : words[words.length - 1].shorter;
  const related = singulars.filter((each) => family.includes(each));
  return [phrase, ...related.map((each) => [...phrase.slice(0, -1), each])];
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
    shorter: hashes(choices.get(term)?.shorter[0]),
  }));
}
