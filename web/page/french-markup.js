/** @file The fixed text of `index.html` in French. It runs before the page is first drawn. */

import { speak } from "../language.js";

speak({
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

  "How to search": "Mode de recherche",
  Blind: "Aveugle",
  "Your browser downloads the index and searches it. The server cannot tell what you search for or read in place. It can cost megabytes at first, and one or two a search.":
    "Votre navigateur télécharge l’index et y fait la recherche. Le serveur ne peut pas savoir " +
    "ce que vous cherchez ni ce que vous lisez sur place. Il faut parfois plusieurs mégaoctets " +
    "au départ, puis un ou deux par recherche.",
  "Hashed, for slow connections": "Haché, pour les connexions lentes",
  "Your browser sends a hash of each word, at a few kB a search. It downloads only a list of words, for spelling and completion.":
    "Votre navigateur envoie une empreinte de chaque mot, soit quelques kilooctets par " +
    "recherche. Il ne télécharge qu’une liste de mots, pour l’orthographe et les suggestions.",
  "Whoever runs this server can work out your words with little effort, and sees your filters and results.":
    "L’exploitant de ce serveur peut retrouver vos mots sans grand effort, et il voit vos " +
    "filtres et vos résultats.",
  "Only you can change the mode, and changing it sends no search.":
    "Le mode ne change qu’à votre demande, et ce changement n’envoie aucune recherche.",
  "This browser denies storage, so the next visit starts blind.":
    "Ce navigateur refuse le stockage. La prochaine visite commencera donc en mode aveugle.",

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

  "Your browser downloads the same index as every visitor and searches it here. Text that is not in that download is fetched by encrypted reads, which the server answers without learning what they ask for.":
    "Votre navigateur télécharge le même index que tout le monde et y fait la recherche sur " +
    "place. Le texte qui ne s’y trouve pas est obtenu par des lectures chiffrées, auxquelles " +
    "le serveur répond sans savoir ce qu’elles demandent.",
  "What still shows:": "Ce qui reste visible :",
  "your network address, your browser, the time, and the number of rounds. Opening a result tells its publisher; reading in place does not.":
    "votre adresse réseau, votre navigateur, l’heure et le nombre de séries de lectures. " +
    "L’éditeur d’un résultat sait que vous l’ouvrez, mais pas que vous le lisez sur place.",
  "Your browser sends a hash of each word, never the word. That keeps your words out of logs and off the wire, and no more.":
    "Votre navigateur envoie une empreinte de chaque mot, jamais le mot lui-même. Vos mots ne " +
    "figurent donc ni dans les journaux ni sur le réseau, mais la protection s’arrête là.",
  "Whoever runs this server can reverse the hashes with little effort":
    "L’exploitant de ce serveur peut retrouver vos mots sans grand effort",
  ", by hashing every word of its documents. It also sees your network address, your browser, the time, any dates you filter by, the tab and order, which result you ask for more like, and the results it returns. Opening a result tells its publisher.":
    ", en calculant l’empreinte de chaque mot de ses documents. Il voit aussi votre adresse " +
    "réseau, votre navigateur, l’heure, les dates de vos filtres, l’onglet et le tri, le " +
    "résultat dont vous cherchez les semblables et les résultats qu’il renvoie. L’éditeur d’un " +
    "résultat sait que vous l’ouvrez.",
  "Suggestions and corrections are made in this browser, from a list of words that is the same for every visitor. Typing sends nothing.":
    "Les suggestions et les corrections sont produites dans ce navigateur, à partir d’une " +
    "liste de mots identique pour tout le monde. Rien n’est envoyé pendant la saisie.",
  "Watches stay in this browser. Every visitor fetches the same change log on a timer, so it says nothing of what you watch.":
    "Les veilles restent dans ce navigateur. Tout le monde télécharge le même journal des " +
    "modifications à intervalles fixes, ce qui ne révèle rien de ce que vous surveillez.",
  "This holds against a server that records everything, as long as it serves the published code and follows the protocol. The installed":
    "Cette protection vaut même si le serveur enregistre tout, pourvu qu’il fournisse le code " +
    "publié et respecte le protocole. Une fois installée, la commande",
  "need not trust served code. The scheme has had no independent audit.":
    "n’a pas à se fier au code fourni. Le procédé n’a fait l’objet d’aucun audit indépendant.",

  Passage: "Passage",
  Previous: "Précédent",
  Next: "Suivant",
  "Choose how to search": "Choisissez un mode de recherche",
  "The index has not been downloaded, and no search has been sent.":
    "L’index n’a pas été téléchargé, et aucune recherche n’a été envoyée.",
  "This search has not been sent in this mode": "Cette recherche n’a pas été envoyée dans ce mode",
  "Press Search to run it.": "Appuyez sur Rechercher pour la lancer.",
  "Whoever runs this server could then work out its words.":
    "L’exploitant de ce serveur pourrait alors en retrouver les mots.",
  "No match so far": "Aucun résultat pour l’instant",
  "Reading in place needs blind mode": "La lecture sur place exige le mode aveugle",
  "Only blind reads can fetch a passage without telling the server which. To switch, press “Hashed mode” at the top of the page.":
    "Seules les lectures en aveugle permettent d’obtenir un passage sans le révéler au " +
    "serveur. Pour changer de mode, appuyez sur « Mode haché » au haut de la page.",
  "This passage could not be read": "Impossible de lire ce passage",
  "A row a word, a cell a passage. Click one to read it.":
    "Une ligne par mot, une case par passage. Cliquez pour lire.",
  "1 to 8+ uses": "1 à 8 occurrences ou plus",
  "quoted passage, enlarged": "passage cité, agrandi",
  "Nothing to search yet": "Il n’y a encore aucun document",
  "Add a site from a terminal on the machine that runs this server:":
    "Ajoutez un site à partir d’un terminal, sur la machine qui héberge ce serveur :",
  "Its pages can be found here as they arrive.":
    "Ses pages pourront être trouvées ici à mesure qu’elles arriveront.",
  "No document matches": "Aucun document ne correspond",
  "Check the spelling, or try fewer or more general words.":
    "Vérifiez l’orthographe, ou essayez des mots moins nombreux ou plus généraux.",
  "Words in quotes must appear exactly so. Without quotes, other forms count too.":
    "Les mots entre guillemets doivent figurer tels quels. Sans guillemets, les autres formes " +
    "comptent aussi.",
  "Join alternatives with": "Pour trouver un mot ou un autre, reliez-les par",
  "The results end before this page": "Les résultats s’arrêtent avant cette page",
  "Search is not available right now": "La recherche n’est pas disponible pour le moment",
  "This page needs HTTPS": "Cette page exige HTTPS",
  "Hiding your words takes cryptography that browsers offer only over HTTPS or on localhost. Nothing has been sent.":
    "Pour masquer vos mots, il faut des fonctions cryptographiques que les navigateurs " +
    "n’offrent qu’en HTTPS ou sur localhost. Rien n’a été envoyé.",
  "If you run this server, put it behind an HTTPS proxy or give it a certificate:":
    "Si vous exploitez ce serveur, placez-le derrière un mandataire HTTPS ou fournissez-lui un " +
    "certificat :",
});
