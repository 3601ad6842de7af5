/** @file The French of the sheets and notices about modes and the collection in `index.html`. */

export const markup = {
  "How to search": "Mode de recherche",
  Blind: "Aveugle",
  "Your browser reads the index under encryption and searches it. The server cannot tell what you search for or read in place. A search takes about a megabyte, or a few in a large collection.":
    "Votre navigateur consulte l’index par des lectures chiffrées et y fait la recherche. Le " +
    "serveur ne peut pas savoir ce que vous cherchez ni ce que vous lisez sur place. Une " +
    "recherche exige environ un mégaoctet, ou quelques-uns dans une grande collection.",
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

  "Your browser downloads the same files as every visitor and searches here. Word lists and text that are not in those files are fetched by encrypted reads, which the server answers without learning what they ask for.":
    "Votre navigateur télécharge les mêmes fichiers que tout le monde et fait la recherche sur " +
    "place. Les listes de mots et le texte qui ne s’y trouvent pas sont obtenus par des lectures " +
    "chiffrées, auxquelles le serveur répond sans savoir ce qu’elles demandent.",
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
  "This search has not been sent in this mode": "Cette recherche n’a pas été envoyée dans ce mode",
  "Press Search to run it.": "Appuyez sur Rechercher pour la lancer.",
  "Whoever runs this server could then work out its words.":
    "L’exploitant de ce serveur pourrait alors en retrouver les mots.",
  "Nothing to search yet": "Il n’y a encore aucun document",
  "Add a site from a terminal on the machine that runs this server:":
    "Ajoutez un site à partir d’un terminal, sur la machine qui héberge ce serveur :",
  "Its pages can be found here as they arrive.":
    "Ses pages pourront être trouvées ici à mesure qu’elles arriveront.",
};
