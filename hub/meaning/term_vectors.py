"""A map of a collection's meaning, on which the words that a document lacks are looked up.

A word is worth more the nearer its vector is to the document's, and the more the nearest documents
use it. Vectors are centred, as what all documents share says nothing of any one. The atlas holds a
bounded sample of the documents, so a look-up costs the same however large the collection is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.meaning.candidates import Candidates, Uses
from hushfind.hub.meaning.model import Vectors, unit
from hushfind.index.postings import COUNT, Field, Floats, Ints
from hushfind.search import expansion_fields, ranking

NEAREST_WORDS = 50
NEAREST_DOCUMENTS = 10
# These are on the scale of a score, where one use of a word is worth about 1.
COSINE_WORTH = 2.0
LENT_WORTH = 1.0  # The share that it gets of what a word is worth to the nearest documents.
LEAST_WORTH = 0.4  # Below this, a word is near only by chance.
CLOSE = 0.35  # Documents whose cosine is lower lend little, even if none is nearer.
ROWS_AT_ONCE = 250


class Point(NamedTuple):
    """A document."""

    id: int
    vector: NDArray[np.float16]
    uses: Uses


class TermVectors:
    """Made of some documents, and of the candidate words with the model's vector for each."""

    def __init__(self, sample: list[Point], candidates: Candidates, word_vectors: Vectors) -> None:
        self.candidates, self._sample = candidates, sample
        vectors = np.array([p.vector for p in sample], np.float32).reshape(
            -1, word_vectors.shape[1]
        )
        self._centre = _mean(vectors)
        self._documents = unit(vectors - self._centre)
        self._words = unit(word_vectors - _mean(word_vectors))
        self._ids = np.array([point.id for point in sample])
        lengths = np.array([1.0 + point.uses[1].sum() for point in sample])
        self._damping = ranking.damping(lengths * len(sample) / max(1, lengths.sum()))

    def related(self, points: list[Point]) -> Iterator[dict[str, int]]:
        """Yield each document's words, with counts up to 15."""
        for start in range(0, len(points), ROWS_AT_ONCE):
            some = points[start : start + ROWS_AT_ONCE]
            centred = unit(np.array([point.vector for point in some], np.float32) - self._centre)
            rows = zip(some, centred @ self._words.T, centred @ self._documents.T, strict=True)
            for point, to_words, to_documents in rows:
                to_documents[self._ids == point.id] = 0
                worths = COSINE_WORTH * to_words + LENT_WORTH * self._lent(to_documents)
                worths[point.uses[0]] = 0
                yield self._counts(worths)

    def _lent(self, cosines: Vectors) -> Floats:
        """Return what each word is worth to the nearest documents. The very nearest say most."""
        nearest, lent = _highest(cosines, NEAREST_DOCUMENTS), np.zeros(len(self._words))
        weights = np.maximum(cosines[nearest], 0) ** 3
        weights /= max(weights.sum(), NEAREST_DOCUMENTS * CLOSE**3)
        for other, weight in zip(nearest, weights, strict=True):
            places, counts = self._sample[other].uses
            saturated = (ranking.K1 + 1) * counts / (counts + self._damping[other])
            lent[places] += weight * saturated
        return lent

    def _counts(self, worths: Floats) -> dict[str, int]:
        """Keep the words that are worth most."""
        near = np.flatnonzero(worths >= LEAST_WORTH)
        best = near[_highest(worths[near], NEAREST_WORDS)]
        counts = np.minimum(np.rint(worths[best] / expansion_fields.WORTH[Field.RELATED]), COUNT)
        words = (self.candidates.words[place] for place in best)
        return dict(zip(words, map(int, counts), strict=True))


def _mean(vectors: Vectors) -> Vectors:
    mean: Vectors = vectors.sum(axis=0) / np.float32(max(1, len(vectors)))
    return mean


def _highest(numbers: Vectors | Floats, count: int) -> Ints:
    if len(numbers) <= count:
        return np.arange(len(numbers))
    return np.argpartition(numbers, -count)[-count:]
