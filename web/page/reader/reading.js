/**
 * @file One document that is open in the reader, and what each control does to it.
 *
 * Each action makes one call of the searcher, at once, whatever the document has and whatever is
 * on the screen already. No call leads to another.
 */

import { say } from "../../language.js";
import { SearchError } from "../../search.js";
import { outwardLink, readable } from "../common/crawled.js";
import { button, byId, fromTemplate, show } from "../common/dom.js";
import { reason } from "../common/status.js";
import * as common from "../common/wording.js";
import { addRequests } from "../site/seen.js";
import { watchChoices } from "../watching/controls.js";
import { contentsList, matchesList } from "./lists.js";
import { namesAt, quoteAt } from "./passages.js";
import { labels } from "./wording.js";

/** @import { Browsed, Position, SectionedPassage, Source } from "../../engine/wire/reading.js" */
/** @import { Sent } from "../../engine/wire/results.js" */
/** @import { Searcher } from "../../search.js" */
/** @import { Bookmark } from "../query/fragment.js" */
/** @import { Spot } from "./passages.js" */
/** @import { Direction, TextView } from "./text.js" */

/** @typedef {"contents" | "matches"} ListName */
/** @typedef {"passage" | "reader-list"} Region */

/** @type {ListName[]} */
const LISTS = ["contents", "matches"];
const SPOKEN_LENGTH = 200;

export class Reading {
  /** @type {?ListName} */
  list = null;
  /** @type {Partial<Record<Region, object>>} The call that each region is waiting for. */
  #awaited = {};
  /** @type {Partial<Record<Direction, number>>} Where seeking got to without finding a hit. */
  #resume = {};
  #searcher;
  #source;
  #site;
  #text;
  #onMove;
  #sourceShown = "";
  #retry = () => this.#reopen();

  /**
   * @param {Searcher} searcher
   * @param {Source & { site?: string }} source
   * @param {TextView} text
   * @param {() => void} onMove
   */
  constructor(searcher, { site, ...source }, text, onMove) {
    this.#searcher = searcher;
    this.#source = source;
    this.#site = site;
    this.#text = text;
    this.#onMove = onMove;
  }

  /** Answers that are still to come are then ignored. */
  close() {
    this.hideList();
    this.#awaited = {};
    byId("passage").ariaBusy = "false";
  }

  /**
   * Shows the text at a spot.
   * @param {number} passage
   * @param {Spot} spot
   * @param {Source} [anew] Finds the document and the spot again, as they may have changed.
   */
  go(passage, spot, anew) {
    const { quote, label } = anew ? spot : {};
    this.#browse(
      { passage, quote, label },
      ({ passages, target }) => {
        this.#replace(passages);
        const isFound = this.#text.goTo(Number(target), spot);
        if ((quote || label) && !isFound) show("reader-status", labels.placeGone);
        if (!byId("reader-find").contains(document.activeElement)) this.#text.focus();
      },
      () => this.go(passage, spot, anew ?? this.#byAddress()),
      anew,
    );
  }

  /** @param {Direction} direction */
  readOn(direction) {
    const passage = this.#text.beyond(direction);
    if (passage === null || this.#awaited.passage) return;
    this.#browse(
      { passage },
      ({ passages }) => this.#text.extend(passages, direction),
      this.#retry,
    );
  }

