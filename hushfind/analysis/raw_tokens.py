"""The terms of a chunk, which is what stands between two spaces.

Text repeats its chunks endlessly, so remembering them is what makes reading a passage fast.
"""

from functools import lru_cache

from hushfind.analysis.terms import document_terms, fold, original_offsets, term_hash

PUNCTUATION = '.,;:!?()[]"“”‘’'
STOPS = ",.;"  # A chunk has the same terms without those at its end.


# A term's hash, position and width, and its start and end in the chunk as written.
HashedTerm = tuple[int, int, int, int, int]

_hash = lru_cache(maxsize=50_000)(term_hash)


def plain_word(chunk: str) -> str:
    """Return the one plain word that most chunks are, whose term is its lower case, or else ""."""
    word = chunk.strip(PUNCTUATION)
    return word if word.isascii() and word.isalnum() else ""


def read_chunk(chunk: str) -> list[HashedTerm]:
    """Return every term of a chunk, by position."""
    if word := plain_word(chunk):
        start = chunk.index(word)
        return [(_hash(word.lower()), 0, 1, start, start + len(word))]
    folded = fold(chunk)
    offsets = original_offsets(chunk, folded)
    return [
        (_hash(text), position, width, offsets[start], offsets[end])
        for text, position, width, start, end in document_terms(folded)
    ]


def word_count(terms: list[HashedTerm]) -> int:
    """Return how many words the terms of one chunk cover."""
    return terms[-1][1] + 1 if terms else 0


_read_short_chunk = lru_cache(maxsize=20_000)(read_chunk)


def chunk_terms(chunk: str) -> list[HashedTerm]:
    """Return the same as `read_chunk`, from memory where it can. Do not change the list."""
    return _read_short_chunk(chunk) if len(chunk) < 32 else read_chunk(chunk)
