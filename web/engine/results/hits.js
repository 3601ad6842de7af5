/** @file Turns cards into what a person sees: a hit, its near copies or a passage. */

import { codePointCount } from "../analysis/terms.js";
import { preview } from "../index/cards.js";
import { citation } from "./citations.js";
import { Highlighter } from "./highlighter.js";
import { Locator, link } from "./locations.js";
import { sectionMatches } from "./section_matches.js";
import { detailRows, mapRow, marked, mergeMarks, snippet } from "./snippets.js";

/** @import { Card } from "../index/cards.js" */
/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Matcher } from "../search/matcher.js" */
/** @import { Copy, Hit, Passage } from "../wire/results.js" */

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
    this.#highlighter = new Highlighter(matcher.words, matcher.phrases);
  }

  get highlighter() {
    return this.#highlighter;
  }

  /**
   * @param {number} passage
   * @param {Card} card
   * @param {?number} [line] Where the snippet is to start.
   * @param {number} [focus] Or else an offset that it is to show.
   * @returns {Omit<Hit, "score" | "parts" | "copies">}
   */
  hit(passage, card, line = null, focus = undefined) {
    const catalogue = this.#catalogue;
    const { words } = this.#matcher;
    const document = catalogue.documentOf[passage];
    const bounds = catalogue.bounds(document);
    const page = catalogue.pages[passage];
    const text = `${card.text} ${card.tail}`;
    const spans = this.#highlighter.spans(text);
    const telling = this.#highlighter.withoutStopWords(text, spans);
    // A passage without a match gives way to the document's description.
    const isSummary = line === null && focus === undefined && !telling.length && card.description;
    const summary = { ...card, text: card.description, tail: "", headings: [], boundaries: [] };
    const locator = this.#locator(passage, isSummary ? summary : card);
    const weights = words.map(({ stats }) => stats.idf);
    const marks = isSummary ? this.#marked(summary.text) : telling;
    const shown = snippet(locator, marks, weights, line, focus);
    const { label, section, ...location } = locator.locate(shown.line);
    const others = sectionMatches(locator, telling, passage - bounds[0], shown.line);
    const { url, title, seen, citedAs: cited_as } = card;
    const source = { url, title, seen, cited_as, ...location, label: label || null, page: page || null };
    return {
      ...source,
      citation: citation(source),
      preview: preview(card),
      title_marks: mergeMarks(this.#marked(card.title)),
      snippet: shown.text,
      marks: shown.marks,
      section: section || null,
      line: shown.line,
      sections: others.filter((each) => each.label || each.heading),
      author: card.author || null,
      published: catalogue.published(document),
      site: catalogue.value("site", document),
      type: catalogue.value("type", document),
      language: this.#language(passage),
      category: catalogue.value("category", document) || null,
      missing: line === null ? this.#matcher.missing(document) : [],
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
      link: card ? link(card) : null,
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
    const { section, link } = this.#locator(passage, card).locate(0);
    const length = codePointCount(card.text);
    const own = this.#marked(`${card.text} ${card.tail}`).filter((span) => span.end <= length);
    return {
      index: passage - first,
      count: end - first,
      page: page || null,
      url: card.url,
      link,
      title: card.title,
      language: this.#language(passage),
      ...marked(card.text, own),
      headings: card.headings.map(([line]) => line),
      section: section || null,
    };
  }

  /**
   * @param {number} passage
   * @param {Card} card
   */
  #locator(passage, card) {
    const type = this.#catalogue.value("type", this.#catalogue.documentOf[passage]);
    return new Locator(card, this.#catalogue.pages[passage], type);
  }

  /** @param {string} text */
  #marked(text) {
    return this.#highlighter.withoutStopWords(text, this.#highlighter.spans(text));
  }

  /** @param {number} passage */
  #language(passage) {
    return this.#catalogue.value("lang", this.#catalogue.documentOf[passage]) || null;
  }
}
