/**
 * @file Runs the engine on the files of a static site. It touches no DOM.
 *
 * Every visitor fetches every file, in the same order, whatever they type. The index comes first,
 * and gives results with titles. The text follows, and adds snippets, spelling and phrases.
 */

import { fold } from "../engine/analysis/terms.js";
import { inflateBundle } from "../engine/index/cards.js";
import { FIRST_PAIR, merged } from "../engine/index/postings.js";
import { parseSearch } from "../engine/query/naming.js";
import { requireSearchable } from "../engine/query/parser.js";
import { Search } from "../engine/results/execution.js";
import { inflate, parseJson } from "../engine/runtime/streams.js";
import { TermReader } from "../engine/search/term_reader.js";
import { opened } from "../engine/snapshot/columns.js";
import { PostingLists } from "../engine/snapshot/posting_lists.js";
import { KnownLists, Snapshot } from "../engine/snapshot/reader.js";
import { amend } from "../engine/spelling/amendment.js";
import { label, needsVocabulary, unamended } from "../engine/spelling/labels.js";
import { Vocabulary } from "../engine/spelling/vocabulary.js";

/** @import { Card } from "../engine/index/cards.js" */
/** @import { Bytes } from "../engine/runtime/numbers.js" */
/** @import { SearchResult } from "../engine/wire/results.js" */
/** @import { File } from "../engine/wire/snapshot.js" */

/**
 * @typedef {object} Manifest `hub/snapshot/static_writer.py` describes its files.
 * @property {string} engine The name of this module's file.
 * @property {string} base How the pages' addresses begin in the index.
 * @property {string} root What links begin with instead. It may be relative to the manifest.
 * @property {File} catalogue
 * @property {File} postings
 * @property {File} titles
 * @property {File} vocabulary
 * @property {File[]} cards
 * @property {File[]} pairs
 */
/** @typedef {[url: string, title: string, description: string][]} Titles */

const LAST_WORD = /(?<!\S)[\p{L}][\p{L}\p{N}\p{M}._]+$/u;
const NO_TEXT = {
  ...{ author: "", text: "", tail: "", headings: [], boundaries: [], outline: [], definitions: [] },
  ...{ unlisted: 0, seen: null, preview: false, keywords: [], picture: null },
  ...{ via: "", like: "", citedAs: "" },
};

export class StaticSearcher {
  /** @type {?Vocabulary} */
  #vocabulary = null;
  /** @type {?Bytes} */
  #cards = null;
  /** @type {?PostingLists[]} */
  #pairs = null;
  #manifest;
  #folder;
  #snapshot;
  #titles;

  /**
   * Resolves once the index has come.
   * @param {Manifest} manifest
   * @param {URL} folder
   */
  static async open(manifest, folder) {
    const cards = { name: "", bytes: manifest.cards.reduce((sum, { bytes }) => sum + bytes, 0) };
    const segment = { ...manifest, cards, removed: null, directory: null };
    /** @param {File} file */
    const fetchIndex = async (file) => (file === cards ? new Uint8Array() : download(file, folder));
    const [snapshot, titles] = await Promise.all([
      Snapshot.open([segment], fetchIndex),
      download(manifest.titles, folder).then((bytes) => inflate(bytes, Infinity)),
    ]);
    return new StaticSearcher(manifest, folder, snapshot, parseJson(titles));
  }

  /**
   * @param {Manifest} manifest
   * @param {URL} folder
   * @param {Snapshot} snapshot
   * @param {Titles} titles
   */
  constructor(manifest, folder, snapshot, titles) {
    this.#manifest = manifest;
    this.#folder = folder;
    this.#snapshot = snapshot;
    this.#titles = titles;
  }

  /**
   * Fetches all that it still lacks.
   * @param {() => void} onPart Called whenever results may have become better.
   */
  async loadText(onPart) {
    /** @param {File} file */
    const get = (file) => download(file, this.#folder);
    this.#vocabulary ??= await Vocabulary.open(this.#snapshot.described, get);
    onPart();
    if (!this.#cards) {
      const parts = await Promise.all(this.#manifest.cards.map(get));
      this.#cards = new Uint8Array(await new Blob(parts).arrayBuffer());
    }
    onPart();
    const passages = this.#snapshot.catalogue.pages.length;
    this.#pairs ??= await Promise.all(
      this.#manifest.pairs.map((file) =>
        opened(file, get(file), (columns) => new PostingLists(columns, passages)),
      ),
    );
  }

