/** @file The phrases of tabs, filters and suggested queries, in English and French. */

export const english = {
  all: "All",
  images: "Images",
  news: "News",
  video: "Video",
  site: "Site",
  type: "Type",
  lang: "Language",
  date: "Date",
  excluded: "not {value}",
  upToCount: "up to {count}",
  anyTime: "Any time",
  pastMonth: "Past month",
  pastYear: "Past year",
  pastFiveYears: "Past five years",
  after: "From",
  before: "Before",
  apply: "Apply",
  sort: "Sort",
  byRelevance: "Most relevant",
  byDate: "Newest first",
  didYouMean: "Did you mean {query}?",
  relatedSearches: "Related searches",
  similar: "Similar",
  similarImages: "Similar images",
  likeTitle: "Only what is similar to “{title}” is shown.",
  likeUnknown: "Only what is similar to the result that {code} stands for is shown.",
  likeWords: "The words put them in order.",
  likeClosest: "The closest come first.",
  unlike: "Search everything",
  understood: "Read as {query}",
};

/** @type {typeof english} */
export const french = {
  all: "Tout",
  images: "Images",
  news: "Actualités",
  video: "Vidéos",
  site: "Site",
  type: "Type",
  lang: "Langue",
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
  didYouMean: "Vouliez-vous dire {query}?",
  relatedSearches: "Recherches connexes",
  similar: "Semblables",
  similarImages: "Images semblables",
  likeTitle: "Seuls les résultats semblables à « {title} » sont affichés.",
  likeUnknown: "Seuls les résultats semblables à celui que désigne {code} sont affichés.",
  likeWords: "Les mots servent à les classer.",
  likeClosest: "Les plus proches viennent en premier.",
  unlike: "Rechercher partout",
  understood: "Requête comprise ainsi : {query}",
};

/** The English of each is a notice's own `message`. */
export const frenchNotices = {
  unsupported: "« {typed} » n’est pas un opérateur ici et a été omis. Écrivez « {instead} ».",
  word: "« {typed} » est lu comme un mot. Un opérateur se place entre des mots en minuscules.",
  dangling: "« {typed} » a été omis, faute de mot d’un côté. Ajoutez-en un, ou des guillemets.",
  bracket: "Une parenthèse « {typed} » isolée a été omise. Ajoutez celle qui manque.",
  field:
    "« {typed} » n’est pas un filtre, ou pas avec cette valeur, et est lu comme des mots. " +
    "Essayez title:, section:, site:, type:, lang:, category:, after: ou before:.",
  wildcard: "« {typed} » n’est pas un joker ici. Mettez * après le début d’un mot : règlement*.",
  operand:
    "« {typed} » est lu comme AND. Il relie jusqu’à 8 mots, expressions ou choix de suite, " +
    "comme dans (a OR b) /s c.",
  filter:
    "« {typed} » vaut pour toute la requête, et un seul filtre de chaque sorte suffit à un " +
    "résultat. Placez-le à la fin, sans opérateur ni parenthèse.",
  heading: "Ici, « {typed} » attend un numéro : section:12(1). Mettez un titre entre guillemets.",
};
