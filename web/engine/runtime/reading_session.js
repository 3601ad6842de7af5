/**
 * @file Reads documents blindly for the reader, which only the browser has, with a query marked.
 *
 * A call makes one round of cards, and `open` one of postings before that, whatever it is asked
 * for and whatever it holds. It reports a failure only once its rounds have left.
 */

import { termHash } from "../analysis/terms.js";
import { DamagedError, SearchError } from "../errors.js";
import { outline, outlinePassages } from "../index/card_sections.js";
import { COUNT, Field } from "../index/postings.js";
import { filterValue } from "../query/parser.js";
import { DocumentReader, Marker } from "../results/reading.js";
import { READS_PER_ROUND } from "../wire/snapshot.js";
import { pagesWanted } from "../blind/needs.js";
import { QuerySession } from "../blind/query_session.js";

/** @import { Loaded } from "./snapshot_loader.js" */
/** @import { Aim } from "../wire/reading.js" */
/** @import { SearchRequest } from "../wire/search.js" */
/** @import { Trip } from "../blind/rounds.js" */

const OWN_ADDRESS = 2; // The count in `Field.PLACE`. A folder or a host above a document has 1.
const LABEL_PAGES = 3;
const MAX_NAMESAKES = 4; // Addresses that differ only in case, scheme, `www.` or a last slash.
const GONE =
  "No document can be found at this address. It may have been removed or moved: search for it.";
const PARTLY_READ =
  "This address is also that of a very large site or folder, so its page cannot be opened from " +
  "a link. Search for it, and open it from its result.";

export class ReadingSession {
  #loaded;
  #words;
  /** It is apart from any search's, so that reading changes no page of results. */
  #cards;
  /** @type {?Marker} */
  #marker = null;

  /**
   * @param {Loaded} loaded
   * @param {SearchRequest} request
   * @param {QuerySession} [searched] A search for the same request, whose postings will do.
   */
  constructor(loaded, request, searched) {
    this.#loaded = loaded;
    this.#cards = new QuerySession(loaded.snapshot, request);
    this.#words = searched ?? this.#cards;
    this.snapshot = loaded.snapshot;
    this.request = request;
  }

  /**
   * Finds a document by its address, and reads in it.
   * @param {string} url
   * @param {Aim} aim
   * @param {Trip} trip
   */
  async open(url, aim, trip) {
    const { postings, cards } = this.#loaded;
    const { catalogue } = this.snapshot;
    const terms = [termHash(filterValue("site", url.replace(/^.*?:\/\//, "")))];
    const wanted = await settled(() => this.#postingsWanted(terms, aim));
    if (postings) {
      const order = { opening: true, next: cards };
      this.#words.takePostings(await postings.read(wanted.value ?? [], trip, order));
    }
    const [documents, readers] = await this.#round(trip, async () => {
      if (wanted.error) throw wanted.error;
      const documents = await this.#documentsAt(terms[0]);
      const readers = await Promise.all(documents.map((each) => this.#reader(each, aim)));
      const lists = readers.map((reader) => reader.wanted());
      const leading = lists.flatMap((list, at) => list[0] ?? catalogue.first[documents[at]]);
      return [[...leading, ...lists.flat()], /** @type {const} */ ([documents, readers])];
    });
    for (const [at, reader] of readers.entries()) {
      const card = await this.#cards.card(reader.wanted()[0] ?? catalogue.first[documents[at]]);
      if (card?.url !== url) continue;
      return { document: documents[at], excerpt: await this.#excerpt(reader) };
    }
    throw new SearchError((await this.#words.termReader()).unread(terms) ? PARTLY_READ : GONE);
  }

  /**
   * @param {number} document
   * @param {Aim} aim
   * @param {Trip} trip
   */
  async read(document, aim, trip) {
    const reader = await this.#round(trip, async () => {
      const reader = await this.#reader(document, aim);
      return [reader.wanted(), reader];
    });
    return this.#excerpt(reader);
  }

  /**
   * Returns a document's outline, or null if that takes another call.
   * @param {number} document
   * @param {Trip} trip
   */
  async outline(document, trip) {
    const [first, end] = this.snapshot.catalogue.bounds(document);
    const passages = outlinePassages(end - first).map((index) => first + index);
    await this.#round(trip, async () => [passages, null]);
    const cards = await Promise.all(passages.map((passage) => this.#cards.card(passage)));
    return cards.every(Boolean) ? outline(cards, end - first) : null;
  }

  /**
   * Makes a round of cards, even if choosing them met damage, which a server could have placed.
   * @template T
   * @param {Trip} trip
   * @param {() => Promise<[passages: number[], outcome: T]>} choose
   */
  async #round(trip, choose) {
    const { cards } = this.#loaded;
    const { value, error } = await settled(choose);
    if (cards) this.#cards.takeCards(await cards.read(this.#cards.pagesFor(value?.[0] ?? []), trip));
    if (!value) throw error;
    return value[1];
  }

  /** @param {DocumentReader} reader */
  #excerpt(reader) {
    return reader.excerpt((passage) => this.#cards.card(passage));
  }

  /**
   * @param {number} document
   * @param {Aim} aim
   */
  async #reader(document, aim) {
    this.#marker ??= new Marker(await this.#words.termReader(), this.request);
    const quote = aim.quote && new Marker(await this.#words.termReader(), aim.quote);
    return new DocumentReader(this.#marker, document, aim, quote);
  }

  /**
   * The address comes first, and then the label. The words and the quote share the rest.
   * @param {number[]} address Its term.
   * @param {Aim} aim
   */
  async #postingsWanted(address, { labels, quote }) {
    const termReader = await this.#words.termReader();
    const clauses = [...this.request.clauses, ...(quote?.clauses ?? [])];
    const shared = pagesWanted(termReader, { clauses, filters: [] });
    return termReader.lists.records.map((records, table) => {
      const labelled = [...records.lacking(labels.map((term) => parseInt(term, 16)))];
      const pages = [...records.lacking(address), ...labelled.slice(0, LABEL_PAGES)];
      return [...new Set([...pages, ...shared[table]])].slice(0, READS_PER_ROUND);
    });
  }

  /** @param {number} term That of an address. */
  async #documentsAt(term) {
    const { lists, catalogue } = await this.#words.termReader();
    const { passages = [], values = [] } = lists.postings(term, Field.PLACE) ?? {};
    const own = [...passages].filter((_, at) => (values[at] & COUNT) === OWN_ADDRESS);
    return own.slice(0, MAX_NAMESAKES).map((passage) => catalogue.documentOf[passage]);
  }
}

/**
 * Returns what some work gives, or the damage that it met.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<{ value?: T, error?: DamagedError }>}
 */
async function settled(work) {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof DamagedError) return { error };
    throw error;
  }
}
