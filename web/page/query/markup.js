/** @file The French of the syntax sheet in `index.html`. */

export const markup = {
  "Search syntax": "Syntaxe de recherche",
  "virtual currency": "monnaie virtuelle",
  "These words, in any form. Documents that have them all come first.":
    "Ces mots, sous toutes leurs formes. Les documents qui les contiennent tous viennent en " +
    "premier.",
  '"conflict of interest"': '"conflit d’intérêts"',
  "This phrase, or this very form of one word.":
    "Cette expression, ou cette forme précise d’un mot.",
  "A citation, kept whole.": "Une référence, prise en entier.",
  "regulat*": "règlement*",
  "Words that begin so.": "Les mots qui commencent ainsi.",
  "Must have this word.": "Doit contenir ce mot.",
  "-draft": "-ébauche",
  "Must not have it. Phrases and filters can be left out too.":
    "Ne doit pas le contenir. On peut aussi exclure une expression ou un filtre.",
  "levy OR tax": "taxe OR impôt",
  "Either one. Write OR in capitals.": "L’un ou l’autre. Écrivez OR en majuscules.",
  "Both, or the first without the second.": "Les deux, ou le premier sans le second.",
  "Within five words, in one sentence, or in one paragraph.":
    "À cinq mots au plus, dans une même phrase ou dans un même paragraphe.",
  "Brackets group words. Otherwise OR binds first, then nearness, AND and NOT.":
    "Les parenthèses regroupent. Sinon, OR s’applique d’abord, puis la proximité, AND et NOT.",
  "In the title, or within that section.": "Dans le titre, ou dans cet article.",
  "bank AND crypto": "banque AND crypto",
  "bank NOT crypto": "banque NOT crypto",
  "fine /5 director": "amende /5 dirigeant",
  "(levy OR tax) /s exempt": "(taxe OR impôt) /s exonéré",
  "title:bank": "title:banque",
  "define shell bank": "définir banque fictive",
  "Quotes a definition. A question gets the sentence that fits it best.":
    "Cite une définition. Pour une question, cite la phrase qui y répond le mieux.",
  "From this site.": "Provenant de ce site.",
  "Of this file type, or in this language.": "De ce type de fichier, ou dans cette langue.",
  'category:"case law"': 'category:"avis publics"',
  "In this category.": "Dans cette catégorie.",
  "Published on or after 1 January 2024.": "Publié le 1er janvier 2024 ou après.",
  "Published before that day.": "Publié avant cette date.",
  "Images, dated articles, or pages with a video.":
    "Des images, des articles datés ou des pages comportant une vidéo.",
  "Newest first, or best first.": "Les plus récents ou les plus pertinents d’abord.",
  "Similar to one result. Its “Similar” link writes this for you.":
    "Semblable à un résultat. Son lien « Semblables » l’écrit pour vous.",
  "Capitals and accents make no difference. A word that no document has is corrected, and the page says so. Press":
    "Les majuscules et les accents sont sans effet. Un mot absent de tous les documents est " +
    "corrigé, et la page l’indique. Appuyez sur",
  "to reach the search box.": "pour atteindre le champ de recherche.",
};
