/**
 * @file Makes a tree of a query's words, connectors and brackets, and writes the tree out again.
 *
 * OR binds tightest, then `/5`, `/s` and `/p`, then AND, then NOT.
 */

import { MAX_NESTING, MAX_OPERANDS } from "../wire/search.js";
import { note } from "./notices.js";

/** @import { Distance, Occur } from "../wire/search.js" */
/** @import { Notice } from "./notices.js" */
/** @import { Part } from "./tokens.js" */

/**
 * @typedef {object} Node A word or phrase, or what one kind of connector joins.
 * @property {"word" | "OR" | "near" | "AND"} kind
 * @property {Node[]} children Only AND has excluded ones.
 * @property {Occur} occur
 * @property {Part} [part]
 * @property {boolean} [title]
 * @property {Distance[]} [distances]
 */
/** @typedef {Node | Part} Item An operand or a connector. */

const SIGNS = { should: "", must: "+", not: "-" };

/**
 * Returns the parts less the brackets that have no partner, and how deep the rest go.
 * @param {Part[]} parts
 * @param {Notice[]} notices
 */
export function balanced(parts, notices) {
  const [opened, stray] = /** @type {Part[][]} */ ([[], []]);
  for (const part of parts) {
    if (part.kind === "(") opened.push(part);
    if (part.kind === ")" && !opened.pop()) stray.push(part);
  }
  for (const [first] of [stray, opened]) if (first) note(notices, "bracket", first.kind);
  const dropped = new Set([...stray, ...opened]);
  const kept = parts.filter((part) => !dropped.has(part));
  let level = 0;
  const levels = kept.map(({ kind }) => (level += +(kind === "(") - +(kind === ")")));
  return { kept, depth: levels.reduce((most, each) => Math.max(most, each), 0) };
}

/** @param {Part[]} parts */
export function withoutBrackets(parts) {
  return parts.filter(({ kind }) => kind !== "(" && kind !== ")");
}

/**
 * Says whether every word is required. If not, its brackets are only punctuation.
 * @param {Part[]} parts
 */
export function isBoolean(parts) {
  const hasOr = parts.some(({ kind }) => kind === "OR");
  return parts.some(
    ({ kind, name, occur }) =>
      ["AND", "NOT", "near"].includes(kind) ||
      name === "title" ||
      (kind === "(" && (hasOr || occur !== "should")),
  );
}

/**
 * Returns the AND of all that balanced parts ask for.
 * @param {Part[]} parts
 * @param {Notice[]} notices
 */
export function tree(parts, notices) {
  /** @type {{ occur: Occur, title: boolean, items: Item[] }[]} */
  const levels = [{ occur: "should", title: false, items: [] }];
  for (const part of parts) {
    const [{ kind, occur }, level] = [part, levels[levels.length - 1]];
    const title = level.title || part.name === "title";
    if (kind === "(") levels.push({ occur, title, items: [] });
    else if (kind === ")") {
      levels.pop();
      const children = conjuncts(level.items, notices);
      if (children.length) levels.at(-1)?.items.push({ ...allOf(children), occur: level.occur });
    } else level.items.push(kind === "word" ? { kind, children: [], occur, part, title } : part);
  }
  return nodeOf("AND", conjuncts(levels[0].items, notices));
}

/**
 * Says whether a tree has more levels than a request can hold.
 * @param {Node} root
 */
export function isTooDeep(root) {
  /** @type {(node: Node) => number} */
  const nesting = ({ kind, children }) => +(kind === "AND") + Math.max(0, ...children.map(nesting));
  return nesting(root) - 1 > MAX_NESTING;
}

/**
 * Returns what a node's OR joins, or else the node.
 * @param {Node} node
 */
export function alternatives(node) {
  return node.kind === "OR" ? node.children : [node];
}

/**
 * Returns a query that means the same, with each connector and bracket written out.
 * @param {Node} node
 * @param {boolean} isStrict
 * @returns {string}
 */
export function described({ kind, children, occur, part, title, distances }, isStrict) {
  if (part) {
    const text = part.quoted ? `"${part.value}"` : part.value.replaceAll('"', "");
    const name = title ? "title" : part.name;
    return (isStrict ? "" : SIGNS[occur]) + (name && `${name}:`) + text;
  }
  const isAlone = kind === "AND" && children.length === 1 && children[0].occur !== "not";
  const texts = children.map((child) => {
    const text = described(child, isStrict);
    return isStrict && !child.part && !isAlone ? `(${text})` : text;
  });
  if (kind === "OR") return texts.join(" OR ");
  if (distances) {
    const signs = distances.map((each) => (typeof each === "string" ? each[0] : each));
    return texts.map((text, at) => (at ? ` /${signs[at - 1]} ${text}` : text)).join("");
  }
  if (!isStrict) return texts.join(" ");
  const wanted = texts.filter((_, at) => children[at].occur !== "not").join(" AND ");
  const unwanted = texts.filter((_, at) => children[at].occur === "not");
  return [wanted, ...unwanted].join(" NOT ").replace(/^ +/, "");
}

