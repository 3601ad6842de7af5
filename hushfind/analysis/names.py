"""A document's name as one term, the same for a title and for a name that is typed."""

from enum import IntEnum

import regex

from hushfind.analysis.terms import fold

# Articles, conjunctions and prepositions of English, French and German.
_SMALL = """
a an and at by for from in of on or the to under with
au aux d dans de des du en et l la le les pour selon sur un une
das dem den der die fur im nach uber und vom von zum zur
"""
SMALL_WORDS = frozenset(_SMALL.split())

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_DOTTED = regex.compile(r"(?<![\p{L}\p{N}])\p{L}(?:\.\p{L})+(?![\p{L}\p{N}])")


class Strength(IntEnum):
    """How surely a name means a document. It is the count of the name's posting."""

    OTHER_INITIALS = 1
    IN_BRACKETS = 2
    INITIALS = 3
    SHORT_TITLE = 4
    TITLE = 5


def name_words(name: str) -> list[str]:
    """Return a name's folded words. `U.S.A.` is one."""
    return _WORD.findall(_DOTTED.sub(lambda match: match[0].replace(".", ""), fold(name)))


def name_term(name: str) -> str:
    """Return a name's term, or "" if it has no word. Small words count only where all are."""
    words = name_words(name)
    kept = [word for word in words if word not in SMALL_WORDS] or words
    return " ".join(["¶", *kept]) if kept else ""