  /**
   * Returns the results, or null if they could be wrong until more has been fetched.
   * @param {string} text Its last word may be unfinished.
   * @param {number} limit
   * @returns {Promise<?SearchResult>}
   */
  async search(text, limit) {
    requireSearchable(text);
    const [snapshot, vocabulary, cards] = [this.#snapshot, this.#vocabulary, this.#cards];
    const typed = parseSearch(this.#isUnfinished(text) ? `${text}*` : text);
    const query = vocabulary ? amend(typed, vocabulary) : unamended(typed);
    const lists = new StaticLists(snapshot, this.#pairs);
    const termReader = new TermReader(snapshot.catalogue, lists, snapshot.largeDocuments);
    const search = new Search(termReader, query.request, snapshot.identity);
    if (lists.lackedPairs || (!cards && search.wantedForCounts(1).length)) return null;
    await search.readAll((passages) => this.#read(passages, cards), 0, limit);
    const found = { ...search.result(0, limit), incomplete: false };
    if (!vocabulary && needsVocabulary(query.request, found)) return null;
    const root = new URL(this.#manifest.root, this.#folder).href;
    for (const shown of found.hits.flatMap((hit) => [hit, ...hit.copies])) {
      shown.link &&= root + shown.link.slice(this.#manifest.base.length);
    }
    return label(found, query);
  }

  /**
   * Says whether a text ends in no word of the site's, but in the start of one.
   * @param {string} text
   */
  #isUnfinished(text) {
    const key = fold(LAST_WORD.exec(text)?.[0] ?? "");
    const longer = key && this.#vocabulary ? [...this.#vocabulary.starting(key)] : [];
    return longer.length > 0 && !longer.includes(key) && text.split('"').length % 2 === 1;
  }

  /**
   * Returns the passages' cards. Until the text has come, each has only its document's title.
   * @param {number[]} passages
   * @param {?Bytes} cards
   * @returns {Promise<Map<number, Card>>}
   */
  async #read(passages, cards) {
    /** @type {Map<number, ReturnType<typeof inflateBundle>>} */
    const bundles = new Map();
    /** @param {number} passage */
    const card = async (passage) => {
      if (!cards) {
        const document = this.#snapshot.catalogue.documentOf[passage];
        const [url, title, description] = this.#titles[document - 1];
        return { ...NO_TEXT, url, title, description };
      }
      const { start, end, line } = this.#snapshot.locate(passage);
      const bundle = bundles.get(start) ?? inflateBundle(cards.subarray(start, end));
      bundles.set(start, bundle);
      return (await bundle)(line);
    };
    const read = await Promise.all(passages.map(card));
    return new Map(passages.map((passage, at) => [passage, read[at]]));
  }
}

/** The lists of words, and those of pairs once they have come. */
class StaticLists extends KnownLists {
  lackedPairs = false;
  #pairs;
  #documentOf;

  /**
   * @param {Snapshot} snapshot
   * @param {?PostingLists[]} pairs
   */
  constructor(snapshot, pairs) {
    super(snapshot);
    this.#pairs = pairs;
    this.#documentOf = snapshot.catalogue.documentOf;
  }

  /**
   * @param {number} term
   * @param {number} field
   */
  postings(term, field) {
    if (term < FIRST_PAIR) return super.postings(term, field);
    this.lackedPairs ||= !this.#pairs;
    const pieces = (this.#pairs ?? []).flatMap((lists) => lists.postings(term, field, 0) ?? []);
    return merged(pieces, this.#documentOf);
  }
}

/**
 * The browser checks the content, so a copy in its cache is good however old it is.
 * @param {File} file
 * @param {URL} folder
 */
async function download({ name }, folder) {
  const digest = (name.match(/../g) ?? []).map((digits) => parseInt(digits, 16));
  const integrity = `sha256-${btoa(String.fromCharCode(...digest))}`;
  const url = new URL(`hushfind-${name.slice(0, 16)}.bin`, folder);
  // A cache may also hold a failure, from the middle of an upload.
  const response = await fetch(url, { integrity, cache: "force-cache" }).catch(() =>
    fetch(url, { integrity, cache: "reload" }),
  );
  return new Uint8Array(await response.arrayBuffer());
}
