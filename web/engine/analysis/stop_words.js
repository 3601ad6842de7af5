/** @file The first tier of the stop list in `stop_words.py`: words that weigh less in a query. */

import { termHash } from "./terms.js";

export const STOP_WORD_WEIGHT = 0.25;

const WORDS = `
about also an and any are as at be been between but by can could did do does for from had has have
how if in into is its of on or should so some such than that the their there these they this those
to was we were what when where which why with would
au aux avec dans de des du est et la le les que qui sont sur une
`;
export const STOP_TERMS = new Set(WORDS.trim().split(/\s/).map(termHash));
// Highlighting skips these too. They keep their weight because of `vitamin D` and `Schedule A`.
export const UNMARKED_TERMS = new Set([...STOP_TERMS, ...["a", "d", "l", "un"].map(termHash)]);
