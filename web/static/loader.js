/** @file Loads the engine and its files, once for all the boxes of a page. */

/** @import { Manifest, StaticSearcher } from "./searcher.js" */

/** It fires `change` whenever one of its fields has changed, or results may have. */
export class Loader extends EventTarget {
  /** @type {?StaticSearcher} */
  searcher = null;
  /** @type {"idle" | "loading" | "loaded" | "failed"} */
  state = "idle";
  #folder;

  /** @param {URL} folder */
  constructor(folder) {
    super();
    this.#folder = folder;
  }

  /** Starts, or goes on after a failure. */
  async load() {
    if (this.state === "loading" || this.state === "loaded") return;
    // The next request leaves first, or it would wait for as long as the words take to search.
    const changed = () => void setTimeout(() => this.dispatchEvent(new Event("change")));
    this.state = "loading";
    changed();
    try {
      this.searcher ??= await this.#open();
      changed();
      await this.searcher.loadText(changed);
      this.state = "loaded";
    } catch (error) {
      this.state = "failed";
      console.error(`Hushfind could not load its files from ${this.#folder}.`, error);
    }
    changed();
  }

  async #open() {
    const response = await fetch(new URL("hushfind.json", this.#folder), { cache: "no-cache" });
    /** @type {Manifest} */
    const manifest = await response.json();
    /** @type {typeof import("./searcher.js")} */
    const engine = await import(new URL(manifest.engine, this.#folder).href);
    return engine.StaticSearcher.open(manifest, this.#folder);
  }
}
