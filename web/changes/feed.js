/** @file A list of changes that the hub gives a page at a time, the newest first. */

import { itemKey } from "../engine/watching/alerts.js";
import { element } from "../page/common/dom.js";
import { byDay, entryOf } from "./entry.js";
import { keepingPlace } from "./place.js";
import { address, get, loadButton } from "./requests.js";
import { labels } from "./wording.js";

/** @import { Change, Changes, Log } from "../engine/wire/changes.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Fields } from "./requests.js" */

const CHANGES_PER_PAGE = 50;
const GROUPS_LISTED_AT_ONCE = 5;
const SMALL_GROUP = 8;

export class Feed {
  /** @type {(Entry & { change: Change })[]} */
  entries = [];
  /** @type {?number} */
  next = null;
  #fields;
  /** @type {Log["sites"]} */
  #sites = [];
  #state = "";
  #updated = Promise.resolve();
  #days = element("div");
  #older = loadButton(labels.older, async () => {
    const known = this.entries.length;
    await this.#addOlder();
    this.entries[known]?.shown.querySelector("a")?.focus();
  });
  shown = element("div", { class: "feed" }, this.#days, this.#older);

  /** @param {Fields} fields Which changes. */
  constructor(fields) {
    this.#fields = fields;
  }

  /**
   * Fetches the newest changes, if the log has moved on since it last did.
   * @param {Log} log
   */
  update(log) {
    return (this.#updated = this.#updated.catch(() => {}).then(() => this.#update(log)));
  }

  /** @param {number} count How many entries to show at least, if there are so many. */
  async extendTo(count) {
    while (this.entries.length < count && this.next !== null) await this.#addOlder();
  }

  /** @param {Log} log */
  async #update({ name, latest, files, sites }) {
    // A withdrawal replaces a file without adding a change.
    const state = JSON.stringify([name, latest, files.map((file) => file.name)]);
    if (state === this.#state) return;
    this.#sites = sites;
    let { entries, next } = await this.#fetch(0);
    const oldest = this.entries.at(-1)?.change.id ?? Infinity;
    for (let pages = this.entries.length / CHANGES_PER_PAGE; pages > 0; pages--) {
      if (next === null || next <= oldest) break;
      const page = await this.#fetch(next);
      [entries, next] = [entries.concat(page.entries), page.next];
    }
    this.#state = state;
    this.#draw(entries, next);
  }

  async #addOlder() {
    const { entries, next } = await this.#fetch(Number(this.next));
    this.#draw(this.entries.concat(entries), next);
  }

  /** @param {number} before */
  async #fetch(before) {
    const { changes, next } = await this.#ask({ before, fold: true });
    const small = changes.filter(({ group_size: size = 1 }) => size > 1 && size <= SMALL_GROUP);
    const listed = small.slice(0, GROUPS_LISTED_AT_ONCE);
    const known = new Map(this.entries.map((entry) => [JSON.stringify(entry.change), entry]));
    const entries = changes.map(
      (change) =>
        known.get(JSON.stringify(change)) ?? this.#entryOf(change, listed.includes(change)),
    );
    return { entries: await Promise.all(entries), next };
  }

  /**
   * @param {Change} change
   * @param {boolean} isListed Whether to fetch the pages of its group at once.
   */
  async #entryOf(change, isListed) {
    const fetchPages = (before = 0) => this.#ask({ before, group: Number(change.group) });
    const pages = isListed ? (await fetchPages()).changes : [];
    const site = this.#sites.find(({ id }) => id === change.site)?.label ?? "";
    return { change, ...entryOf({ change, site, pages, fetchPages }) };
  }

  /**
   * @param {Fields} fields
   * @returns {Promise<Changes>}
   */
  #ask(fields) {
    return get(address("changes", { ...this.#fields, ...fields, limit: CHANGES_PER_PAGE }));
  }

  /**
   * @param {Feed["entries"]} entries
   * @param {?number} next
   */
  #draw(entries, next) {
    const keys = new Set();
    this.entries = entries.filter(({ change }) => keys.size < keys.add(itemKey(change)).size);
    this.next = next;
    this.#older.hidden = next === null;
    keepingPlace(this.#days, () => this.#days.replaceChildren(...byDay(this.entries)));
  }
}
