/**
 * @file Amends a query from the vocabulary before it is searched.
 *
 * A correction rides in the same request as the typed word, so there is never a second search.
 */

import { hexHash } from "../analysis/terms.js";
import { capitalWords } from "../query/naming.js";
import { prefixesOf, wantedOf } from "../query/parser.js";
import { firstFew } from "../runtime/numbers.js";
import { MAX_FORMS, MAX_TERMS, leaves } from "../wire/search.js";
import { correct, isDoubtful } from "./corrections.js";
import { addSubjectForms } from "./subject_forms.js";

/** @import { Query } from "../query/parser.js" */
/** @import { Choice } from "../wire/search.js" */
/** @import { Amended } from "./labels.js" */
/** @import { Vocabulary } from "./vocabulary.js" */

const MAX_DOUBTFUL_WORDS = 6; // So that spelling fits a blind round's tick with room to spare.
const WORDS_IN_CONTEXT = 2; // Of those, how many are corrected to suit their neighbours.

/**
 * Returns the query with its prefixes expanded and its corrections attached.
 * @param {Query} typed
 * @param {Vocabulary} vocabulary
 * @returns {Amended}
 */
export function amend(typed, vocabulary) {
  const query = structuredClone(typed);
  /** @param {Choice} choice */
  const wordOf = ({ terms }) => String(query.words.get(terms[0]));
  /** @param {string} word */
  const hash = (word) => {
    const term = hexHash(word);
    query.words.set(term, word);
    return term;
  };
  const prefixes = prefixesOf(query.request);
  const capitals = capitalWords(query.tokens.map(({ source }) => source).join(" "));
  const choices = query.request.clauses.flatMap(({ any }) => any).flatMap(leaves);
  const room = MAX_TERMS - choices.flatMap(({ exact, forms }) => (!exact && forms) || []).length;
  const most = Math.min(MAX_FORMS, Math.floor(room / prefixes.length) || 1);
  for (const choice of prefixes) {
    const forms = formsOf(wordOf(choice).slice(0, -1), vocabulary, most + 1);
    choice.forms = forms.slice(0, most).map(hash);
    query.truncated ||= forms.length > most || !vocabulary.whole;
  }
  const plain = wantedOf(query.request.clauses).filter(({ exact }) => !exact);
  const words = plain.map(wordOf);
  const corrections = [...new Set(words)]
    .filter((word) => isDoubtful(word, vocabulary))
    .slice(0, MAX_DOUBTFUL_WORDS)
    .flatMap((word, place) => {
      const at = words.indexOf(word);
      const beside = place < WORDS_IN_CONTEXT ? [words[at - 1], words[at + 1]] : [];
      return correct(word, vocabulary, beside.filter(Boolean)) ?? [];
    });
  for (const own of corrections) {
    // It may be a name, so a correction is only offered.
    if (capitals.includes(own.typed)) own.unasked = own.striking = false;
  }
  for (const choice of plain) {
    const own = corrections.find(({ typed }) => typed === wordOf(choice));
    if (own?.unasked) choice.instead = hash(own.key);
  }
  addSubjectForms(query, corrections);
  return { ...query, corrections };
}

/**
 * @param {string} prefix
 * @param {Vocabulary} vocabulary
 * @param {number} most
 */
function formsOf(prefix, vocabulary, most) {
  // Whatever has `tax_rate` or `tax rate` has `tax`.
  /** @param {string} key */
  const isForm = (key) => key !== prefix && !/[ ._]/.test(key.slice(prefix.length));
  return [prefix, ...firstFew(vocabulary.starting(prefix), most - 1, isForm)];
}
