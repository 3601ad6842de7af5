"""Families: the term hashes that share a stem, the stem's own hash among them.

The hub stems words as it indexes them. Searching needs only the pairs of hashes.
"""

import numpy as np

from hushfind.postings import Ints


class Families:
    """An immutable set of (word, stem) pairs, as an array of two columns."""

    def __init__(self, pairs: Ints) -> None:
        pairs = pairs[np.lexsort((pairs[:, 1], pairs[:, 0]))]
        fresh = np.ones(len(pairs), bool)
        fresh[1:] = (pairs[1:] != pairs[:-1]).any(axis=1)
        self.pairs = pairs[fresh]
        self._by_word = np.ascontiguousarray(self.pairs.T)
        self._by_stem = np.ascontiguousarray(self.pairs[np.argsort(self.pairs[:, 1]), ::-1].T)

    def stems(self, word: int) -> list[int]:
        """Return a word's stems: several if languages disagree, none if it is its own."""
        return _partners(self._by_word, word)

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


def _partners(table: Ints, key: int) -> list[int]:
    start, end = table[0].searchsorted((key, key + 1))
    return list(table[1, start:end].tolist())
