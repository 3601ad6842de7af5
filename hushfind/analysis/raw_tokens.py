"""The terms of a raw token, which is the text between two spaces.

Raw tokens recur often, so caching their terms makes a passage quick to analyse.
"""

from functools import lru_cache

from hushfind.analysis.terms import document_terms, fold, original_offsets, term_hash

PUNCTUATION = '.,;:!?()[]"“”‘’'
TRAILING_PUNCTUATION = ",.;"  # Removing these from a token's end does not change its terms.

# A term's hash, position and width, and its start and end in the token as written.
HashedTerm = tuple[int, int, int, int, int]

_hash = lru_cache(maxsize=50_000)(term_hash)


def plain_word(token: str) -> str:
    """Return the token's word if it is a single ASCII one, as most are, or else ""."""
    word = token.strip(PUNCTUATION)
    return word if word.isascii() and word.isalnum() else ""


def analyse_token(token: str) -> list[HashedTerm]:
    """Return every term of a token, by position."""
    if word := plain_word(token):
        start = token.index(word)
        return [(_hash(word.lower()), 0, 1, start, start + len(word))]
    folded = fold(token)
    offsets = original_offsets(token, folded)
    return [
        (_hash(text), position, width, offsets[start], offsets[end])
        for text, position, width, start, end in document_terms(folded)
    ]


def word_count(terms: list[HashedTerm]) -> int:
    """Return how many words the terms of one token cover."""
    return terms[-1][1] + 1 if terms else 0


_read_short_token = lru_cache(maxsize=20_000)(analyse_token)


def token_terms(token: str) -> list[HashedTerm]:
    """Return the same as `analyse_token`, from a cache if it is short. Do not change the list."""
    return _read_short_token(token) if len(token) < 32 else analyse_token(token)
