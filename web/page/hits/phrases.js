/** @file The phrases of one result, in English and French. */

export const english = {
  openImage: "Full image",

  history: "History",
  opensHere: "Opening the file tells this server which one",
  showPreview: "Show a preview (tells this server which document)",
  preview: "The top of the document",
  lacks: "Lacks {words}",
  relatedTo: "Related in meaning to {words}",
  related: "Related",
  onlyRelated: "Has none of your words, but is related in meaning to {words}",
  copies: "Also at",
  readCopy: "{site}: read in place",

  otherSections: "Also in",
  allSections: "All matching sections",
  copyCitation: "Copy citation",
  citationCopied: "Copied:",
  citationToCopy: "The browser denies its clipboard. Copy this:",
  citedSection: "section",
  citedSeen: "seen",

  why: "Why this result",
  score: "Score",
  wordsPart: "Your words in the text",
  titlePart: "In the title",
  headingsPart: "In headings",
  anchorsPart: "In links to it",
  relatedPart: "Related in meaning",
  passagePart: "Together in a passage",
  linksPart: "Linked from other pages",
  freshnessPart: "How recent it is",
  flawPart: "Thin or repetitive text",
  copyPart: "A near copy has more links",

  arrowKeys: "Click a cell of the map, or choose one with the left and right arrow keys",
  spread: { one: "“{word}” is in {count} passage", other: "“{word}” is in {count} passages" },
  allWords: "All {count} words",
  fewerWords: "Fewer words",
  readPassage: "Read passage {place} of {count}",
};

/** @type {typeof english} */
export const french = {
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

  otherSections: "Aussi dans",
  allSections: "Toutes les sections trouvées",
  copyCitation: "Copier la référence",
  citationCopied: "Copié :",
  citationToCopy: "Le navigateur refuse son presse-papiers. Copiez ceci :",
  citedSection: "article",
  citedSeen: "version relevée le",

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
  readPassage: "Lire le passage {place} sur {count}",
};
