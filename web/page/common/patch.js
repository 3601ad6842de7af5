/** @file Redraws a region by changing only what differs, so focus and selections stay put. */

import { byId, element } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * As `show`. Siblings that can come and go need a `data-key`, and handlers must be `onclick`.
 * @param {string} id
 * @param {Child[]} children
 */
export function patch(id, ...children) {
  patchChildren(byId(id), element("div", {}, ...children));
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of shown.childNodes) {
    if (!spare.get(identity(node))?.push(node)) spare.set(identity(node), [node]);
  }
  const nodes = [...wanted.childNodes].map((node) => {
    const old = spare.get(identity(node))?.shift();
    if (old) patchNode(old, node);
    return old ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = shown.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function patchNode(shown, wanted) {
  if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
  if (!(shown instanceof Element && wanted instanceof Element)) return;
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  if (shown instanceof HTMLElement && wanted instanceof HTMLElement) shown.onclick = wanted.onclick;
  patchChildren(shown, wanted);
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}
