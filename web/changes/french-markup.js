/** @file The fixed text of `changes.html` in French. It runs before the page is first drawn. */

import { LANGUAGE, speak } from "../language.js";

speak({
  Pages: "Navigation",
  Search: "Recherche",
  Changes: "Modifications",
  Watches: "Veilles",
  Export: "Exporter",
  Import: "Importer",
  Sites: "Sites",
  "Search for something": "Lancez une recherche",
  "and watch its words, or a result’s page, section or site. Watches stay in this browser.":
    "et surveillez ses mots, ou la page, la section ou le site d’un résultat. Les veilles " +
    "restent dans ce navigateur.",
  "Only minor changes so far": "Seulement des modifications mineures pour l’instant",
  "No news passes these filters": "Aucune nouveauté ne correspond à ces filtres",
  "Not checked yet": "Pas encore vérifié",
  "This watch has yet to be matched against some changes. The note under Watches says why.":
    "Cette veille n’a pas encore été comparée à certaines modifications. La note sous Veilles " +
    "en donne la raison.",
  "Nothing has changed yet": "Rien n’a encore changé",
  "A site’s first crawl is the baseline. What changes after that shows here.":
    "La première exploration d’un site sert de référence. Ce qui change par la suite s’affiche " +
    "ici.",
  "No match so far": "Aucun résultat pour l’instant",
  "Silence means that nothing changed only for sites that were checked lately.":
    "Ce silence signifie que rien n’a changé, mais seulement pour les sites vérifiés récemment.",
  "This browser does not watch that search": "Ce navigateur ne surveille pas cette recherche",
  "This has not been fetched": "Ce document n’a pas été demandé",
  "Unlike a search or a watch, asking for a document’s versions tells this server which document you are reading.":
    "Contrairement à une recherche ou à une veille, demander les versions d’un document révèle " +
    "à ce serveur quel document vous lisez.",
  "This site keeps its changes private": "Ce site ne publie pas ses modifications",
  "Its operator does not show what changed or earlier versions, so searches cannot be watched here. You can still":
    "Son exploitant ne montre ni les modifications ni les versions antérieures. Il est donc " +
    "impossible d’y surveiller une recherche. Vous pouvez tout de même",
  search: "faire une recherche",
  "the current documents.": "dans les documents actuels.",
  "This cannot be shown right now": "Ce contenu ne peut pas être affiché pour le moment",
});

// The rest of the title is the site's name.
if (LANGUAGE === "fr") document.title = document.title.replace(/^Changes/, "Modifications");
