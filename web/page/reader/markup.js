/** @file The French of the reader in `index.html`. */

export const markup = {
  Passage: "Passage",
  Previous: "Précédent",
  Next: "Suivant",
  "Reading in place needs blind mode": "La lecture sur place exige le mode aveugle",
  "Only blind reads can fetch a passage without telling the server which. To switch, press “Hashed mode” at the top of the page.":
    "Seules les lectures en aveugle permettent d’obtenir un passage sans le révéler au " +
    "serveur. Pour changer de mode, appuyez sur « Mode haché » au haut de la page.",
  "This passage could not be read": "Impossible de lire ce passage",
};
