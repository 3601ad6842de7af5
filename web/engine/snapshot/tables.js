/** @file A table that is read blindly, as its pages laid end to end. */

import { joined } from "../runtime/numbers.js";

/** @import { Bytes } from "../runtime/numbers.js" */
/** @import { BlindTable } from "../wire/snapshot.js" */

/** @typedef {Map<number, Bytes>} Pages Those that have been read, by number. */

export class Table {
  /**
   * @param {BlindTable} shape
   * @param {Bytes} hint
   */
  constructor(shape, hint) {
    this.shape = shape;
    this.size = shape.pages * shape.page_bytes;
    this.hint = hint;
  }

  /**
   * Returns the pages that hold a stretch of bytes.
   * @param {number} start
   * @param {number} end
   */
  pagesOf(start, end) {
    const first = Math.floor(start / this.shape.page_bytes);
    const length = Math.ceil(end / this.shape.page_bytes) - first;
    return Array.from({ length }, (_, step) => first + step);
  }

  /**
   * Returns a stretch of bytes, if all its pages have been read.
   * @param {Pages} pages
   * @param {number} start
   * @param {number} end
   */
  stretch(pages, start, end) {
    const numbers = this.pagesOf(start, end);
    if (!numbers.every((number) => pages.has(number))) return null;
    const skipped = start % this.shape.page_bytes;
    const whole = joined(numbers.flatMap((number) => pages.get(number) ?? []));
    return whole.subarray(skipped, skipped + end - start);
  }
}
