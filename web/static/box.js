/**
 * @file `<hushfind-search>`: a field with its results below it, in the page's own styles.
 *
 * It fetches nothing until the field is first focused. The field has no name and no form, so
 * nothing can send it. With the attribute `page`, the words are kept after `#` in the address.
 */

import { button, element } from "../page/common/dom.js";
import { hitRow } from "./hit.js";
import { Loader } from "./loader.js";
import { addStyles, settleFonts } from "./look.js";
import { phrasesAt } from "./phrases.js";

/** @import { SearchResult } from "../engine/wire/results.js" */

const HITS_AT_ONCE = 10;
const TYPING_MILLISECONDS = 60;

/** @param {URL} folder Where the built files are. */
export function defineBox(folder) {
  if (customElements.get("hushfind-search")) return;
  const loader = new Loader(folder);
  addStyles();
  customElements.define(
    "hushfind-search",
    class extends HTMLElement {
      /** @type {?Box} */
      #box = null;

      connectedCallback() {
        this.#box ??= new Box(this, loader);
      }
    },
  );
}

class Box {
  #status = element("div", { class: "hushfind-status", role: "status" });
  #list = element("div", { role: "list" });
  #results = element("div", { class: "hushfind-results" }, this.#status, this.#list);
  #limit = HITS_AT_ONCE;
  #turn = 0;
  #timer = 0;
  #shown = "";
  #isPage;
  #loader;
  #phrases;
  #field;
  #more;

  /**
   * @param {HTMLElement} host
   * @param {Loader} loader
   */
  constructor(host, loader) {
    this.#loader = loader;
    this.#isPage = host.hasAttribute("page");
    const { search, more } = (this.#phrases = phrasesAt(host));
    this.#field = element("input", {
      ...{ type: "search", "aria-label": search, placeholder: search, enterkeyhint: "search" },
      ...{ autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" },
    });
    this.#more = ownButton(more, () => this.#showMore());
    host.setAttribute("role", "search");
    host.replaceChildren(this.#field, this.#results);
    this.#field.addEventListener("focus", () => this.#load());
    this.#field.addEventListener("input", () => this.#typed());
    host.addEventListener("keydown", (event) => this.#pressed(event));
    loader.addEventListener("change", () => this.#search());
    if (!this.#isPage) return;
    addEventListener("hashchange", () => this.#followAddress());
    this.#followAddress();
    this.#load();
    this.#field.focus();
  }

  #load() {
    for (const part of [this.#field, this.#results]) settleFonts(part);
    this.#loader.load();
  }

  #followAddress() {
    this.#field.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
    this.#typed();
  }

  #typed() {
    if (this.#loader.state === "idle") this.#load(); // A script can fill it without focus.
    this.#limit = HITS_AT_ONCE;
    this.#turn++;
    this.#results.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const { value } = this.#field;
      const fragment = value ? `#q=${encodeURIComponent(value)}` : location.pathname;
      if (this.#isPage) history.replaceState(null, "", fragment);
      this.#search();
    }, TYPING_MILLISECONDS);
  }

  /** @param {string} text */
  #fill(text) {
    this.#field.value = text;
    this.#field.focus();
    this.#typed();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    event.stopPropagation(); // Themes give letters shortcuts, such as `n` for the next page.
    if (event.isComposing) return;
    const stops = [this.#field, ...this.#titles()];
    const at = stops.findIndex((stop) => stop === event.target);
    if (event.key === "Escape") this.#fill("");
    else if (event.key === "ArrowDown" && at >= 0) stops[at + 1]?.focus();
    else if (event.key === "ArrowUp" && at > 0) stops[at - 1].focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.focus();
    else return;
    event.preventDefault();
  }

  #titles() {
    return /** @type {HTMLElement[]} */ ([...this.#list.querySelectorAll(".hushfind-title")]);
  }

  async #showMore() {
    const next = this.#limit;
    this.#limit += HITS_AT_ONCE;
    await this.#search();
    this.#titles()[next]?.focus();
  }

  async #search() {
    const [turn, text] = [++this.#turn, this.#field.value];
    const { searcher, state } = this.#loader;
    /** @type {?SearchResult} */
    let result = null;
    let refusal = "";
    try {
      if (text.trim() && searcher) result = await searcher.search(text, this.#limit);
    } catch (error) {
      refusal = /** @type {Error} */ (error).message;
    }
    if (turn !== this.#turn) return;
    const { loading, loadingText, failed } = this.#phrases;
    const waiting = text.trim() && state === "loading" && (searcher ? loadingText : loading);
    const note = refusal || (state === "failed" && failed) || waiting || "";
    this.#status.replaceChildren(...(result ? this.#summary(result) : []), note);
    this.#status.normalize();
    this.#showHits(result);
    this.#results.ariaBusy = String(Boolean(waiting));
  }

  /** @param {SearchResult} result */
  #summary({ total, unchecked, words, suggestion, notices }) {
    const phrases = this.#phrases;
    /** @type {(Node | string)[]} */
    const parts = [total ? phrases.count(total, unchecked > 0) : phrases.none, " "];
    if (words.some(({ typed }) => typed)) {
      parts.push(`${phrases.corrected} “${suggestion ?? words.map(({ text }) => text).join(" ")}”. `);
    } else if (suggestion) {
      parts.push(`${phrases.suggestion} `, ownButton(suggestion, () => this.#fill(suggestion)), " ");
    }
    return [...parts, ...notices.map(({ message }) => `${message} `)];
  }

  /** @param {?SearchResult} result */
  #showHits(result) {
    const rows = result?.hits.map((hit) => hitRow(hit, result.words, this.#phrases)) ?? [];
    if (result && result.total > this.#limit) this.#results.append(this.#more);
    else this.#more.remove();
    // A visitor may already be choosing among the results when their text arrives.
    const shown = rows.map((row) => row.outerHTML).join();
    if (shown === this.#shown) return;
    const focused = this.#titles().findIndex((title) => title === document.activeElement);
    this.#shown = shown;
    this.#list.replaceChildren(...rows);
    this.#titles()[focused]?.focus();
  }
}

/**
 * Returns a button that submits no form that the page has put around the box.
 * @param {string} label
 * @param {() => void} press
 */
function ownButton(label, press) {
  return Object.assign(button(label, press, "hushfind-button"), { type: "button" });
}
