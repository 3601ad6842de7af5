/** @file The French of the notices about results, and the sheet about clicks in `index.html`. */

export const markup = {
  "Learn from my clicks": "Tenir compte de mes clics",
  "Move up what I chose before": "Remonter ce que j’ai déjà choisi",
  "Results that you open or read in place come first on their page the next time, and say so.":
    "Les résultats que vous ouvrez ou lisez sur place passent ensuite en tête de leur page, " +
    "avec une mention à cet effet.",
  "This stays in this browser and changes no request. Your words are not kept, but whoever uses this browser could tell which results you chose. Turning it off forgets them all.":
    "Ces données restent dans ce navigateur et ne modifient aucune requête. Vos mots ne sont " +
    "pas conservés, mais quiconque utilise ce navigateur pourrait savoir quels résultats vous " +
    "avez choisis. Désactiver l’option les efface tous.",
  "Forget my clicks": "Effacer mes clics",
  "No match so far": "Aucun résultat pour l’instant",
  "No document matches": "Aucun document ne correspond",
  "Check the spelling, or try fewer or more general words.":
    "Vérifiez l’orthographe, ou essayez des mots moins nombreux ou plus généraux.",
  "Words in quotes must appear exactly so. Without quotes, other forms count too.":
    "Les mots entre guillemets doivent figurer tels quels. Sans guillemets, les autres formes " +
    "comptent aussi.",
  "Join alternatives with": "Pour trouver un mot ou un autre, reliez-les par",
  "The results end before this page": "Les résultats s’arrêtent avant cette page",
  "Search is not available right now": "La recherche n’est pas disponible pour le moment",
};
