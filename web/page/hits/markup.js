/** @file The French of the page map's legend in `index.html`. */

export const markup = {
  "A row a word, a cell a passage. Click one to read it.":
    "Une ligne par mot, une case par passage. Cliquez pour lire.",
  "1 to 8+ uses": "1 à 8 occurrences ou plus",
  "quoted passage, enlarged": "passage cité, agrandi",
};
