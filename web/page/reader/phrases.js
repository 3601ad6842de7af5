/** @file The phrases of the reader, in English and French. */

export const english = {
  passage: "Passage {place} of {count}",
  openOriginal: "Open the original, which tells whoever serves it",
};

/** @type {typeof english} */
export const french = {
  passage: "Passage {place} sur {count}",
  openOriginal: "Ouvrir l’original, ce que verra son hébergeur",
};
