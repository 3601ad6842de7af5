/** @file Reads within one document: the text around a place, and the passages that match. */

import { UNMARKED_TERMS } from "../analysis/stop_words.js";
import { SearchError } from "../errors.js";
import { Kind, cardSections } from "../index/card_sections.js";
import { Field } from "../index/postings.js";
import { lowerBound } from "../runtime/numbers.js";
import { Matcher } from "../search/matcher.js";
import { candidates } from "../search/phrases.js";
import { Presenter } from "./hits.js";
import { headingLine } from "./locations.js";

/** @import { Card } from "../index/cards.js" */
/** @import { TermReader } from "../search/term_reader.js" */
/** @import { Aim, Excerpt, SectionedPassage } from "../wire/reading.js" */
/** @import { SearchRequest } from "../wire/search.js" */

/** @typedef {(passage: number) => Promise<Card | undefined>} CardAtHand */

const PASSAGES_BEFORE = 2;
const PASSAGES_AFTER = 5;
const MAX_CHECKED = 300; // Passages, in one step of seeking.
const MAX_QUOTE_CHECKS = 24;

/** Marks one query's words. Passages are counted from their document's first. */
export class Marker {
  #matcher;
  #presenter;
  /** @type {Int32Array} Where a phrase may start, in order. */
  #starts;

  /**
   * @param {TermReader} termReader
   * @param {SearchRequest} request
   */
  constructor(termReader, request) {
    this.termReader = termReader;
    this.#matcher = new Matcher(termReader, request);
    this.#presenter = new Presenter(termReader.catalogue, this.#matcher);
    const { phrases } = this.#matcher;
    this.#starts = phrases.length ? candidates(termReader, phrases).passages : new Int32Array();
  }

