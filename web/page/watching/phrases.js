/** @file The phrases about watches, in English and French. */

export const english = {
  watching:
    "Watching. The words stay in this browser, and matches appear under Changes. A change must " +
    "have all the words, unless OR joins them.",
  watchingPlace: "Watching. The watch stays in this browser, and matches appear under Changes.",
  watch: "Watch:",
  aPage: "page",
  aSection: "section",
  aSite: "site",
  watchPage: "Watch this page",
  watchSection: "Watch this section",
  watchSite: "Watch this site",
  wouldHaveCaught: {
    one: "Since {day} it would have caught {count} change.",
    other: "Since {day} it would have caught {count} changes.",
  },
  wouldHaveCaughtNone: "Since {day} it would have caught nothing.",
  noRecent: "This browser holds no recent changes to try it on.",
  stopWatching: "Stop watching",
  confirmStop: "Stop watching this, and forget its matches?",
  mayBeCleared:
    "A private window deletes watches when it closes, Safari after seven days without a visit, " +
    "and any browser may when short of room. Export them to be safe.",
  unreadMatches: { one: "{count} unread", other: "{count} unread" },
  toCheck: "to check",
};

/** @type {typeof english} */
export const french = {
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
  toCheck: "à vérifier",
};
