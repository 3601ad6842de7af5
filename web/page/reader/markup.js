/** @file The French of the reader in `index.html`. */

export const markup = {
  Contents: "Sommaire",
  "All hits": "Occurrences",
  "Find in this document": "Chercher dans ce document",
  "Previous hit": "Occurrence précédente",
  "Next hit": "Occurrence suivante",
  "Text of the document": "Texte du document",
  "Copy link": "Copier le lien",
  "In hashed mode the server sees what you read here.":
    "En mode haché, le serveur voit ce que vous lisez ici.",
  "This could not be read": "Lecture impossible",
};
