/**
 * @file Makes the visit's first `Searcher`, in the mode that the visitor last chose.
 *
 * `index.html` runs it first, so that the engine and the snapshot are on their way while the rest
 * of the page arrives and is drawn.
 */

import { isSupported } from "../../engine/runtime/browser.js";
import { Searcher } from "../../search.js";
import { recall } from "../common/storage.js";

/** @import { Mode } from "../../engine/wire/results.js" */

/** @param {Mode} mode */
export const newSearcher = (mode) => new Searcher(new URL(".", location.href), { mode });

export const firstSearcher = newSearcher(recall("mode") === "hashed" ? "hashed" : "blind");

// The page's own call of `load` joins this one, and reports a failure.
if (isSecureContext && isSupported()) firstSearcher.load().catch(() => {});