  /** @param {Direction} direction */
  step(direction) {
    const here = this.#text.position()?.passage.index;
    if (here === undefined) return;
    const hit = this.#text.nextHit(direction);
    const passage = hit ? null : (this.#resume[direction] ?? this.#text.beyond(direction));
    if (passage !== null) return this.#seek(passage, direction);
    // There is nothing to fetch, but the server must not learn that.
    if (this.#searcher.mode === "blind") this.#browse({ passage: here }, () => {}, null);
    if (hit) this.#moveToHit(hit);
    else show("reader-status", direction > 0 ? labels.noLaterHit : labels.noEarlierHit);
  }

  /**
   * Marks other words, and goes to the first passage that has them.
   * @param {string} query
   */
  find(query) {
    const { url } = this.#source;
    if (!url) return;
    this.hideList();
    if (!query) return this.#reopen({ url, query });
    this.#browse(
      { seek: "next" },
      (found) => {
        if (found.target === null) this.#text.unmark();
        this.#resume = {};
        this.#showFound(found, 1, labels.noHit);
      },
      () => this.find(query),
      { url, query },
    );
  }

  /** @param {string} query Says whether its words are the ones that are marked. */
  isFinding(query) {
    return query === this.#source.query;
  }

  /** @param {ListName} name */
  showList(name) {
    if (this.#searcher.mode === "blind" && !this.#source.place) return; // It is still being found.
    this.#openList(name);
    if (name === "contents") this.#listContents();
    else this.#listMatches([], 0);
  }

  hideList() {
    delete this.#awaited["reader-list"];
    this.#openList(null);
  }

  /** @returns {?Bookmark} */
  bookmark() {
    const { passage, line } = this.#text.position() ?? {};
    if (!passage) return null;
    const { label } = namesAt(passage, line);
    const { query = "" } = this.#source;
    const quote = quoteAt(passage, line);
    return { url: passage.url, passage: passage.index, label, quote, query };
  }

  /** Says where the visitor is, and offers the original and watches of that place. */
  showPosition() {
    const { passage, line } = this.#text.position() ?? {};
    if (!passage) return;
    const { label, heading } = namesAt(passage, line);
    show("reader-title", passage.title || readable(passage.url));
    show("reader-section", [label, heading !== passage.title && heading].filter(Boolean).join(" "));
    show("reader-place", common.passage(labels.passage, passage));
    // Drawing the same controls again would drop the focus.
    if (this.#sourceShown === (this.#sourceShown = `${passage.link} ${heading}`)) return;
    const subject = { ...passage, section: heading, site: this.#site };
    const choices = watchChoices(subject, byId("reader-watching"));
    show("reader-source", outwardLink(passage.link, labels.openOriginal), choices);
  }

  /**
   * @param {number} passage
   * @param {Direction} direction
   */
  #seek(passage, direction) {
    const none = direction > 0 ? labels.noLaterHit : labels.noEarlierHit;
    this.#browse(
      { passage, seek: direction > 0 ? "next" : "previous" },
      (found) => this.#showFound(found, direction, none),
      this.#retry,
    );
  }

  /**
   * @param {Browsed} found
   * @param {Direction} direction
   * @param {string} none What to say if there is no hit.
   */
  #showFound({ passages, target, resume }, direction, none) {
    if (target !== null) {
      this.#replace(passages);
      const hits = this.#text.hits(target);
      return this.#moveToHit(hits[direction > 0 ? 0 : hits.length - 1]);
    }
    if (resume === null) return show("reader-status", none);
    this.#resume[direction] = resume;
    const again = direction > 0 ? labels.nextHit : labels.previousHit;
    show("reader-status", say(labels.notYet, { place: resume + 1, button: again }));
  }

  /** @param {HTMLElement} hit */
  #moveToHit(hit) {
    this.#text.moveTo(hit);
    this.#onMove();
    const before = hit.previousSibling?.textContent?.slice(-SPOKEN_LENGTH / 2) ?? "";
    const after = hit.nextSibling?.textContent?.slice(0, SPOKEN_LENGTH / 2) ?? "";
    const sentence = before + hit.textContent + after;
    show("reader-spoken", `${byId("reader-section").textContent} ${sentence}`);
  }