  /**
   * Returns the passages that may have a mark, in order. Where postings are lacking, any may.
   * @param {number} document
   */
  candidates(document) {
    const { words } = this.#matcher;
    const [first, end] = this.termReader.catalogue.bounds(document);
    const telling = words.filter(({ term, quoted }) => quoted || !UNMARKED_TERMS.has(term));
    const alone = (telling.length ? telling : words).filter((word) => word.alone);
    const all = Array.from({ length: end - first }, (_, index) => index);
    if (this.termReader.partial || alone.some(({ stats }) => stats.common)) return all;
    const rows = alone.map(({ stats }) => stats.cellsOf(document));
    const [from, to] = [first, end].map((each) => lowerBound(this.#starts, each));
    const starts = new Set(this.#starts.subarray(from, to));
    return all.filter((index) => starts.has(first + index) || rows.some((row) => row[index]));
  }

  /**
   * @param {number} passage Counted from the index's first.
   * @param {Card} card
   * @returns {SectionedPassage}
   */
  passage(passage, card) {
    const shown = this.#presenter.passage(passage, card);
    const [lines, sections] = [card.text.split("\n"), cardSections(card)];
    const headings = sections.flatMap((section) => headingLine(lines, section) ?? []);
    return {
      ...shown,
      headings: [...new Set([...shown.headings, ...headings])].sort((a, b) => a - b),
      sections: sections.map(({ first, end, label, heading, kind }) => {
        return { first, end, label, heading, subsection: kind === Kind.SUBSECTION };
      }),
    };
  }
}

/** One step of reading. It says which cards it wants, and makes do with those at hand. */
export class DocumentReader {
  #marker;
  #quote;
  #aim;
  #first;
  #count;
  /** @type {number[]} Where to look, in order. */
  #ahead;
  /** Where to read if nothing is sought, and the quote is not found. */
  #likely;

  /**
   * @param {Marker} marker
   * @param {number} document
   * @param {Aim} aim
   * @param {Marker} [quote] That of the aim's quote.
   */
  constructor(marker, document, aim, quote) {
    const [first, end] = marker.termReader.catalogue.bounds(document);
    this.#marker = marker;
    this.#quote = quote;
    this.#aim = aim;
    this.#first = first;
    this.#count = end - first;
    const named = Math.min(aim.passage, this.#count - 1);
    const likely = (this.#likely = this.#labelled() ?? named);
    if (aim.seek) {
      const all = marker.candidates(document);
      const isBack = aim.seek === "previous";
      const ahead = all.filter((each) => (isBack ? each <= aim.passage : each >= aim.passage));
      this.#ahead = isBack ? ahead.reverse() : ahead;
    } else {
      const nearest = nearestFirst(quote?.candidates(document) ?? [], likely);
      this.#ahead = [named, likely, ...nearest.slice(0, MAX_QUOTE_CHECKS)];
    }
  }

  /** Returns the passages of the index to read, the most needed first. */
  wanted() {
    const [ahead, { seek }] = [this.#ahead.slice(0, MAX_CHECKED), this.#aim];
    const leading = ahead.slice(0, seek ? 1 : 3);
    const neighbours = seek === "all" ? [] : leading.flatMap((each) => this.#window(each));
    return [...new Set([...leading, ...neighbours, ...ahead])].map((each) => this.#first + each);
  }

  /**
   * @param {CardAtHand} read
   * @returns {Promise<Excerpt>}
   */
  async excerpt(read) {
    const { seek } = this.#aim;
    if (!seek) return this.#around(await this.#place(read), read);
    const passages = [];
    for (const [checked, index] of this.#ahead.entries()) {
      const passage = checked < MAX_CHECKED && (await this.#passage(index, read));
      if (!passage) return { passages, target: null, resume: index };
      if (!passage.marks.length) continue;
      if (seek !== "all") return this.#around(index, read);
      passages.push(passage);
    }
    return { passages, target: null, resume: null };
  }

  /**
   * Returns the passage with the quote, or else with the label, or else the one named.
   * @param {CardAtHand} read
   */
  async #place(read) {
    for (const index of this.#quote ? this.#ahead : []) {
      if ((await this.#passage(index, read, this.#quote))?.marks.length) return index;
    }
    return this.#likely;
  }

  #labelled() {
    for (const term of this.#aim.labels) {
      const postings = this.#marker.termReader.lists.postings(parseInt(term, 16), Field.LABEL);
      const indexes = Array.from(postings?.passages ?? [], (each) => each - this.#first);
      const own = indexes.filter((each) => each >= 0 && each < this.#count);
      if (own.length) return nearestFirst(own, this.#aim.passage)[0];
    }
    return null;
  }

  /**
   * Returns a passage and its neighbours, from it onward and then backward.
   * @param {number} index
   */
  #window(index) {
    const after = Array.from({ length: 1 + PASSAGES_AFTER }, (_, step) => index + step);
    const before = Array.from({ length: PASSAGES_BEFORE }, (_, step) => index - 1 - step);
    return [...after, ...before].filter((each) => each >= 0 && each < this.#count);
  }

  /**
   * Returns a passage with as many of its neighbours as are at hand without a gap.
   * @param {number} target
   * @param {CardAtHand} read
   * @returns {Promise<Excerpt>}
   */
  async #around(target, read) {
    /** @type {SectionedPassage[]} */
    const passages = [];
    for (const index of this.#window(target)) {
      const isNext = index === target + passages.length;
      const passage =
        (isNext || index + 1 === passages[0]?.index) && (await this.#passage(index, read));
      if (passage) passages[isNext ? "push" : "unshift"](passage);
    }
    if (passages.length) return { passages, target, resume: null };
    throw new SearchError("The round had no room for this passage. Try again.");
  }

  /**
   * @param {number} index
   * @param {CardAtHand} read
   */
  async #passage(index, read, marker = this.#marker) {
    const card = await read(this.#first + index);
    return card && marker.passage(this.#first + index, card);
  }
}

/**
 * @param {number[]} indexes
 * @param {number} to
 */
function nearestFirst(indexes, to) {
  return indexes.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to));
}
