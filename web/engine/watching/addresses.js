/** @file What `site:` names in a watch: a label, host, folder or page, as typed or pasted. */

import { FILE_LINK } from "../query/filters.js";
import { filterValue, percentDecoded } from "../query/text.js";
import { urlPlaces } from "../search/filters.js";
import { isFolderUrl } from "../wire/search.js";

/** @import { WatchedSite } from "../wire/changes.js" */

const USUAL_PORT = /^([^/]*):(?:80|443)(?=\/|$)/;
const INDEX = /\/index\.(?:html?|php)$/;
// What mail, adverts and signed downloads add to a link.
const DECORATION = /^(?:utm_[^=]*|[a-z]+clid|mc_[ce]id|_g[al]|x-(?:amz|goog)-[^=]*)=/;
const FOLDER = /^folder:\/\/([0-9]+)\/?/;

/** The value of one `site:`. */
export class Address {
  #name;
  #parts;

  /** @param {string} typed */
  constructor(typed) {
    this.typed = typed;
    this.#name = filterValue("site", typed);
    this.#parts = partsOf(typed);
  }

  /**
   * Says whether it names this very document. A folder's file may be named by its path.
   * @param {string} url
   */
  isPage(url) {
    const [{ path, query }, own] = [documentAt(url), this.#parts];
    if (isFolderUrl(url) && !isFolderUrl(own.path)) {
      return `/${own.path}`.endsWith(path.replace(FOLDER, "/"));
    }
    return path === own.path && query === own.query;
  }

  /**
   * Says whether it names a document, its site, or anything above it.
   * @param {string} url
   * @param {string} label
   */
  holds(url, label) {
    const [{ path, places }, own] = [documentAt(url), this.#parts];
    if (this.#name === filterValue("site", label) || places.includes(this.#name)) return true;
    if (this.isPage(url)) return true;
    const whole = isFolderUrl(own.path) ? path : path.replace(FOLDER, "");
    return !own.query && !own.isIndex && whole.startsWith(`${own.path}/`);
  }

  /**
   * Says whether another names all that this one does.
   * @param {Address} other
   */
  isWithin(other) {
    const isNarrower = other.#parts.isIndex && !this.#parts.isIndex;
    return !isNarrower && other.holds(resolved(this.typed) ?? "", this.typed);
  }

  /**
   * Says whether a site could ever have a document that it names.
   * @param {WatchedSite} site
   */
  mayBeOn({ label, places = [] }) {
    if (this.#name === filterValue("site", label)) return true;
    return !places.length || places.some((place) => !place || this.#mayBeAt(place));
  }

  /** @param {string} place */
  #mayBeAt(place) {
    const [{ path }, own] = [partsOf(place), this.#parts.path];
    if (!isFolderUrl(path)) {
      // A linked file may be anywhere on the host.
      return documentAt(`https://${path.split("/")[0]}/`).places.includes(own.split("/")[0]);
    }
    if (isFolderUrl(own)) return FOLDER.exec(path)?.[1] === FOLDER.exec(own)?.[1];
    return `/${own}/`.includes(`${path.replace(FOLDER, "/")}/`);
  }
}

/** @type {ReturnType<typeof partsOf> & { url: string, places: string[] } | undefined} */
let lastDocument;

/**
 * Every watch asks about one document before any asks about the next.
 * @param {string} url
 */
function documentAt(url) {
  if (lastDocument?.url !== url) {
    const places = urlPlaces(url).map((place) => filterValue("site", place));
    lastDocument = { url, places, ...partsOf(url) };
  }
  return lastDocument;
}

/**
 * Returns its host and path, its query, and whether it names a folder's index page.
 * @param {string} typed
 */
function partsOf(typed) {
  let address = typed.replace(/^[<>]+|(?<![<>])[<>]+$/g, "").replaceAll("\\", "/");
  const link = FILE_LINK.exec(address);
  if (link) address = percentDecoded(link[1]);
  if (!/^[/.~]/.test(address)) address = resolved(address) ?? address;
  const [written, ...query] = address.split("#")[0].split("?");
  const path = filterValue("site", percentDecoded(written))
    .replace(USUAL_PORT, "$1")
    .replace(/^(?:file:\/\/)?[.~]*/, "");
  const fields = query.join("?").replaceAll("+", " ").split("&");
  const kept = fields
    .map((each) => filterValue("site", percentDecoded(each)))
    .filter((each) => each && !DECORATION.test(each));
  return { path: path.replace(INDEX, ""), query: kept.sort().join("&"), isIndex: INDEX.test(path) };
}

/** @param {string} address */
function resolved(address) {
  try {
    const { href } = new URL(address.includes("://") ? address : `https://${address}`);
    return /^https?:/.test(href) ? href : null;
  } catch {
    return null;
  }
}
