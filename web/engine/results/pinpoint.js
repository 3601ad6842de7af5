/** @file Finds the documents that a request names, and the provision that it cites in them. They lead. */

import { coveredLabels, labelTerm } from "../analysis/labels.js";
import { SHORT_TITLE } from "../analysis/names.js";
import { hexHash } from "../analysis/terms.js";
import { cardSections } from "../index/card_sections.js";
import { COUNT, Field } from "../index/postings.js";

/** @import { Card } from "../index/cards.js" */
/** @import { TermReader } from "../search/term_reader.js" */
/** @import { SearchRequest } from "../wire/search.js" */

/** It chooses among the ranked documents, so it never adds a result. */
export class Pinpoint {
  /** @type {Map<number, number>} By document, the passage in which the provision opens. */
  #openings = new Map();
  #termReader;
  #request;
  #isRanked;
  #labels;
  #leaders;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   * @param {(document: number) => unknown} isRanked
   */
  constructor(termReader, request, isRanked) {
    this.#termReader = termReader;
    this.#request = request;
    this.#isRanked = isRanked;
    this.#labels = request.pinpoint ?? [];
    for (const label of this.#labels) {
      for (const { document, passage } of this.#postings(label, Field.LABEL)) {
        if (!this.#openings.has(document)) this.#openings.set(document, passage);
      }
    }
    this.#leaders = new Set(this.#choose());
  }

  /**
   * Moves the named documents to the front.
   * @param {Int32Array} order
   */
  lead(order) {
    if (!this.#leaders.size || this.#request.sort === "date") return;
    const first = order.filter((document) => this.#leaders.has(document));
    const others = order.filter((document) => !this.#leaders.has(document));
    order.set(first);
    order.set(others, first.length);
  }

  /**
   * Returns the passage in which a named document's provision opens, or else 0.
   * @param {number} document
   */
  passage(document) {
    return (this.#leaders.has(document) && this.#openings.get(document)) || 0;
  }

  /**
   * Returns the line at which the provision opens, if the passage has it.
   * @param {number} passage
   * @param {Card} card
   */
  line(passage, card) {
    if (passage !== this.passage(this.#termReader.catalogue.documentOf[passage])) return undefined;
    const opening = cardSections(card).flatMap(({ first, label }) =>
      first < 0 ? [] : coveredLabels(label).map((own) => ({ first, term: hexHash(labelTerm(own)) })),
    );
    return this.#labels.flatMap((label) => opening.filter(({ term }) => term === label))[0]?.first;
  }

  /** Goes by the first name that any document has, or else by the words of titles. */
  #choose() {
    const { names = [] } = this.#request;
    if (!names.length) return this.#openings.keys();
    if (!this.#labels.length && this.#titled().length) return [];
    /** @param {number} document */
    const hasProvision = (document) => !this.#labels.length || this.#openings.has(document);
    for (const name of names) {
      const named = this.#postings(name, Field.ABOUT);
      if (!named.length) continue;
      // If the very title lacks the provision, a namesake's must not stand in for it.
      const strongest = highest(named, ({ count }) => count);
      const allowed = strongest[0].count >= SHORT_TITLE ? strongest : named;
      const kept = allowed.filter(({ document }) => hasProvision(document));
      return highest(kept, ({ count }) => count).map(({ document }) => document);
    }
    const lengths = this.#termReader.catalogue.columns.title_length;
    return highest(this.#titled().filter(hasProvision), (document) => -lengths[document]);
  }

  /** Returns the documents whose titles have all the name's words, as far as these are read. */
  #titled() {
    const [first = [], ...others] = (this.#request.name_words ?? [])
      .filter((term) => !this.#termReader.unread([parseInt(term, 16)], true))
      .map((term) => new Set(this.#postings(term, Field.TITLE).map(({ document }) => document)));
    return [...first].filter((document) => others.every((each) => each.has(document)));
  }

  /**
   * Returns a term's ranked postings.
   * @param {string} hash
   * @param {number} field
   */
  #postings(hash, field) {
    const term = parseInt(hash, 16);
    const { lists, catalogue } = this.#termReader;
    this.#termReader.unread([term], field === Field.TITLE); // It notes what is lacking.
    const { passages = [], values = [] } = lists.postings(term, field) ?? {};
    return Array.from(passages, (passage, at) => {
      return { document: catalogue.documentOf[passage], passage, count: values[at] & COUNT };
    }).filter(({ document }) => this.#isRanked(document));
  }
}

/**
 * Returns all the items that are worth the most.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} worthOf
 */
function highest(items, worthOf) {
  const most = items.reduce((worth, item) => Math.max(worth, worthOf(item)), -Infinity);
  return items.filter((item) => worthOf(item) === most);
}
