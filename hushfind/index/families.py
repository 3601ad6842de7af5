"""Families: the term hashes that share a stem, the stem's own hash among them.

The hub stems words as it indexes them. Searching needs only the pairs of hashes.
"""

import numpy as np

from hushfind.index.postings import Ints


class Families:
    """An immutable set of (word, stem) pairs, as an array of two columns."""

    def __init__(self, pairs: Ints) -> None:
        pairs = pairs[np.lexsort((pairs[:, 1], pairs[:, 0]))]
        fresh = np.ones(len(pairs), bool)
        fresh[1:] = (pairs[1:] != pairs[:-1]).any(axis=1)
        pairs = pairs[fresh]
        self._by_word = np.ascontiguousarray(pairs.T)
        self._by_stem = np.ascontiguousarray(pairs[np.argsort(pairs[:, 1]), ::-1].T)

    @property
    def pairs(self) -> Ints:
        """All of them, in order of word."""
        return self._by_word.T

    def extended(self, pairs: Ints) -> "Families":
        """Return a set with these pairs too, without sorting the old ones again."""
        both = Families(self.unknown(pairs))
        both._by_word = _merged(self._by_word, both._by_word)
        both._by_stem = _merged(self._by_stem, both._by_stem)
        return both

    def stems(self, word: int) -> list[int]:
        """Return a word's stems: several if languages disagree, none if it is its own."""
        return _partners(self._by_word, word)

    def family(self, word: int) -> set[int]:
        """Return a word, its stems, and the words whose stem is any of those."""
        return {member for stem in (word, *self.stems(word)) for member in self.members(stem)}

    def has(self, term: int) -> bool:
        """Say whether a term is in any pair."""
        return bool(_partners(self._by_word, term) or _partners(self._by_stem, term))

    def members(self, stem: int) -> list[int]:
        """Return a stem and the words that have it."""
        return [stem, *_partners(self._by_stem, stem)]

    def unknown(self, pairs: Ints) -> Ints:
        """Return those of the pairs that this set lacks."""
        words, stems = self._by_word
        starts, ends = (words.searchsorted(pairs[:, 0], side) for side in ("left", "right"))
        known = np.zeros(len(pairs), bool)
        for step in range((ends - starts).max(initial=0)):
            within = starts + step < ends
            known[within] |= stems[starts[within] + step] == pairs[within, 1]
        return pairs[~known]


def _merged(table: Ints, more: Ints) -> Ints:
    return np.insert(table, table[0].searchsorted(more[0]), more, axis=1)


def _partners(table: Ints, key: int) -> list[int]:
    start, end = table[0].searchsorted((key, key + 1))
    return list(table[1, start:end].tolist())
