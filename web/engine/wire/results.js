/** @file What a search returns. `hushfind/wire/results.py` describes every field. */

/** @import { Facet, SearchRequest, Tab } from "./search.js" */

/** @typedef {[start: number, end: number]} Mark Counted in code points. */
/**
 * @typedef {object} Word
 * @property {string} term
 * @property {number} documents
 * @property {number} shortened_by
 * @property {boolean} corrected
 * @property {boolean} common It counts only in titles and phrases, and `documents` is a bound.
 * @property {boolean} partial
 * @property {string} text A prefix ends in `*`.
 * @property {?string} typed What was typed, if this is a correction of that.
 */
/** @typedef {{ rows: string[], shown: number, detail: string[], pages: ?number[] }} PageMap */
/** @typedef {{ site: string, type: string, url: ?string, link: ?string, place?: Place }} Copy */
/**
 * @typedef {object} Quotation What the API calls an answer.
 * @property {"definition" | "sentence"} kind
 * @property {string} text
 * @property {Mark[]} marks
 * @property {string} url
 * @property {string} link
 * @property {string} title
 * @property {?string} label
 * @property {?string} section
 * @property {?string} language
 */
/**
 * @typedef {object} SectionMatch
 * @property {?string} label
 * @property {?string} heading
 * @property {string} link
 * @property {number} passage
 * @property {number} line
 * @property {number} matches
 * @property {number[]} words
 * @property {boolean} continued
 */
/**
 * @typedef {object} Hit
 * @property {string} url
 * @property {string} link
 * @property {?string} preview Fetching it tells the server which document.
 * @property {string} title
 * @property {Mark[]} title_marks
 * @property {string} snippet
 * @property {Mark[]} marks
 * @property {?string} section
 * @property {?string} label
 * @property {string} cited_as
 * @property {string[]} headings
 * @property {number} line
 * @property {SectionMatch[]} sections
 * @property {string} citation
 * @property {?string} seen
 * @property {?number} page
 * @property {?string} author
 * @property {?string} published
 * @property {string} site
 * @property {string} type
 * @property {?string} language
 * @property {?string} category
 * @property {number} score
 * @property {Record<string, number>} parts
 * @property {number[]} missing
 * @property {number[]} related
 * @property {string[]} keywords
 * @property {?string} like
 * @property {Copy[]} copies
 * @property {?{ data: string, page: string }} thumbnail
 * @property {PageMap} map
 * @property {Place} [place] Only in blind mode.
 */
/** @typedef {{ value: string, count: number, unchecked: number }} Count */
/**
 * @typedef {object} SearchResult
 * @property {Hit[]} hits
 * @property {number} pending
 * @property {number} total
 * @property {number} unchecked
 * @property {Word[]} words
 * @property {Partial<Record<Facet, Count[]>>} facets
 * @property {boolean} dated
 * @property {?Quotation} answer
 * @property {?Quotation[]} definitions Empty if there is none, and null if none was asked for.
 * @property {number} definitions_pending How many more passages have one for this page.
 * @property {number} definitions_later How many more have one for later pages.
 * @property {boolean} incomplete
 * @property {boolean} partial
 * @property {boolean} truncated The query was too long, or a `prefix*` may stand for more words.
 * @property {?string} suggestion The whole query with its spelling corrected, applied or not.
 * @property {?string} understood The query with each connector and bracket written out.
 * @property {import("../query/notices.js").Notice[]} notices
 */

/**
 * @typedef {object} SiteSummary
 * @property {string} label
 * @property {number} documents
 * @property {?string} url
 * @property {?string} title
 * @property {?string} description
 */
/**
 * @typedef {object} Collection
 * @property {number} documents
 * @property {SiteSummary[]} sites
 * @property {Partial<Record<Tab, number>>} tabs
 * @property {boolean} crawling
 * @property {boolean} history
 */

// The rest never travel. They are what `search.js` gives its callers.

/** @typedef {"blind" | "hashed"} Mode */
/** @typedef {{ snapshot: string, request: SearchRequest, document: number }} Place Opaque. */
/** @typedef {(done: number, total: number) => void} OnProgress In bytes, or a list's rounds. */
/**
 * @typedef {object} Cost What is cached does not count.
 * @property {number} firstBytes To download before the first search.
 * @property {number} searchBytes Its rounds, there and back; 0 if nothing is read blindly.
 */
/**
 * @typedef {object} Round A round of blind reads, as it left.
 * @property {string} method
 * @property {string} url
 * @property {number} bytes
 * @property {number} answerBytes
 * @property {string} sample The first 32 bytes, in hex.
 */
/** @typedef {Round | { method: string, url: string, body: string }} Sent */
/**
 * @typedef {object} Answer
 * @property {SearchResult} result With the words put back.
 * @property {Sent[]} requests
 * @property {Map<string, string>} words What each hash of the query stands for.
 */
/**
 * @typedef {object} Passage
 * @property {number} index Counted from 0.
 * @property {number} count How many passages the document has.
 * @property {?number} page
 * @property {string} url
 * @property {string} link
 * @property {string} title
 * @property {?string} language
 * @property {string} text
 * @property {Mark[]} marks
 * @property {number[]} headings Which lines of the text are headings, counted from 0.
 * @property {?string} section The heading that its first line stands under, or is.
 */
/** @typedef {{ passage: Passage, requests: Sent[] }} Reading */

/** @typedef {Answer & { retired: boolean }} Step `retired`: a new index has ended the list. */

export {};
