/** @file `english.js` in French. */

/** @type {typeof import("./english.js").english} */
export const french = {
  quoted: "« {text} »",
  named: "{name} : {value}",
  kilobytes: "{amount} ko",
  megabytes: "{amount} Mo",
  gigabytes: "{amount} Go",
  error: "Message d’erreur, en anglais : {message}",
  retry: "Réessayer",

  holdings: "{documents} provenant de {sites}",
  documents: { one: "{count} document", other: "{count} documents" },
  sites: { one: "{count} site", other: "{count} sites" },
  moreSites: { one: "et {count} autre site", other: "et {count} autres sites" },

  blind: "Mode aveugle",
  hashed: "Mode haché",
  downloading: "Téléchargement de l’index en cours. Vous pouvez déjà saisir votre recherche.",
  updating: "Téléchargement du nouvel index…",
  newerIndex:
    "Un nouvel index est prêt. Tant qu’il n’est pas téléchargé, vos recherches portent sur " +
    "l’ancien.",
  download: "Télécharger {size}",
  progress: "{loaded} sur {total}",
  blindCost:
    "Le mode aveugle exige {first} maintenant, {later} pour les expressions, puis {each}. " +
    "Le serveur ne peut pas savoir ce que vous cherchez.",
  eachSearch: "{size} par recherche",
  nothingMore: "plus rien par la suite",
  hashedCost:
    "Le mode haché ne télécharge qu’une liste de mots, pour l’orthographe, et exige quelques " +
    "kilooctets par recherche. L’exploitant de ce serveur peut retrouver vos mots sans grand " +
    "effort.",
  useHashed: "Utiliser le mode haché",

  all: "Tout",
  images: "Images",
  news: "Actualités",
  video: "Vidéos",
  site: "Site",
  type: "Type",
  lang: "Langue",
  category: "Catégorie",
  date: "Date",
  excluded: "sauf {value}",
  upToCount: "jusqu’à {count}",
  anyTime: "Toutes les dates",
  pastMonth: "Depuis un mois",
  pastYear: "Depuis un an",
  pastFiveYears: "Depuis cinq ans",
  after: "À partir du",
  before: "Avant le",
  apply: "Appliquer",
  sort: "Tri",
  byRelevance: "Les plus pertinents",
  byDate: "Les plus récents",
  clearFilters: "Rechercher sans filtres",

  results: { one: "{count} résultat", other: "{count} résultats" },
  noResults: "Aucun résultat",
  upTo: "Jusqu’à {results}",
  soFar: "{results} pour l’instant",
  timeTaken: " en {milliseconds} ms",
  pages: "Pages de résultats",
  page: "Page {page}",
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
  didYouMean: "Vouliez-vous dire {query}?",
  incomplete: "L’index est en cours de reconstruction. Certains documents peuvent donc manquer.",
  widePrefix:
    "Les mots qui commencent ainsi n’ont pas tous été cherchés. Ajoutez des lettres avant le *.",
  truncated: "La requête dépasse la longueur permise. Ses derniers mots facultatifs sont omis.",

  definition: "Définition tirée de",
  sentence: "Extrait de",
  aboutSite: "À propos de ce site",
  searchSite: "Rechercher dans ce site",
  relatedSearches: "Recherches connexes",
  similar: "Semblables",
  similarImages: "Images semblables",
  likeTitle: "Seuls les résultats semblables à « {title} » sont affichés.",
  likeUnknown: "Seuls les résultats semblables à celui que désigne {code} sont affichés.",
  likeWords: "Les mots servent à les classer.",
  likeClosest: "Les plus proches viennent en premier.",
  unlike: "Rechercher partout",
  openImage: "Image complète",

  history: "Historique",
  opensHere: "Ouvrir le fichier le révèle à ce serveur",
  showPreview: "Afficher un aperçu (révèle le document à ce serveur)",
  preview: "Le haut du document",
  lacks: "Ne contient pas {words}",
  relatedTo: "Proche par le sens de {words}",
  related: "Connexe",
  onlyRelated: "Ne contient aucun de vos mots, mais se rapproche par le sens de {words}",
  copies: "Aussi à l’adresse",
  readCopy: "{site} : lire sur place",
  lifted: "Remonté, car vous l’avez déjà choisi",
  learned: { one: "{count} résultat mémorisé.", other: "{count} résultats mémorisés." },
  nothingLearned: "Rien n’est mémorisé.",
  cannotLearn: "Ce navigateur refuse le stockage. Rien ne peut donc être mémorisé.",

  why: "Pourquoi ce résultat",
  score: "Pointage",
  wordsPart: "Vos mots dans le texte",
  titlePart: "Dans le titre",
  headingsPart: "Dans les intertitres",
  anchorsPart: "Dans les liens qui y mènent",
  relatedPart: "Proximité de sens",
  passagePart: "Réunis dans un passage",
  linksPart: "Cité par d’autres pages",
  freshnessPart: "Caractère récent",
  flawPart: "Texte pauvre ou répétitif",
  copyPart: "Une quasi-copie a plus de liens",

  arrowKeys:
    "Cliquez sur une case de la carte, ou choisissez-en une avec les flèches gauche et droite",
  spread: {
    one: "« {word} » figure dans {count} passage",
    other: "« {word} » figure dans {count} passages",
  },
  allWords: "Les {count} mots",
  fewerWords: "Moins de mots",
  passage: "Passage {place} sur {count}",
  readPassage: "Lire le passage {place} sur {count}",
  onPage: "{passage}, à la page {page}",
  openOriginal: "Ouvrir l’original, ce que verra son hébergeur",

  watching:
    "Veille activée. Les mots restent dans ce navigateur, et les résultats paraissent sous " +
    "Modifications. Une modification doit contenir tous les mots, sauf s’ils sont reliés par " +
    "OR.",
  watchingPlace:
    "Veille activée. Elle reste dans ce navigateur, et les résultats paraissent sous Modifications.",
  watch: "Surveiller :",
  aPage: "cette page",
  aSection: "cette section",
  aSite: "ce site",
  watchPage: "Surveiller cette page",
  watchSection: "Surveiller cette section",
  watchSite: "Surveiller ce site",
  wouldHaveCaught: {
    one: "Depuis le {day}, elle aurait relevé {count} modification.",
    other: "Depuis le {day}, elle aurait relevé {count} modifications.",
  },
  wouldHaveCaughtNone: "Depuis le {day}, elle n’aurait rien relevé.",
  noRecent: "Ce navigateur n’a aucune modification récente sur laquelle l’essayer.",
  stopWatching: "Arrêter la veille",
  confirmStop: "Arrêter cette veille et en effacer les résultats?",
  mayBeCleared:
    "Une fenêtre privée efface les veilles à sa fermeture, Safari après sept jours sans visite, " +
    "et tout navigateur peut le faire s’il manque d’espace. Exportez-les par précaution.",
  unreadMatches: { one: "{count} non lu", other: "{count} non lus" },
  editSection: "Article",
  editAdded: "ajout de",
  editRemoved: "retrait de",
  editChanged: "modification de",
  editMoved: "déplacé",
  editMovedHere: "déplacé ici",
  editMovedAway: "déplacé ailleurs",
  editStruck: "barré",
  editUnstruck: "rétabli",
  editLink: "lien",
  moreEdits: { one: "et {count} autre modification", other: "et {count} autres modifications" },
  toCheck: "à vérifier",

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
