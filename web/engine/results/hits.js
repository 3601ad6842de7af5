/** @file Turns cards into what a person sees: a hit, its near copies, an answer or a passage. */

import { codePointCount } from "../analysis/terms.js";
import { link, preview, wholeText } from "../index/cards.js";
import { quoted, sentences } from "./answers.js";
import { Highlighter } from "./highlighter.js";
import { detailRows, mapRow, marked, mergeMarks, sectionAt, snippet } from "./snippets.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Matcher } from "../search/matcher.js" */
/** @import { Copy, Hit, Passage, Quotation } from "../wire/search.js" */
/** @import { Quote } from "./answers.js" */

export class Presenter {
  #catalogue;
  #matcher;
  #highlighter;

  /**
   * @param {Catalogue} catalogue
   * @param {Matcher} matcher
   */
  constructor(catalogue, matcher) {
    this.#catalogue = catalogue;
    this.#matcher = matcher;
    const phrases = matcher.checks.flatMap((check) => (check.required ? check.phrases : []));
    this.#highlighter = new Highlighter(matcher.words, phrases);
  }

  /**
   * @param {number} passage
   * @param {Card} card
   * @returns {Omit<Hit, "score" | "parts" | "copies">}
   */
  hit(passage, card) {
    const catalogue = this.#catalogue;
    const { words } = this.#matcher;
    const document = catalogue.documentOf[passage];
    const bounds = catalogue.bounds(document);
    const page = catalogue.pages[passage];
    const text = `${card.text} ${card.tail}`;
    const spans = this.#highlighter.spans(text);
    const shown = this.#snippet(card, this.#highlighter.withoutStopWords(text, spans));
    return {
      url: card.url,
      link: link(card, page, shown.anchor),
      preview: preview(card),
      title: card.title,
      title_marks: mergeMarks(this.#marked(card.title)),
      snippet: shown.text,
      marks: shown.marks,
      section: shown.section || null,
      page: page || null,
      author: card.author || null,
      published: catalogue.published(document),
      site: catalogue.value("site", document),
      type: catalogue.value("type", document),
      language: this.#language(passage),
      category: catalogue.value("category", document) || null,
      missing: this.#matcher.missing(document),
      related: this.#matcher.related(document),
      keywords: card.keywords,
      like: card.like || null,
      thumbnail: card.picture && {
        data: `data:image/webp;base64,${card.picture[0]}`,
        page: card.picture[1],
      },
      map: {
        rows: words.map(({ stats }) => mapRow(stats.cellsOf(document))),
        shown: passage - bounds[0],
        detail: detailRows(card, spans, words.length),
        pages: page ? [...catalogue.pages.subarray(...bounds)] : null,
      },
    };
  }

  /**
   * @param {number} document
   * @param {Card} [card] Its first, if that has been read.
   * @returns {Copy}
   */
  copy(document, card) {
    return {
      site: this.#catalogue.value("site", document),
      type: this.#catalogue.value("type", document),
      url: card?.url ?? null,
      link: card ? link(card, 0, "") : null,
    };
  }

  /**
   * Returns the sentences of a card that may answer the query.
   * @param {Card} card
   */
  sentences(card) {
    const weights = this.#matcher.words.map(({ stats }) => (stats.documents ? stats.idf : 0));
    return sentences(card, this.#highlighter.spans(wholeText(card)), weights);
  }

  /**
   * @param {number} passage
   * @param {Card} card
   * @param {Quote} quote
   * @param {Quotation["kind"]} kind
   * @returns {Quotation}
   */
  answer(passage, card, quote, kind) {
    const text = quoted(card, quote);
    const { section, anchor } = sectionAt(card, quote.start);
    return {
      kind,
      ...marked(text, this.#marked(text)),
      url: card.url,
      link: link(card, this.#catalogue.pages[passage], anchor),
      title: card.title,
      section: section || null,
      language: this.#language(passage),
    };
  }

  /**
   * @param {number} passage
   * @param {Card} card
   * @returns {Passage}
   */
  passage(passage, card) {
    const [first, end] = this.#catalogue.bounds(this.#catalogue.documentOf[passage]);
    const page = this.#catalogue.pages[passage];
    const { section, anchor } = sectionAt(card, 0);
    const length = codePointCount(card.text);
    const own = this.#marked(`${card.text} ${card.tail}`).filter((span) => span.end <= length);
    return {
      index: passage - first,
      count: end - first,
      page: page || null,
      url: card.url,
      link: link(card, page, anchor),
      title: card.title,
      language: this.#language(passage),
      ...marked(card.text, own),
      headings: card.headings.map(([line]) => line),
      section: section || null,
    };
  }

  /** @param {string} text */
  #marked(text) {
    return this.#highlighter.withoutStopWords(text, this.#highlighter.spans(text));
  }

  /** @param {number} passage */
  #language(passage) {
    return this.#catalogue.value("lang", this.#catalogue.documentOf[passage]) || null;
  }

  /**
   * A passage without a match gives way to the document's description.
   * @param {Card} card
   * @param {import("./highlighter.js").Span[]} spans
   */
  #snippet(card, spans) {
    const weights = this.#matcher.words.map(({ stats }) => stats.idf);
    if (spans.length || !card.description) return snippet(card, spans, weights);
    /** @type {Card} */
    const summary = { ...card, text: card.description, tail: "", headings: [], section: ["", ""] };
    return snippet(summary, this.#marked(summary.text), weights);
  }
}
