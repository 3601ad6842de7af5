/**
 * @file Chooses the passage that a result shows.
 *
 * That is the cited provision, or else where its connectors hold, or else where it has a phrase, or
 * else the passage with the best score. It keeps nothing: a choice depends only on the cards given.
 */

import { bestPassage } from "../search/ranking.js";

/** @import { Catalogue } from "../index/catalogue.js" */
/** @import { Matcher } from "../search/matcher.js" */
/** @import { Pinpoint } from "./pinpoint.js" */
/** @import { Cards, Spot } from "./settling.js" */
/** @import { Verifier } from "./verification.js" */

/** Serves one search. */
export class PassageChooser {
  #catalogue;
  #matcher;
  #pinpoint;
  #verifier;

  /**
   * @param {Catalogue} catalogue
   * @param {Matcher} matcher
   * @param {Pinpoint} pinpoint
   * @param {Verifier} verifier
   */
  constructor(catalogue, matcher, pinpoint, verifier) {
    this.#catalogue = catalogue;
    this.#matcher = matcher;
    this.#pinpoint = pinpoint;
    this.#verifier = verifier;
  }

  /**
   * Returns what a matching document shows, or a passage to read before that is known.
   * @param {number} document
   * @param {Cards} cards
   * @returns {Spot | number}
   */
  choose(document, cards) {
    const cited = this.#pinpoint.passage(document);
    if (cited) return { passage: cited, offset: null };
    return (
      this.#verifier.connectorSpot(document, cards) ??
      this.#byPhrase(document, cards) ?? {
        passage: bestPassage(this.#catalogue, this.#matcher.words, document),
        offset: null,
      }
    );
  }

  /**
   * Chooses the likeliest passage that holds a phrase, first among those that the query heads.
   *
   * If only the title or description has the phrase, that is the first passage.
   * @param {number} document
   * @param {Cards} cards
   */
  #byPhrase(document, cards) {
    const check = this.#matcher.checks.find((each) => each.required && each.applies[document]);
    if (!check) return null;
    const headed = this.#matcher.words[0]?.headings;
    const passage = [...check.passagesIn(document)]
      .sort((a, b) => (headed ? +headed.includes(b) - +headed.includes(a) : 0))
      .find((e) => check.isSure(e) || !cards.has(e) || this.#verifier.holds(check, e, cards));
    if (passage && !check.isSure(passage) && !cards.has(passage)) return passage;
    return { passage: passage ?? this.#catalogue.first[document], offset: null };
  }
}
