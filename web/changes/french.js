/** @file `english.js` in French. */

/** @type {typeof import("./english.js").english} */
export const french = {
  allChanges: "Toutes les modifications",
  older: "Modifications antérieures",
  feed: "Fil Atom",
  csv: "CSV",
  new: "Nouveau",
  changed: "Modifié",
  removed: "Supprimé",
  added: "Ajouté",
  withdrawn: "Retiré",
  isWithdrawn: "Ce site a retiré le document et n’en fournit ni le texte ni les versions.",
  isPrivate: "Ce site ne publie pas les versions antérieures de ce fichier.",
  seenAt: "Constaté à {time}",
  published: "Publié le {day}",
  extent: { one: "{lines} ligne", other: "{lines} lignes" },

  formerSite: "Un site qui a été retiré",
  noSites: "Aucun site n’a encore été ajouté.",
  paused: "En pause",
  unreachable: "Inaccessible",
  blocked: "Refuse le robot d’indexation",
  unhealthy: "Ne répond pas normalement",
  neverChecked: "Importé, donc jamais vérifié",
  notChecked: "Pas encore vérifié",
  lastChecked: "Dernière vérification : {moment}",

  compare: "Comparer",
  history: "Historique",
  read: "Lire",
  tells: "(révèle le document à ce serveur)",
  allTell: "Ces boutons révèlent à ce serveur quel document vous lisez.",
  fetch: "Obtenir le document et le révéler à ce serveur",
  whatChanged: "Ce qui a changé",
  whatItSaid: "Le texte de l’époque",
  original: "Télécharger l’original",
  openCurrent: "Ouvrir le document actuel",
  version: "Version {number}",
  versions: { one: "{count} version", other: "{count} versions" },
  firstSeen: "Première observation",
  lastSeen: "Dernière observation",
  originalHash: "SHA-256 de l’original",
  contentHash: "SHA-256 de la copie conservée",
  headers: "En-têtes de la réponse",
  from: "De",
  to: "À",
  sameText: "Ces deux versions ont le même texte.",
  folded: { one: "Afficher {count} ligne inchangée", other: "Afficher {count} lignes inchangées" },

  unread: "Non lu",
  markRead: "Marquer comme lu",
  markAllRead: "Tout marquer comme lu",
  searchIt: "Lancer cette recherche",
  rules:
    "La comparaison se fait dans ce navigateur. Tous les mots doivent figurer dans le titre ou " +
    "les lignes modifiées, sauf s’ils sont reliés par OR.",
  lapsed:
    "Ce site a effacé des modifications avant que cette veille ne les lise. Des résultats " +
    "peuvent donc manquer.",
  moreLines: { one: "Afficher {count} autre ligne", other: "Afficher {count} autres lignes" },
  leftOut: { one: "et {count} autre ligne modifiée", other: "et {count} autres lignes modifiées" },
  downloading: "Téléchargement des modifications",
  behind:
    "Vos veilles n’ont pas été comparées à certaines modifications. Les télécharger maintenant " +
    "révèle à ce serveur que vous avez une veille, mais pas ses mots.",
  notRead:
    "Les modifications {first} à {last} n’ont pas été vérifiées, car le fichier {name} du " +
    "journal n’a pas pu être lu. Un nouvel essai aura lieu.",
  othersNotRead: {
    one: "{count} autre fichier n’a pas pu être lu.",
    other: "{count} autres fichiers n’ont pas pu être lus.",
  },
  needsHttps: "Les veilles exigent HTTPS ou localhost. Ouvrez cette page en HTTPS.",
  imported: { one: "{count} veille importée.", other: "{count} veilles importées." },
  alreadyHere: { one: "{count} existait déjà.", other: "{count} existaient déjà." },
};
