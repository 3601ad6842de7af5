/** @file What the box says, in English and in French. */

const english = {
  search: "Search",
  loading: "Loading the index…",
  loadingText: "Loading the text…",
  failed: "The search could not load. Check your connection and reload the page.",
  none: "No results.",
  /** @type {(count: number, isBound: boolean) => string} */
  count: (count, isBound) =>
    `${isBound ? "Up to " : ""}${count.toLocaleString("en")} result${count === 1 ? "" : "s"}.`,
  corrected: "Searched for",
  suggestion: "Did you mean",
  missing: "Without:",
  copies: "Also at",
  more: "More results",
};

/** @type {typeof english} */
const french = {
  search: "Rechercher",
  loading: "Chargement de l’index…",
  loadingText: "Chargement du texte…",
  failed: "La recherche n’a pas pu se charger. Vérifiez la connexion et rechargez la page.",
  none: "Aucun résultat.",
  count: (count, isBound) =>
    `${isBound ? "Jusqu’à " : ""}${count.toLocaleString("fr")} résultat${count === 1 ? "" : "s"}.`,
  corrected: "Recherche de",
  suggestion: "Essayez",
  missing: "Sans :",
  copies: "Aussi à",
  more: "Plus de résultats",
};

/** @typedef {typeof english} Phrases */

/**
 * Returns those in the language of the text around an element.
 * @param {Element} place
 */
export function phrasesAt(place) {
  return /^fr\b/i.test(place.closest("[lang]")?.getAttribute("lang") ?? "") ? french : english;
}