  /** @param {SectionedPassage[]} passages */
  #replace(passages) {
    this.#resume = {};
    this.#text.replace(passages);
  }

  #reopen(source = this.#byAddress()) {
    const here = this.bookmark();
    this.go(here?.passage ?? 0, here ?? {}, source);
  }

  /** Without its place, the document is looked for in the newest snapshot. */
  #byAddress() {
    const { url, query } = this.#source;
    return url ? { url, query } : this.#source;
  }

  #listContents() {
    const again = () => this.#listContents();
    const call = this.#searcher.contents(this.#source);
    this.#call("reader-list", call, this.#retry, ({ outline }) => {
      const go = this.#goFromList.bind(this);
      if (outline) this.#fillList(...contentsList(outline, this.#text.position(), go));
      else this.#fillList(button(labels.restOfContents, again));
    });
  }

  /**
   * @param {SectionedPassage[]} earlier Those that are listed already.
   * @param {number} passage
   */
  #listMatches(earlier, passage) {
    const call = this.#searcher.browse(this.#source, { passage, seek: "all" });
    this.#call("reader-list", call, this.#retry, ({ passages, resume }) => {
      const all = [...earlier, ...passages];
      const more =
        resume !== null && button(labels.moreMatches, () => this.#listMatches(all, resume));
      const [summary, list] = matchesList(all, !more, this.#goFromList.bind(this));
      this.#fillList(summary, more, list);
    });
  }

  /** @type {import("./lists.js").Go} */
  #goFromList(passage, spot) {
    // On a narrow screen the list covers the text.
    if (getComputedStyle(byId("passage")).visibility === "hidden") this.hideList();
    this.go(passage, spot);
  }

  /** @param {?ListName} name */
  #openList(name) {
    this.list = name;
    show("reader-list");
    byId("reader-list").hidden = !name;
    byId("reader-list").ariaLabel = name && byId(`reader-${name}`).textContent;
    for (const each of LISTS) byId(`reader-${each}`).ariaExpanded = String(each === name);
    this.#text.settle();
  }

  /** @param {import("../common/dom.js").Child[]} children */
  #fillList(...children) {
    show("reader-list", ...children);
    const first = byId("reader-list").querySelector("button:not([tabindex='-1'])");
    if (!(first instanceof HTMLElement)) return;
    first.focus({ preventScroll: true });
    first.scrollIntoView({ block: "center" });
  }

  /**
   * @param {Position} position
   * @param {(browsed: Browsed) => void} use
   * @param {?(() => void)} retry Null if a failure costs the visitor nothing.
   */
  #browse(position, use, retry, source = this.#source) {
    show("reader-status");
    this.#call("passage", this.#searcher.browse(source, position), retry, (browsed) => {
      const { place, passages } = browsed;
      this.#source = { ...source, place, url: passages[0]?.url ?? source.url };
      use(browsed);
      this.#onMove();
    });
  }

  /**
   * Uses a call's answer, unless a later call for the same region has been made.
   * @template {{ requests: Sent[] }} Answer
   * @param {Region} region
   * @param {Promise<Answer>} call
   * @param {?(() => void)} retry
   * @param {(answer: Answer) => void} use
   */
  async #call(region, call, retry, use) {
    this.#awaited[region] = call;
    byId(region).ariaBusy = String(Boolean(retry));
    const isLatest = () => this.#awaited[region] === call;
    try {
      const answer = await call;
      addRequests(answer.requests);
      if (isLatest()) use(answer);
    } catch (error) {
      if (!isLatest()) return;
      if (!(error instanceof SearchError)) throw error;
      if (region === "reader-list") this.#openList(null);
      if (retry) this.#fail(error.message, retry);
    } finally {
      if (isLatest()) {
        delete this.#awaited[region];
        byId(region).ariaBusy = "false";
      }
    }
  }

  /**
   * The text stays, if there is any.
   * @param {string} message
   * @param {() => void} retry
   */
  #fail(message, retry) {
    const notice = fromTemplate("unreadable", reason(message), button(labels.retry, retry));
    if (this.#text.passages.length) show("reader-status", notice);
    else this.#text.clear(notice);
  }
}
