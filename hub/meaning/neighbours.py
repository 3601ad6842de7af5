"""Finds a document's nearest neighbours by the words that they share, and what they say it lacks.

Documents that are alike tend to answer the same queries. Giving each a share of its neighbours'
scores when it is indexed spares a search from reading any neighbour.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.meaning.candidates import Candidates, Uses
from hushfind.index.postings import COUNT, Field, Flags, Floats, Ints, runs
from hushfind.search import bm25
from hushfind.search.expansion_fields import HINT, WEIGHTS

NEAREST_DOCUMENTS = 10
TELLING_WORDS = 100  # A document is compared by so many of its words, which bounds the work.
HINTS = 30
MIN_HINT = 0.25  # On the scale of a score, where one use of a word is worth about 1.


class Closeness(NamedTuple):
    """How a neighbour's cosine becomes its weight."""

    power: int  # The higher it is, the more the very nearest say.
    close: float  # Documents whose cosine is lower add little, even if none is nearer.


BY_WORDS = Closeness(2, 0.15)


class Neighbours:
    """A bounded sample of the documents, as the candidate words that each uses, by id."""

    def __init__(self, sample: dict[int, Uses], candidates: Candidates) -> None:
        self.candidates, self._uses = candidates, list(sample.values())
        self._ids, self._size = np.array(list(sample)), len(candidates.words)
        places, counts = np.hstack([np.empty((2, 0), np.uint16), *self._uses])
        self._mean_length = 1 + counts.sum() / max(1, len(sample))
        having = np.bincount(places, minlength=self._size).tolist()
        self._idfs = np.array([bm25.idf(count, len(sample)) for count in having])
        # An inverted index of the documents' vectors.
        vectors = [self._vector(uses) for uses in self._uses]
        words = np.concatenate([np.empty(0, np.uint16), *(own for own, _ in vectors)])
        order = np.argsort(words, kind="stable")
        self._starts = words[order].searchsorted(np.arange(self._size + 1))
        self._weights = np.concatenate([np.empty(0), *(own for _, own in vectors)])[order]
        self._owners = np.arange(len(vectors)).repeat([len(own) for own, _ in vectors])[order]

    def hints(self, key: int, uses: Uses) -> dict[str, int]:
        """Return the words that a document lacks and its neighbours have, with flagged counts."""
        scores = self.scores_by_words(key, uses)
        return self.best(scores, lacking(uses, scores >= MIN_HINT), HINTS)

    def scores_by_words(self, key: int, uses: Uses) -> Floats:
        """Return what each word is worth to the documents that share most words with this one."""
        words, weights = self._vector(uses)
        starts, lengths = self._starts[words], self._starts[1:][words] - self._starts[words]
        at = runs(starts, lengths)
        products = self._weights[at] * weights.repeat(lengths)
        cosines = np.bincount(self._owners[at], products, len(self._ids)).astype(np.float64)
        return self.scores(key, cosines, BY_WORDS)

    def scores(self, key: int, cosines: NDArray[np.floating], closeness: Closeness) -> Floats:
        """Return each word's mean BM25 score in the nearest others, given all their cosines."""
        cosines = np.where(self._ids == key, 0, np.maximum(cosines, 0))
        nearest, scores = _highest(cosines, NEAREST_DOCUMENTS), np.zeros(self._size)
        weights = cosines[nearest] ** closeness.power
        weights = weights / max(weights.sum(), NEAREST_DOCUMENTS * closeness.close**closeness.power)
        for other, weight in zip(nearest, weights, strict=True):
            scores[self._uses[other][0]] += weight * self._saturations(self._uses[other])
        return scores

    def best(self, scores: Floats, among: Ints, most: int, flag: int = HINT) -> dict[str, int]:
        """Return those of some words that would add most, with flagged counts."""
        best = among[_highest(scores[among] * self._idfs[among], most)]
        counts = np.minimum(np.rint(scores[best] / WEIGHTS[Field.RELATED]), COUNT)
        words = (self.candidates.words[place] for place in best)
        return {word: int(count) + flag for word, count in zip(words, counts, strict=True) if count}

    def _saturations(self, uses: Uses) -> Floats:
        counts = uses[1].astype(np.float64)
        return bm25.saturation(counts, bm25.length_norm((1 + counts.sum()) / self._mean_length))

    def _vector(self, uses: Uses) -> tuple[Uses, Floats]:
        """Return a document's most telling words and their BM25 scores, at length 1."""
        scores = self._saturations(uses) * self._idfs[uses[0]]
        kept = _highest(scores, TELLING_WORDS)
        return uses[0][kept], scores[kept] / np.linalg.norm(scores[kept])


def lacking(uses: Uses, marked: Flags) -> Ints:
    """Return the places of the marked words that a document does not use."""
    return np.setdiff1d(np.flatnonzero(marked), uses[0], assume_unique=True)


def _highest(numbers: NDArray[np.floating], count: int) -> Ints:
    if len(numbers) <= count:
        return np.arange(len(numbers))
    return np.argpartition(numbers, -count)[-count:]
