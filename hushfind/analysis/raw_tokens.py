"""The terms of a raw token, which is the text between two spaces.

The spaces of `250 000` and `U. S. C.` are within a token. Raw tokens recur often, so caching
their terms makes a passage quick to analyse.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hushfind.analysis.terms import (
    LINE_END_HYPHEN,
    Located,
    document_terms,
    fold,
    original_offsets,
    other_spelling,
    term_hash,
)

PUNCTUATION = '.,;:!?()[]"“”‘’'
TRAILING_PUNCTUATION = ",.;"  # Removing these from a token's end does not change its terms.

# A term's hash, position and width, and its start and end in the token as written.
HashedTerm = tuple[int, int, int, int, int]

# `hub/analysis/token_cache.py` has the same rule.
BETWEEN_TOKENS = re.compile(r"[ \n](?!(?<=[0-9].)[0-9]{3}(?![0-9])|(?<=\..)[A-Za-z]\.)", re.DOTALL)

_INITIALS = re.compile("[A-Za-z][A-Z]")  # `US` and `eV` are also `U.S.` and `e.V.`, unlike `us`.
_hash = lru_cache(maxsize=50_000)(term_hash)


def plain_word(token: str) -> str:
    """Return the token's word if it is a single ASCII one, as most are, or else ""."""
    word = token.strip(PUNCTUATION)
    return word if word.isascii() and word.isalnum() and not _INITIALS.fullmatch(word) else ""


def written_terms(token: str) -> Iterator[Located]:
    """Yield every term of a token, by position, with its offsets in the token as written."""
    folded = fold(token)
    offsets = original_offsets(token, folded)
    is_bare = token.isascii() and not _INITIALS.search(token)  # It has no other spelling.
    for text, position, width, start, end in document_terms(folded):
        if is_bare:
            yield text, position, width, start, end
            continue
        place = position, width, offsets[start], offsets[end]
        yield text, *place
        word = token[place[2] : place[3]].replace(LINE_END_HYPHEN, "")
        if other := ".".join(text) if _INITIALS.fullmatch(word) else other_spelling(word):
            yield other, *place


def analyse_token(token: str) -> list[HashedTerm]:
    """Return every term of a token, by position."""
    if word := plain_word(token):
        start = token.index(word)
        return [(_hash(word.lower()), 0, 1, start, start + len(word))]
    return [(_hash(term[0]), *term[1:]) for term in written_terms(token)]


def word_count(terms: list[HashedTerm]) -> int:
    """Return how many words the terms of one token cover."""
    return terms[-1][1] + 1 if terms else 0


_read_short_token = lru_cache(maxsize=20_000)(analyse_token)


def token_terms(token: str) -> list[HashedTerm]:
    """Return the same as `analyse_token`, from a cache if it is short. Do not change the list."""
    return _read_short_token(token) if len(token) < 32 else analyse_token(token)
