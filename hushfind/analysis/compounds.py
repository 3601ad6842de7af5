"""The term that a compound has for each of its parts, and how a client finds it with no dictionary.

It is in the part's family, so `Geldwäsche` finds `Geldwäschegesetz`, but not the other way round.
"""

from collections.abc import Iterable
from functools import lru_cache

from hushfind.analysis.terms import fold, other_spelling, term_hash

SHORTEST_COMPOUND = 7
MAX_PART_LENGTH = 31

_LOW, _TAG = 0xFFFF, 0xFFE0


def part_term(part: str) -> int:
    """Return a folded part's hash, with a tag and the part's length as its last 16 bits."""
    return term_hash(part) & ~_LOW | _TAG | len(part)


def part_terms(terms: Iterable[int]) -> list[int]:
    """Return the terms that have the tag. One word in 2,048 has it by chance, and is in nothing."""
    return [term for term in terms if term & _TAG == _TAG]


def pieces(folded: str, length: int) -> list[str]:
    """Return the runs of so many letters that may be parts. Three count only near an end."""
    last = len(folded) - length
    starts = range(last + 1) if last > 2 else ()
    return [folded[at : at + length] for at in starts if length > 3 or not 0 < at < last - 2]


@lru_cache(maxsize=20_000)
def has_part(word: str, term: int) -> bool:
    """Say whether the letters of a part's term stand within a word, as it is written."""
    return any(
        part_term(piece) == term
        for spelling in (fold(word), other_spelling(word))
        for piece in pieces(spelling, term & MAX_PART_LENGTH)
    )
