"""The stop list, in two tiers. No stop word is left out of the index.

A query gives less weight to the first tier, as IDF alone overrates `how` and `does`. A mistake
there spoils a search, so it has no word that is also a noun or a name (`will`, `may`, `car`).
Choosing a document's content words can afford such mistakes, and drops both tiers.
The JavaScript twin has only the first, as browsers analyse no documents.
"""

from hushfind.analysis.terms import term_hash

STOP_WORD_WEIGHT = 0.25
MIN_CONTENT_LENGTH = 3  # Any shorter word counts as a stop word in a document.

_FIRST_TIER = """
about also an and any are as at be been between but by can could did do does for from had has have
how if in into is its of on or should so some such than that the their there these they this those
to was we were what when where which why with would
au aux avec dans de des du est et la le les que qui sont sur une
"""
_SECOND_TIER = """
above across along amongst behind beside beyond despite except like near past pursuant referred
regarding throughout according after again against all although among another around because before
being below both cannot doing done down during each either else even ever every few following
further having her here hers him his however including instead itself just least less made make
makes many may might more most much must neither nor not now off often once one only onto other
others otherwise our ours out over own per rather same see shall she since still them themselves
then thereafter thereby therefore therein thereof thereto though through thus too toward towards
under unless until upon use used uses using very via well whatever whenever whereas whether while
who whom whose will within without yes yet you your afin ainsi alors apres aucun aucune aupres aussi
autre autres avait avant avoir car ceci cela celle celles celui ces cet cette ceux chaque chez comme
contre depuis doit doivent donc dont elle elles encore entre etaient etait ete etre fait ils jusqu
laquelle lequel lesquelles lesquels leur leurs lors lorsque lui mais meme mes moins non nos notre
nous ont par parce parmi pas pendant peut peuvent plus pour quand quel quelle quelles quels quoi
sans selon sera seront ses soit son sous suivant tel telle telles tels tous tout toute toutes tres
vers vos votre vous aber als auch auf aus bei das dass dem den der die durch ein eine einem einen
einer fur ist mit nach nicht noch oder sich sie sind uber und vom von vor werden wie wird zum zur
che como con dei del della delle esta este gli las los nel nella para pero por sono sus una uno
"""
STOP_TERMS = frozenset(map(term_hash, _FIRST_TIER.split()))
# Highlighting skips these too. They keep their weight because of `vitamin D` and `Schedule A`.
UNMARKED_TERMS = STOP_TERMS.union(map(term_hash, ["a", "d", "l", "un"]))
DOCUMENT_STOP_WORDS = frozenset(
    word for word in (_FIRST_TIER + _SECOND_TIER).split() if len(word) >= MIN_CONTENT_LENGTH
)
