/** @file The phrases of the reader, in English and French. */

export const english = {
  passage: "Passage {place} of {count}",
  printedPage: "Page {page}",
  openOriginal: "Open the original, which tells whoever serves it",
  earlier: "Read what comes before",
  readOn: "Read on",
  nextHit: "Next hit",
  previousHit: "Previous hit",
  noHit: "This document has no hit for these words.",
  noLaterHit: "There is no later hit in this document.",
  noEarlierHit: "There is no earlier hit in this document.",
  notYet: "No hit as far as passage {place}. Press “{button}” to look further.",
  placeGone: "The document has changed, and this is only near the place that the link names.",
  noContents: "This document has no headings or numbered sections.",
  restOfContents: "These contents are long: read the rest",
  unlisted: {
    one: "{count} section is not listed, for lack of room.",
    other: "{count} sections are not listed, for lack of room.",
  },
  hitCount: { one: "{count} hit", other: "{count} hits" },
  matchCount: { one: "{count} hit in this document", other: "{count} hits in this document" },
  matchCountSoFar: { one: "{count} hit so far", other: "{count} hits so far" },
  moreMatches: "Look further",
  linkCopied: "The link to this place is copied. It holds your search too.",
  linkNotCopied: "The browser refused to copy. The link is in its address bar.",
};

/** @type {typeof english} */
export const french = {
  passage: "Passage {place} sur {count}",
  printedPage: "Page {page}",
  openOriginal: "Ouvrir l’original, ce que verra son hébergeur",
  earlier: "Lire ce qui précède",
  readOn: "Lire la suite",
  nextHit: "Occurrence suivante",
  previousHit: "Occurrence précédente",
  noHit: "Ces mots ne figurent pas dans ce document.",
  noLaterHit: "Il n’y a pas d’occurrence plus loin dans ce document.",
  noEarlierHit: "Il n’y a pas d’occurrence plus haut dans ce document.",
  notYet: "Aucune occurrence jusqu’au passage {place}. Appuyez sur « {button} » pour continuer.",
  placeGone: "Le document a changé : ceci n’est que proche de l’endroit désigné par le lien.",
  noContents: "Ce document n’a ni titres ni sections numérotées.",
  restOfContents: "Ce sommaire est long : lire le reste",
  unlisted: {
    one: "{count} section n’est pas listée, faute de place.",
    other: "{count} sections ne sont pas listées, faute de place.",
  },
  hitCount: { one: "{count} occurrence", other: "{count} occurrences" },
  matchCount: {
    one: "{count} occurrence dans ce document",
    other: "{count} occurrences dans ce document",
  },
  matchCountSoFar: { one: "{count} occurrence jusqu’ici", other: "{count} occurrences jusqu’ici" },
  moreMatches: "Chercher plus loin",
  linkCopied: "Le lien vers cet endroit est copié. Il contient aussi votre recherche.",
  linkNotCopied: "Le navigateur a refusé de copier. Le lien est dans sa barre d’adresse.",
};
