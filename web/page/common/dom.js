/** @file Builds elements. A string only ever becomes a text node, so crawled markup stays text. */

/** @typedef {Node | string | false | null | undefined} Child What is absent is left out. */
/** @typedef {Record<string, string | number | null>} Attributes Null leaves one out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {(event: Event) => void} press
 */
export function button(label, press, className = "pill") {
  const made = element("button", { class: className }, label);
  made.addEventListener("click", press);
  return made;
}

/**
 * Returns a copy of one of the page's templates, with more children at its end.
 * @param {string} id
 * @param {Child[]} children
 */
export function fromTemplate(id, ...children) {
  const { content } = /** @type {HTMLTemplateElement} */ (byId(id));
  return fill(document.importNode(content.children[0], true), {}, children);
}

/**
 * Has the browser save a file that was made on the page.
 * @param {Blob} file
 * @param {string} name
 */
export function saveFile(file, name) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces what one region of the page shows.
 * @param {string} id
 * @param {Child[]} children
 */
export function show(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(parent, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) parent.setAttribute(name, String(value));
  }
  for (const child of children) if (child) parent.append(child);
  return parent;
}
