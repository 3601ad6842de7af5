/**
 * @file Makes the search box a combobox, as the ARIA Authoring Practices describe one.
 *
 * Its suggestions are made in this browser. Nothing is searched for until one is chosen.
 */

import { byId, element } from "../common/dom.js";

const MOST_SUGGESTIONS = 8;

export class Completion {
  #input;
  #complete;
  #list = byId("suggestions");
  /** Which suggestion the arrow keys are on, or -1 for the text as typed. */
  #active = -1;
  /** Counts the requests for suggestions and the closings, so that a late answer is dropped. */
  #turn = 0;

  /**
   * @param {HTMLInputElement} input
   * @param {(text: string) => Promise<string[]>} complete Gives whole queries.
   */
  constructor(input, complete) {
    this.#input = input;
    this.#complete = complete;
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    input.setAttribute("aria-controls", this.#list.id);
    input.addEventListener("input", () => this.#suggest());
    input.addEventListener("keydown", (event) => this.#press(event));
    input.addEventListener("blur", () => this.close());
    // The box keeps the focus, or the list would close before the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  close() {
    this.#turn += 1;
    this.#show([]);
  }

  async #suggest() {
    const [turn, text] = [(this.#turn += 1), this.#input.value];
    this.#moveTo(-1);
    const queries = text.trim() ? await this.#complete(text) : [];
    if (turn === this.#turn) this.#show(queries.filter((query) => query !== text.trim()));
  }

  /** @param {string[]} queries */
  #show(queries) {
    const typed = this.#input.value;
    const options = queries.slice(0, MOST_SUGGESTIONS).map((query, index) => {
      const shared = query.toLowerCase().startsWith(typed.toLowerCase()) ? typed.length : 0;
      const attributes = { id: `suggestion-${index}`, role: "option", dir: "auto" };
      const added = element("b", {}, query.slice(shared));
      const option = element("li", attributes, query.slice(0, shared), added);
      option.addEventListener("click", () => this.#choose(query));
      return option;
    });
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.#input.ariaExpanded = String(options.length > 0);
    this.#moveTo(-1);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, isComposing } = event;
    const options = this.#list.children;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (isComposing) return;
    if (step && !options.length) this.#suggest();
    else if (step)
      this.#moveTo(((this.#active + step + options.length + 2) % (options.length + 1)) - 1);
    else if (key === "Escape" && options.length) this.close();
    else if (key === "Enter" && this.#active >= 0)
      this.#choose(options[this.#active].textContent ?? "");
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#active = index;
    const options = [...this.#list.children];
    for (const [at, option] of options.entries()) option.ariaSelected = String(at === index);
    if (index < 0) this.#input.removeAttribute("aria-activedescendant");
    else this.#input.setAttribute("aria-activedescendant", options[index].id);
  }

  /** @param {string} query */
  #choose(query) {
    this.#input.value = query;
    this.#input.form?.requestSubmit();
  }
}
