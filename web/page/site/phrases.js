/** @file The phrases about the collection, the modes and what was sent, in English and French. */

export const english = {
  holdings: "{documents} from {sites}",
  sites: { one: "{count} site", other: "{count} sites" },
  moreSites: { one: "and {count} more site", other: "and {count} more sites" },

  blind: "Blind mode",
  hashed: "Hashed mode",
  downloading: "Downloading the index. You can type meanwhile.",
  indexAge: "Searched the index as it was on {time}.",
  checkIndex: "Check for newer",

  sent: "The request, exactly as sent",
  noSearchYet: "Search for something, and what was sent appears here.",
  nothingSent: "Nothing was sent",
  nothingSentNote: "This search ran in your browser, with no request at all.",
  rounds: { one: "{count} round for this search", other: "{count} rounds for this search" },
  lastRounds: "{rounds}; the last {listed}",
  round: "{bytes} bytes sent, {answerBytes} received. It began:",
  roundsNote:
    "A round is twelve encrypted reads of a table. It has the same size whether you search, " +
    "ask for more, turn a page or read in place, and whatever is found.",
  hashes: "What the hashes stand for",
  hashesNote:
    "Shorter forms and a likely correction go along, to be tried if no document has the word " +
    "as typed.",
};

/** @type {typeof english} */
export const french = {
  holdings: "{documents} provenant de {sites}",
  sites: { one: "{count} site", other: "{count} sites" },
  moreSites: { one: "et {count} autre site", other: "et {count} autres sites" },

  blind: "Mode aveugle",
  hashed: "Mode haché",
  downloading: "Téléchargement de l’index en cours. Vous pouvez déjà saisir votre recherche.",
  indexAge: "Recherche faite dans l’index tel qu’il était le {time}.",
  checkIndex: "Actualiser",

  sent: "La requête, telle qu’elle a été envoyée",
  noSearchYet: "Lancez une recherche pour voir ici ce qui a été envoyé.",
  nothingSent: "Rien n’a été envoyé",
  nothingSentNote: "Cette recherche s’est faite dans votre navigateur, sans aucune requête.",
  rounds: {
    one: "{count} série de lectures pour cette recherche",
    other: "{count} séries de lectures pour cette recherche",
  },
  lastRounds: "{rounds}; voici les {listed} dernières",
  round: "{bytes} octets envoyés, {answerBytes} reçus. Début de l’envoi :",
  roundsNote:
    "Une série compte douze lectures chiffrées d’une table. Sa taille reste la même, que vous " +
    "lanciez ou poursuiviez une recherche, changiez de page ou lisiez sur place, et quels que " +
    "soient les résultats.",
  hashes: "Ce que représentent les empreintes",
  hashesNote:
    "Des formes abrégées et une correction probable sont aussi envoyées, au cas où aucun " +
    "document ne contiendrait le mot tel qu’il a été saisi.",
};
