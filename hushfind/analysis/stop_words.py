"""Words of grammar in English and French, which count for less in a query.

Rarity alone overrates them: `how` and `does` are rare in documents, and say nothing of a subject.
One that is also a noun or a name is not here. `web/engine/analysis/stop_words.js` has the same list.
"""

from hushfind.analysis.terms import term_hash

STOP_WORD_WEIGHT = 0.25

_WORDS = """
about also an and any are as at be been between but by can could did do does for from had has have
how if in into is its of on or should so some such than that the their there these they this those
to was we were what when where which why with would
au aux avec dans de des du est et la le les que qui sont sur une
"""
STOP_TERMS = frozenset(map(term_hash, _WORDS.split()))
# Marks leave these out too. They keep their weight, for the sake of `vitamin D` and `Schedule A`.
UNMARKED_TERMS = STOP_TERMS.union(map(term_hash, ["a", "d", "l", "un"]))
