/**
 * @file A downloaded snapshot, opened for searching. It makes no request.
 *
 * `hushfind/blind/snapshot.py` is the same in Python.
 */

import { inflateCard } from "./cards.js";
import { Catalogue } from "./catalogue.js";
import { ensure, readColumns } from "./columns.js";
import { DamagedError } from "./errors.js";
import { Families } from "./families.js";
import { Lexicon } from "./lexicon.js";
import { blindTable, firstFiles, identity } from "./manifest.js";
import { joined } from "./numbers.js";
import { READS_PER_ROUND } from "./pir.js";
import { Lists } from "./postings.js";

/** @import { Column } from "./columns.js" */
/** @import { File, Segment } from "./manifest.js" */
/** @import { Bytes } from "./numbers.js" */

/** @typedef {{ offsets: Float64Array, sizes: Float64Array }} Layout Where each card is. */

export class Snapshot {
  #layout;
  #cards;

  /**
   * @param {Segment} segment
   * @param {(file: File) => Promise<Bytes>} fetch Returns a file that matches its name.
   */
  static async open(segment, fetch) {
    const contents = firstFiles(segment).map(fetch);
    const described = opened(segment.catalogue, contents[0], (columns, notes) => ({
      catalogue: new Catalogue(columns, notes),
      layout: layoutOf(columns, segment),
    }));
    const [{ catalogue, layout }, families, lists, cards] = await Promise.all([
      described,
      opened(segment.families, contents[1], (columns) => new Families(columns)),
      Promise.all([described, contents[2]]).then(([{ catalogue }, content]) =>
        opened(segment.postings, content, (columns) => new Lists(columns, catalogue.pages.length)),
      ),
      contents[3],
    ]);
    return new Snapshot(segment, new Lexicon(catalogue, families, lists), layout, cards);
  }

  /**
   * @param {Segment} segment
   * @param {Lexicon} lexicon
   * @param {Layout} layout
   * @param {Bytes} cards The whole table, or else its hint.
   */
  constructor(segment, lexicon, layout, cards) {
    this.segment = segment;
    this.identity = identity(segment);
    this.table = blindTable(segment);
    this.lexicon = lexicon;
    this.#layout = layout;
    this.#cards = cards;
  }

  get hint() {
    return new Uint16Array(this.#cards.buffer);
  }

  /** @param {Bytes} content The file of next-word masks. */
  addMasks(content) {
    return opened(this.segment.masks, content, ({ masks }) => this.lexicon.lists.addMasks(masks));
  }

  /**
   * Returns the table pages that hold a card. Nearly always there is one.
   * @param {number} passage
   * @param {number} pageBytes
   */
  pagesOf(passage, pageBytes) {
    const start = this.#layout.offsets[passage];
    const first = Math.floor(start / pageBytes);
    const length = Math.ceil((start + this.#layout.sizes[passage]) / pageBytes) - first;
    return Array.from({ length }, (_, step) => first + step);
  }

  /**
   * Returns a card, from its pages or from the table that was downloaded.
   * @param {number} passage
   * @param {Bytes[]} [pages] The content of `pagesOf` it.
   */
  card(passage, pages) {
    const start = this.#layout.offsets[passage] % (this.table?.page_bytes ?? Infinity);
    const data = pages ? joined(pages) : this.#cards;
    return inflateCard(data.subarray(start, start + this.#layout.sizes[passage]));
  }
}

/**
 * @param {Record<string, Column>} columns
 * @param {Segment} segment
 * @returns {Layout}
 */
function layoutOf({ card_offsets, card_sizes, pages }, { cards }) {
  ensure(card_offsets.length === pages.length && card_sizes.length === pages.length);
  const [offsets, sizes] = [card_offsets.numbers(), card_sizes.numbers()];
  const room = "hint" in cards ? cards.pages * cards.page_bytes : cards.bytes;
  const largest = "hint" in cards ? cards.page_bytes * (READS_PER_ROUND - 1) : room;
  ensure(sizes.every((size, passage) => size <= largest && offsets[passage] + size <= room));
  return { offsets, sizes };
}

/**
 * Makes something of a file's columns, and names the file if that fails.
 * @template T
 * @param {File} file
 * @param {Bytes | Promise<Bytes>} content
 * @param {(columns: Record<string, Column>, notes: any) => T} make
 */
async function opened(file, content, make) {
  const data = await content;
  try {
    const { columns, notes } = await readColumns(data);
    return make(columns, notes);
  } catch (cause) {
    throw new DamagedError(
      `The snapshot file ${file.name} cannot be read. ` +
        "Reload the page, or ask the operator to run `hushfind reindex`.",
      { cause },
    );
  }
}
