"""Numbers the distinct raw tokens that a process has analysed, and keeps their terms and stems.

Analysing a token costs a hundred times what looking it up does, so this outlives a batch.
"""

from array import array
from functools import partial

import numpy as np

from hushfind.analysis.raw_tokens import TRAILING_PUNCTUATION, plain_word
from hushfind.analysis.terms import (
    LINE_END_HYPHEN,
    document_terms,
    fold,
    normalise,
    original_offsets,
    term_hash,
)
from hushfind.hub.analysis.stemming import stem
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.index.postings import Ints

MAX_TERMS = 550_000
GAP = 0  # A token of one word and no term, which keeps a phrase from running on.

_NOT_IN_WORDS = frozenset("0123456789._-/+#")  # Citations and names have no family.


class Vocabulary:
    """A token has a number for each language, as its stems may differ."""

    def __init__(self) -> None:
        self._tokens, self._names = TokenCache(TRAILING_PUNCTUATION), dict[str, int]()
        self._word_counts = array("i", [1])
        self._bounds = array("i", [0, 0])  # Where each token's terms begin.
        self._hashes = array("q")  # For each term: its own, and its stem's or 0.
        self._places = array("i")  # For each term: position and width.

    def numbers(self, text: str, language: str) -> Ints:
        """Return the numbers of a text's tokens."""
        return self._tokens.look_up(text, partial(self._read, language), language)[1]

    def name_number(self, name: str) -> int:
        """Number a token that is one term, whatever it holds."""
        if name not in self._names:
            self._names[name] = self._add([term_hash(name), 0], [0, 1])
        return self._names[name]

    def is_full(self, most: int = MAX_TERMS) -> bool:
        """Say whether it has used up its memory. A name takes about as much as three terms."""
        return max(self._bounds[-1], len(self._bounds)) + 3 * len(self._names) > most

    def arrays(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each token's word count and first term, and each term's hashes and place."""
        words, bounds, hashes, places = (
            np.asarray(memoryview(numbers))
            for numbers in (self._word_counts, self._bounds, self._hashes, self._places)
        )
        return words, bounds, hashes.reshape(-1, 2), places.reshape(-1, 2)

    def _read(self, language: str, token: str) -> int:
        if word := plain_word(token).lower():
            return self._add([term_hash(word), _stem_hash(language, word)], [0, 1])
        folded = fold(token)
        offsets = None if folded == token.lower() else original_offsets(token, folded)
        hashes, places = list[int](), list[int]()
        for text, position, width, start, end in document_terms(folded):
            written = text
            if offsets:  # Stemmers need the accents that folding takes off.
                word = token[offsets[start] : offsets[end]].replace(LINE_END_HYPHEN, "")
                written = normalise(word).lower()
            hashes += (term_hash(text), _stem_hash(language, written))
            places += (position, width)
        return self._add(hashes, places)

    def _add(self, hashes: list[int], places: list[int]) -> int:
        self._hashes.fromlist(hashes)
        self._places.fromlist(places)
        self._word_counts.append(places[-2] + 1 if places else 0)
        self._bounds.append(len(self._places) // 2)
        return len(self._word_counts) - 1


def _stem_hash(language: str, word: str) -> int:
    """Return the hash of a word's stem, or 0 where it is its own or has none."""
    stemmed = stem(word, language) if _NOT_IN_WORDS.isdisjoint(word) else word
    return term_hash(fold(stemmed)) if stemmed != word else 0


_current = Vocabulary()


def current_vocabulary() -> Vocabulary:
    """Return this process's vocabulary, for one batch at a time."""
    global _current
    if _current.is_full():
        _current = Vocabulary()
    return _current
