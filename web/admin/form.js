/** @file Adds or edits a site. Fields are named as in the API, and only changed ones are sent. */

import { byId, show } from "../page/common/dom.js";
import { announce, askFirst, dialog, onSubmit } from "./controls.js";
import { HubError, ask, change } from "./hub.js";
import * as wording from "./wording.js";

/** @import { Site } from "./wire.js" */

/** @typedef {HTMLInputElement} Field Or a text area or a menu, which are used alike. */

const { labels } = wording;
const SCOPING = ["include", "exclude", "file_hosts"];
const LINES = [...SCOPING, "ignore", "ignore_selectors"];
const NARROWING = [...SCOPING, "max_depth", "max_pages"];
const FOLDER = /^\s*(\/(?!\/)|~|[a-z]:[\\/]|\\\\|file:)/i;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

const form = /** @type {HTMLFormElement} */ (byId("site-form"));
const fields = [.../** @type {NodeListOf<Field>} */ (form.querySelectorAll("[name]"))];

// A field that is folded away cannot show what is wrong with it.
for (const field of fields) field.addEventListener("invalid", () => unfold(field));
fields[0].addEventListener("input", () => offerFor(FOLDER.test(fields[0].value) ? "folder" : "crawl"));

/**
 * @param {?Site} site Null adds one.
 * @param {Site[]} [known] The sites that there are already.
 */
export function openSiteForm(site, known = []) {
  form.reset();
  offer("when-new", !site);
  offerFor(site?.kind ?? "crawl");
  byId("when-known").hidden = !site;
  for (const field of fields) fill(field, site);
  const before = values();
  onSubmit(form, () => save(site, changesSince(before), known), pointAtField);
  show("site-title", site ? wording.editing(site) : labels.addSite);
  dialog("site-dialog").showModal();
  fields[site ? 1 : 0].focus();
}

/**
 * Shows only the options that work on a kind of site.
 * @param {Site["kind"]} kind
 */
function offerFor(kind) {
  offer("when-fetched", kind !== "import");
  offer("when-marked-up", kind !== "import");
  offer("when-folder", kind === "folder");
  offer("when-crawled", kind === "crawl");
}

/**
 * @param {string} id
 * @param {boolean} offered
 */
function offer(id, offered) {
  byId(id).hidden = /** @type {HTMLFieldSetElement} */ (byId(id)).disabled = !offered;
}

/**
 * @param {Field} field
 * @param {?Record<string, any>} site
 */
function fill(field, site) {
  // The API has no way back to a default, so an emptied field would change nothing.
  if (field.type === "number" || field.name === "label") field.required = site !== null;
  const value = site?.[field.name];
  if (value === undefined) return;
  if (field.type === "checkbox") field.checked = value;
  else field.value = [value].flat().join(LINES.includes(field.name) ? "\n" : ", ");
}

function values() {
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

/** @param {Field} field */
function valueOf({ name, type, value, checked }) {
  if (type === "checkbox") return checked;
  if (type === "number") return value ? Number(value) : null;
  if (name === "languages") return value.match(/[^\s,+]+/g) ?? [];
  if (LINES.includes(name)) return value.match(/\S(.*\S)?/g) ?? [];
  return value.trim();
}

/** @param {Record<string, unknown>} before */
function changesSince(before) {
  const offered = fields.filter((field) => field.matches(":enabled")).map(({ name }) => name);
  const changed = Object.entries(values()).filter(
    ([name, value]) => offered.includes(name) && JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  const { forget_certificate: forget, ca_certificate: pem, ...rest } = Object.fromEntries(changed);
  if (pem) return { ...rest, ca_certificate: certificatesIn(String(pem)) };
  return forget ? { ...rest, ca_certificate: "" } : rest;
}

/**
 * Returns the certificates alone, so that a private key beside them is never sent.
 * @param {string} pem
 */
function certificatesIn(pem) {
  const found = pem.match(CERTIFICATE);
  if (!found) throw new HubError(`ca_certificate: ${labels.notPem}`);
  return `${found.join("\n")}\n`;
}

/**
 * @param {?Site} site
 * @param {object} options
 * @param {Site[]} known
 */
async function save(site, options, known) {
  const path = site ? `sites/${site.id}` : "sites";
  const send = async () => {
    /** @type {Site} */
    const saved = await change(site ? "PATCH" : "POST", path, options);
    dialog("site-dialog").close();
    const wasKnown = known.some(({ id }) => id === saved.id);
    return site ? wording.saved(saved) : wording.added(saved, wasKnown);
  };
  /** @type {{ removed: number }} */
  const { removed } = NARROWING.some((name) => name in options)
    ? await ask("POST", site ? `${path}/preview` : "previews", options)
    : { removed: 0 };
  if (removed) askFirst(wording.narrowing(removed), send, "sites-title");
  else announce(await send());
}

/**
 * Goes to the field that a refusal names, and returns the refusal in the form's own words.
 * @param {string} message
 */
function pointAtField(message) {
  const [place = "", name] = message.match(/^(\w+)(?:\.\d+)?: /) ?? [];
  const field = fields.find((field) => field.name === name);
  if (!field) return message;
  unfold(field);
  field.focus();
  const caption = field.previousElementSibling ?? field.parentElement;
  return `${caption?.textContent?.split(":")[0].trim()}: ${message.slice(place.length)}`;
}

/** @param {Field} field */
function unfold(field) {
  field.closest("details")?.setAttribute("open", "");
}
