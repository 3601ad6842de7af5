/** @file Refuses the queries that cannot be watched. */

import { SearchError } from "../errors.js";
import { scan } from "../query/parser.js";

/**
 * Throws if a query asks what changes do not say. `sort:` does no harm.
 * @param {string} query
 */
export function requireWatchable(query) {
  if (scan(query).some(({ option }) => option?.tab || option?.like)) {
    throw new SearchError(
      "A watch cannot use in: or like:, as changes do not say what kind a document is or " +
        "what it is like. Take that out of the query.",
    );
  }
}