/** @type {(kind: Node["kind"], children: Node[]) => Node} */
const nodeOf = (kind, children) => ({ kind, children, occur: "should" });

/**
 * @param {Item} [item]
 * @returns {item is Node}
 */
const isNode = (item) => Boolean(item && "children" in item);

/** @type {(item: Item | undefined, kind: string) => boolean} */
const isA = (item, kind) => !isNode(item) && item?.kind === kind;

/** @param {Node[]} nodes */
function allOf(nodes) {
  return nodes.length === 1 && nodes[0].occur !== "not" ? nodes[0] : nodeOf("AND", nodes);
}

/**
 * Returns all that one pair of brackets requires or excludes.
 * @param {Item[]} items
 * @param {Notice[]} notices
 * @returns {Node[]}
 */
function conjuncts(items, notices) {
  /** @type {Node[][]} Each but the first follows a NOT. */
  const runs = [[]];
  for (const item of joinNear(joinAlternatives(connected(items, notices)), notices)) {
    if (item.kind === "NOT") runs.push([]);
    if (!isNode(item)) continue;
    if (item.occur === "not") runs[0].push(item);
    else runs.at(-1)?.push(...(item.kind === "AND" ? item.children : [item]));
  }
  return runs.flatMap((run, at) => (at ? [{ ...allOf(run), occur: "not" }] : run));
}

/**
 * Leaves out the connectors that lack an operand. Only AND takes one with a `-`.
 * @param {Item[]} items
 * @param {Notice[]} notices
 */
function connected(items, notices) {
  /** @type {Item[]} */
  const kept = [];
  for (const [at, item] of items.entries()) {
    if (!isNode(item)) {
      const { kind } = item;
      const skipsNot = (kind === "AND" || kind === "OR") && isA(items[at + 1], "NOT");
      const after = items[at + 1 + +skipsNot];
      const sides = kind === "NOT" ? [after] : [kept.at(-1), after];
      if (!sides.every((side) => isNode(side) && (side.occur !== "not" || kind === "AND"))) {
        note(notices, "dangling", item.source);
        continue;
      }
    }
    kept.push(item);
  }
  return kept;
}

/** @param {Item[]} items */
function joinAlternatives(items) {
  /** @type {Item[]} */
  const joined = [];
  for (let item of items) {
    if (isNode(item) && isA(joined.at(-2), "OR") && isA(joined.at(-1), "NOT")) {
      joined.pop();
      item = nodeOf("AND", [{ ...item, occur: "not" }]);
    }
    const left = joined.at(-2);
    if (isNode(item) && isNode(left) && isA(joined.at(-1), "OR")) {
      const occur = left.occur === "must" || item.occur === "must" ? "must" : "should";
      const children = alternatives(left).concat(alternatives(item));
      joined.splice(-2, 2, { kind: "OR", children, occur });
    } else joined.push(item);
  }
  return joined;
}

/**
 * @param {Item[]} items
 * @param {Notice[]} notices
 */
function joinNear(items, notices) {
  /** @type {Item[]} */
  const joined = [];
  /** @type {?Node} The last that was made here. One in brackets cannot be added to. */
  let chain = null;
  for (const item of items) {
    const [left, connector] = [joined.at(-2), joined.at(-1)];
    if (isNode(connector) || connector?.kind !== "near" || !isNode(left) || !isNode(item)) {
      joined.push(item);
      continue;
    }
    /** @type {Node[]} */
    const operands = [...(left === chain ? left.children : [left]), item];
    const words = operands.flatMap(alternatives);
    const { title } = words[0];
    if (operands.length > MAX_OPERANDS || words.some((w) => !w.part || w.title !== title)) {
      note(notices, "operand", connector.source);
      joined.splice(-1, 1, item);
    } else {
      const distances = [...(left.distances ?? []), connector.distance ?? 1];
      joined.splice(-2, 2, (chain = { ...nodeOf("near", operands), title, distances }));
    }
  }
  return joined;
}
