/**
 * @file Settles against the text of cards what postings leave in doubt: phrases, then connectors.
 *
 * What it says depends only on the cards that it is given.
 */

import { keep } from "../runtime/numbers.js";
import { Level } from "../search/connectors.js";
import { describes, holds } from "./highlighter.js";
import { Settler } from "./settling.js";

/** @import { Check, Matcher } from "../search/matcher.js" */
/** @import { TermReader } from "../search/term_reader.js" */
/** @import { Cards } from "./settling.js" */

/** Serves one search. */
export class Verifier {
  #matcher;
  #settler;

  /**
   * @param {TermReader} termReader
   * @param {Matcher} matcher
   */
  constructor(termReader, matcher) {
    this.#matcher = matcher;
    this.#settler = matcher.conditions && new Settler(termReader, matcher.conditions);
  }

  /** Marks the documents that may match, but whose text must be read to know. */
  inDoubt() {
    const { matching, checks, tree, readsText } = this.#matcher;
    const doubtful = new Uint8Array(matching.length);
    for (const { applies, certain } of checks) {
      for (let at = 0; at < applies.length; at++) doubtful[at] |= applies[at] & ~certain[at];
    }
    for (let at = 0; tree && at < tree.levels.length; at++) {
      if (tree.levels[at] === Level.IN_DOUBT) doubtful[at] = 1;
    }
    if (readsText) keep(doubtful, matching, 1);
    return doubtful;
  }

  /**
   * Says whether a document matches, or which cards its first check in doubt lacks.
   * @param {number} document
   * @param {Cards} cards
   * @returns {boolean | number[]}
   */
  verdict(document, cards) {
    const { checks, tree } = this.#matcher;
    for (const check of checks) {
      const { phrases, required, certain, applies, passagesIn } = check;
      if (!applies[document]) continue;
      const passages = passagesIn(document);
      const read = passages.flatMap((each) => cards.get(each) ?? []);
      const found =
        certain[document] > 0 ||
        passages.some((each) => this.holds(check, each, cards)) ||
        (read.length > 0 && describes(read[0], phrases));
      if (!found && read.length < passages.length) return passages.filter((e) => !cards.has(e));
      if (found !== required) return false;
    }
    return tree && this.#settler ? this.#settler.verdict(tree, document, cards) : true;
  }

  /**
   * Says whether a passage has been read, and its text holds one of a check's phrases.
   * @param {Check} check
   * @param {number} passage
   * @param {Cards} cards
   */
  holds({ phrases, verdicts }, passage, cards) {
    const card = cards.get(passage);
    if (card && !verdicts.has(passage)) verdicts.set(passage, holds(card, phrases));
    return Boolean(card && verdicts.get(passage));
  }

  /**
   * Returns where the connectors hold in a result's text, or a passage to read first.
   * @param {number} document
   * @param {Cards} cards
   */
  connectorSpot(document, cards) {
    const { tree } = this.#matcher;
    const found = (tree && this.#settler?.toShow(tree, document, cards)) ?? null;
    return typeof found === "object" && found?.offset === null ? null : found;
  }
}
