/** @file The phrases around a list of results, in English and French. */

export const english = {
  waiting: "No answer to this search yet. Still waiting…",
  answering: "The server is answering again",
  clearFilters: "Search without filters",

  results: { one: "{count} result", other: "{count} results" },
  noResults: "No results",
  upTo: "Up to {results}",
  soFar: "{results} so far",
  timeTaken: " in {milliseconds} ms",
  pages: "Pages of results",
  firstPage: "Go to the first page",
  previous: "Previous",
  next: "Next",
  more: "More",
  unchecked: {
    one: "{count} candidate not yet checked for the exact phrase.",
    other: "{count} candidates not yet checked for the exact phrase.",
  },
  uncheckedNote: "Only checked matches are listed, and counts are upper bounds.",
  partial: "Not all of the index fitted the rounds so far.",
  partialFor: "Not all of the index fitted the rounds so far, for {words}.",
  partialNote: "Results may be missing or out of order.",
  pending: {
    one: "This page needs more rounds for its last result.",
    other: "This page needs more rounds for up to {count} results.",
  },
  absent: "No document has {words}.",
  shortened: "No document has “{typed}”, so it was shortened to “{word}”.",
  corrected: "No document has “{typed}”; showing “{word}”.",
  onlyTitles: "Most documents have “{word}”, so it counts only in titles. Try +{word}.",
  incomplete: "The index is being rebuilt, so some documents may be missing.",
  widePrefix: "Not every word that begins so was searched for. Type more letters before the *.",
  truncated: "The query is longer than a search can be, so its last optional words were left out.",

  definition: "Definition, quoted from",
  sentence: "Quoted from",
  noDefinition: "No definition was found.",
  otherDefinitions: { one: "{count} other definition", other: "{count} other definitions" },
  sourcesPending: {
    one: "{count} more source defines it.",
    other: "{count} more sources define it.",
  },
  sourcesLater: {
    one: "{count} more source is on the next page.",
    other: "{count} more sources are on the next pages.",
  },
  aboutSite: "About this site",
  searchSite: "Search this site",
  lifted: "Moved up, as you chose it before",
  learned: { one: "{count} result remembered.", other: "{count} results remembered." },
  nothingLearned: "Nothing is remembered.",
  cannotLearn: "This browser denies storage, so nothing can be remembered.",

  exportCsv: "Export as CSV",
  exportLimit: "The file will have every result, up to {most}.",
  exportShows:
    "If that takes rounds, the server can tell from their number that you export, and roughly " +
    "how many results there are. It cannot tell which.",
  exportStart: "Start the export",
  exportStop: "Stop",
  exportStarting: "Exporting. Stay on these results.",
  exportProgress: "{total}, {count} read. Stay on these results.",
  exported: { one: "{count} result exported.", other: "{count} results exported." },
  exportNotWhole: "The list is not whole.",
  exportStopped: "It was stopped.",
  exportUnchecked: "Not every document could be checked. Narrow the search.",
  exportChanged: "The index changed meanwhile. Export again.",
  exportPastLimit: "An export takes {most} results. Split the search with filters.",
};

/** @type {typeof english} */
export const french = {
  waiting: "Pas encore de réponse à cette recherche. L’attente se poursuit…",
  answering: "Le serveur répond de nouveau",
  clearFilters: "Rechercher sans filtres",

  results: { one: "{count} résultat", other: "{count} résultats" },
  noResults: "Aucun résultat",
  upTo: "Jusqu’à {results}",
  soFar: "{results} pour l’instant",
  timeTaken: " en {milliseconds} ms",
  pages: "Pages de résultats",
  firstPage: "Aller à la première page",
  previous: "Précédente",
  next: "Suivante",
  more: "Poursuivre",
  unchecked: {
    one: "Il reste {count} document où vérifier l’expression exacte.",
    other: "Il reste {count} documents où vérifier l’expression exacte.",
  },
  uncheckedNote: "Seuls les résultats vérifiés sont affichés, et les nombres sont des maximums.",
  partial: "Les séries de lectures n’ont pas encore couvert tout l’index.",
  partialFor: "Les séries de lectures n’ont pas encore couvert tout l’index pour {words}.",
  partialNote: "Des résultats peuvent manquer ou être mal classés.",
  pending: {
    one: "Il faut d’autres séries de lectures pour le dernier résultat de cette page.",
    other: "Il faut d’autres séries de lectures pour au plus {count} résultats de cette page.",
  },
  absent: "Aucun document ne contient {words}.",
  shortened: "Aucun document ne contient « {typed} ». Le mot a donc été abrégé en « {word} ».",
  corrected: "Aucun document ne contient « {typed} ». Voici les résultats pour « {word} ».",
  onlyTitles:
    "La plupart des documents contiennent « {word} », qui ne compte donc que dans les titres. " +
    "Essayez +{word}.",
  incomplete: "L’index est en cours de reconstruction. Certains documents peuvent donc manquer.",
  widePrefix:
    "Les mots qui commencent ainsi n’ont pas tous été cherchés. Ajoutez des lettres avant le *.",
  truncated: "La requête dépasse la longueur permise. Ses derniers mots facultatifs sont omis.",

  definition: "Définition tirée de",
  sentence: "Extrait de",
  noDefinition: "Aucune définition n’a été trouvée.",
  otherDefinitions: { one: "{count} autre définition", other: "{count} autres définitions" },
  sourcesPending: {
    one: "{count} autre source en donne une définition.",
    other: "{count} autres sources en donnent une définition.",
  },
  sourcesLater: {
    one: "{count} autre source figure à la page suivante.",
    other: "{count} autres sources figurent aux pages suivantes.",
  },
  aboutSite: "À propos de ce site",
  searchSite: "Rechercher dans ce site",
  lifted: "Remonté, car vous l’avez déjà choisi",
  learned: { one: "{count} résultat mémorisé.", other: "{count} résultats mémorisés." },
  nothingLearned: "Rien n’est mémorisé.",
  cannotLearn: "Ce navigateur refuse le stockage. Rien ne peut donc être mémorisé.",

  exportCsv: "Exporter en CSV",
  exportLimit: "Le fichier contiendra tous les résultats, jusqu’à {most}.",
  exportShows:
    "S’il faut des séries de lectures, leur nombre indique au serveur que vous exportez, et à " +
    "peu près combien il y a de résultats. Il ne peut pas savoir lesquels.",
  exportStart: "Lancer l’exportation",
  exportStop: "Arrêter",
  exportStarting: "Exportation en cours. Restez sur ces résultats.",
  exportProgress: "{total}, lus : {count}. Restez sur ces résultats.",
  exported: { one: "{count} résultat exporté.", other: "{count} résultats exportés." },
  exportNotWhole: "La liste est incomplète.",
  exportStopped: "L’exportation a été arrêtée.",
  exportUnchecked: "Les documents n’ont pas tous pu être vérifiés. Précisez la recherche.",
  exportChanged: "L’index a changé entre-temps. Exportez de nouveau.",
  exportPastLimit: "La limite est de {most} résultats. Divisez la recherche à l’aide des filtres.",
};
