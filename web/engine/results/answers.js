/**
 * @file Answers: every definition of a phrase, or the sentence that best fits a question.
 *
 * Both are quoted from cards that a search has read.
 */

import { narrowed } from "../analysis/terms.js";
import { wholeText } from "../index/cards.js";
import { Definitions } from "./definitions.js";
import { lineAt, locate } from "./locations.js";
import { sentences, weightsOf } from "./sentences.js";
import { marked } from "./snippets.js";

/** @import { Card } from "../index/cards.js" */
/** @import { QueryTerm, TermReader } from "../search/term_reader.js" */
/** @import { Quotation } from "../wire/results.js" */
/** @import { SearchRequest } from "../wire/search.js" */
/** @import { Highlighter } from "./highlighter.js" */

/** @typedef {{ start: number, end: number }} Stretch In code points of a card's text and tail. */

const SOURCES_PER_HIT = 10; // A page of ten results has the definitions of a hundred passages.
const EARLY_SOURCES = 8; // These are read before the hits, which leaves a round room for a few.
const ANSWERING_HITS = 5;
const MAX_LENGTH = 900;
const NONE = { answer: null, definitions: null, definitions_pending: 0, definitions_later: 0 };

/** Answers one query. */
export class Answers {
  #catalogue;
  #request;
  #words;
  #highlighter;
  #definitions;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   * @param {QueryTerm[]} words
   * @param {Highlighter} highlighter
   * @param {(document: number) => unknown} isAmong Says whether a document may answer.
   */
  constructor(termReader, request, words, highlighter, isAmong) {
    this.#catalogue = termReader.catalogue;
    this.#request = request;
    this.#words = words;
    this.#highlighter = highlighter;
    this.#definitions = new Definitions(termReader, request, words, isAmong);
  }

  /**
   * Returns the passages that a page's hits need with those of its definitions, in turn.
   * @param {number[]} passages
   * @param {number} offset
   * @param {number} limit
   */
  withSources(passages, offset, limit) {
    const sources = this.#sources(offset, limit);
    return [...sources.slice(0, EARLY_SOURCES), ...passages, ...sources.slice(EARLY_SOURCES)];
  }

  /**
   * Returns the fields of a page that hold answers.
   * @param {Map<number, Card>} cards
   * @param {number[]} shown
   * @param {Uint8Array[]} checks They mark the documents that match, and the unchecked.
   * @param {number} offset
   * @param {number} limit
   */
  ofPage(cards, shown, [matching, unchecked], offset, limit) {
    const { documentOf } = this.#catalogue;
    const { subject, question } = this.#request;
    const sources = this.#sources(offset, limit).filter((each) => matching[documentOf[each]]);
    const settled = sources.filter((each) => !unchecked[documentOf[each]]);
    const read = withCards(settled, cards);
    const quotes = read.flatMap(({ passage, card }) =>
      this.#definitions.stretches(card).map((at) => this.#quote("definition", passage, card, at)),
    );
    const pending = sources.length - read.length;
    if (!quotes.length && !pending) {
      if (question && !offset) return { ...NONE, answer: this.#sentence(cards, shown) };
      if (offset || !subject?.length || !this.#definitions.isWhole) return NONE;
    }
    const later = this.#definitions.passages.length - SOURCES_PER_HIT * (offset + limit);
    return {
      answer: quotes.length && !offset ? { ...quotes[0] } : null,
      definitions: quotes,
      definitions_pending: pending,
      definitions_later: Math.max(0, later),
    };
  }

  /**
   * @param {number} offset
   * @param {number} limit
   */
  #sources(offset, limit) {
    const first = SOURCES_PER_HIT * offset;
    return this.#definitions.passages.slice(first, first + SOURCES_PER_HIT * limit);
  }

  /**
   * Returns the best sentence of the first hits. Among equals the first wins.
   * @param {Map<number, Card>} cards
   * @param {number[]} shown
   */
  #sentence(cards, shown) {
    const weights = weightsOf(this.#words);
    const found = withCards(shown.slice(0, ANSWERING_HITS), cards).flatMap(({ passage, card }) => {
      const spans = this.#highlighter.spans(wholeText(card));
      const quotes = sentences(card, spans, weights, this.#request.expects);
      return quotes.map((quote) => ({ passage, card, quote }));
    });
    const [best] = found.sort((a, b) => b.quote.worth - a.quote.worth);
    return best ? this.#quote("sentence", best.passage, best.card, best.quote) : null;
  }

  /**
   * @param {Quotation["kind"]} kind
   * @param {number} passage
   * @param {Card} card
   * @param {Stretch} stretch
   * @returns {Quotation}
   */
  #quote(kind, passage, card, stretch) {
    const catalogue = this.#catalogue;
    const document = catalogue.documentOf[passage];
    const text = quoted(card, stretch);
    const spans = this.#highlighter.withoutStopWords(text, this.#highlighter.spans(text));
    const [page, type] = [catalogue.pages[passage], catalogue.value("type", document)];
    const { link, label, section } = locate(card, lineAt(card, stretch.start), page, type);
    return {
      kind,
      ...marked(text, spans),
      url: card.url,
      link,
      title: card.title,
      label: label || null,
      section: section || null,
      language: catalogue.value("lang", document) || null,
    };
  }
}

/**
 * Returns those of the passages that have been read, with their cards.
 * @param {number[]} passages
 * @param {Map<number, Card>} cards
 */
function withCards(passages, cards) {
  return passages.flatMap((passage) => {
    const card = cards.get(passage);
    return card ? { passage, card } : [];
  });
}

/**
 * Returns a stretch of a card's text and tail, saying so where it is cut short.
 * @param {Card} card
 * @param {Stretch} stretch
 */
function quoted(card, { start, end }) {
  const whole = [...wholeText(card)];
  const text = whole.slice(start, end).join("").trim();
  if (narrowed(text).length > MAX_LENGTH) {
    const kept = [...text].slice(0, MAX_LENGTH).join("");
    return `${kept.slice(0, Math.max(0, kept.lastIndexOf(" ")))} …`;
  }
  return card.tail && end >= whole.length && !text.endsWith(".") ? `${text} …` : text;
}
