/** @file The workers' addresses. `package.json` has bundlers take `no_worker_scripts.js` instead. */

/** @type {?URL} */
export const SEARCH_WORKER = new URL("search_worker.js", import.meta.url);
/** @type {?URL} */
export const SPELLER_WORKER = new URL("speller_worker.js", import.meta.url);
