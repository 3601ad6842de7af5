/** @file Stands for `worker_scripts.js` in a bundle, where no module has an address of its own. */

export const SEARCH_WORKER = null;
export const SPELLER_WORKER = null;
