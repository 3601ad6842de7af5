/**
 * @file The fixed text of `index.html` in French. It runs before the page is first drawn.
 *
 * Each folder's `markup.js` has that of its own part of the page.
 */

import { speak } from "../language.js";
import { markup as hits } from "./hits/markup.js";
import { markup as query } from "./query/markup.js";
import { markup as reader } from "./reader/markup.js";
import { markup as results } from "./results/markup.js";
import { markup as site } from "./site/markup.js";

speak({
  ...hits,
  ...query,
  ...reader,
  ...results,
  ...site,

  "Find the passage, not just the page.": "Trouvez le passage, pas seulement la page.",
  Search: "Rechercher",
  "Words or “a phrase”": "Mots à chercher",
  Suggestions: "Suggestions",
  "Settings and help": "Paramètres et aide",
  "Blind mode": "Mode aveugle",
  Syntax: "Syntaxe",
  "What the server saw": "Ce qu’a vu le serveur",
  Changes: "Modifications",
  "Index download": "Téléchargement de l’index",
  "Kinds of result": "Types de résultats",
  Filters: "Filtres",
  "Watch this search": "Surveiller cette recherche",
  "Pages are still being fetched. More can be found as they arrive.":
    "Des pages sont encore en cours de collecte. Elles s’ajoutent aux résultats à mesure " +
    "qu’elles arrivent.",
  Close: "Fermer",
  "This page needs HTTPS": "Cette page exige HTTPS",
  "Hiding your words takes cryptography that browsers offer only over HTTPS or on localhost. Nothing has been sent.":
    "Pour masquer vos mots, il faut des fonctions cryptographiques que les navigateurs " +
    "n’offrent qu’en HTTPS ou sur localhost. Rien n’a été envoyé.",
  "If you run this server, put it behind an HTTPS proxy or give it a certificate:":
    "Si vous exploitez ce serveur, placez-le derrière un mandataire HTTPS ou fournissez-lui un " +
    "certificat :",
});
