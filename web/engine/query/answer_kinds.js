/** @file Tells from a question's first words what kind of thing would answer it. */

/** @import { Expected } from "../wire/search.js" */

const WHAT =
  "(?:what|which|quel(?:le)?s?) (?:(?:is|are|s|was|est|sont) (?:the|le|la|les|l) (?:[a-z]+ )?)?";
/** @type {[Expected, string][]} */
const KINDS = [
  ["period", `how (?:long|old|much time)|combien de temps|${WHAT}(?:duration|duree|delai)`],
  ["frequency", "how (?:often|frequently)"],
  ["number", "how many|combien de?"],
  ["amount", `how much|combien|${WHAT}(?:fee|cost|price|amount|montant|prix|cout)s?`],
  ["time", `when|quand|${WHAT}(?:deadline|date|year|annee)`],
  ["party", "who|whom|qui"],
  ["place", "where|ou"],
  ["reason", "why|pourquoi"],
];

/**
 * Returns what a question asks for, or nothing if any sentence may do.
 * @param {string[]} words Folded.
 */
export function expectedAnswer(words) {
  const text = words.map((word) => `${word} `).join("");
  return KINDS.find(([, start]) => text.match(`^(?:(?:for|by|to|pendant|a) )?(?:${start}) `))?.[0];
}
