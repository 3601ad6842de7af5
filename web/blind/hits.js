/** @file Turns cards into what a person sees: a hit, or a whole passage with its words marked. */

import { codePointCount } from "../terms.js";
import { link, preview } from "./cards.js";
import { Matcher } from "./matches.js";
import { detailRows, mapRow, mergeMarks, sectionAt, snippet } from "./snippets.js";

/** @import { Hit, Passage } from "../wire.js" */
/** @import { Card } from "./cards.js" */
/** @import { Catalogue } from "./catalogue.js" */
/** @import { Selection } from "./selection.js" */

export class Presenter {
  #catalogue;
  #selection;
  #matcher;

  /**
   * @param {Catalogue} catalogue
   * @param {Selection} selection
   */
  constructor(catalogue, selection) {
    this.#catalogue = catalogue;
    this.#selection = selection;
    const phrases = selection.checks.flatMap((check) => (check.required ? check.phrases : []));
    this.#matcher = new Matcher(selection.words, phrases);
  }

  /**
   * @param {number} passage
   * @param {Card} card
   * @returns {Omit<Hit, "score">}
   */
  hit(passage, card) {
    const catalogue = this.#catalogue;
    const { words } = this.#selection;
    const document = catalogue.documentOf[passage];
    const bounds = catalogue.bounds(document);
    const page = catalogue.pages[passage];
    const spans = this.#matcher.spans(`${card.text} ${card.tail}`);
    const shown = this.#snippet(card, spans);
    return {
      url: card.url,
      link: link(card, page, shown.anchor),
      preview: preview(card),
      title: card.title,
      title_marks: mergeMarks(this.#matcher.spans(card.title)),
      snippet: shown.text,
      marks: shown.marks,
      section: shown.section || null,
      page: page || null,
      author: card.author || null,
      published: catalogue.published(document),
      site: catalogue.value("site", document),
      type: catalogue.value("type", document),
      language: catalogue.value("lang", document) || null,
      category: catalogue.value("category", document) || null,
      missing: this.#selection.missing(document),
      map: {
        rows: words.map(({ entry }) => mapRow(entry.cells.subarray(...bounds))),
        shown: passage - bounds[0],
        detail: detailRows(card, spans, words.length),
        pages: page ? [...catalogue.pages.subarray(...bounds)] : null,
      },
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
    const spans = this.#matcher.spans(`${card.text} ${card.tail}`);
    return {
      index: passage - first,
      count: end - first,
      page: page || null,
      url: card.url,
      link: link(card, page, anchor),
      title: card.title,
      text: card.text,
      marks: mergeMarks(spans.filter((span) => span.end <= length)),
      headings: card.headings.map(([line]) => line),
      section: section || null,
    };
  }

  /**
   * A passage without a match gives way to the document's description.
   * @param {Card} card
   * @param {import("./matches.js").Span[]} spans
   */
  #snippet(card, spans) {
    const weights = this.#selection.words.map(({ entry }) => entry.idf);
    if (spans.length || !card.description) return snippet(card, spans, weights);
    /** @type {Card} */
    const summary = { ...card, text: card.description, tail: "", headings: [], section: ["", ""] };
    return snippet(summary, this.#matcher.spans(summary.text), weights);
  }
}
