"""Document expansion: finds words that a document lacks but that are close to it in meaning.

A word is worth more the nearer its vector is to the document's, and the more the nearest documents
use it. Vectors are centred, as what all documents share says nothing of any one. This holds a
bounded sample of the documents, so a look-up costs the same however large the collection is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.meaning.candidates import Candidates, Uses
from hushfind.hub.meaning.model import Vectors, unit
from hushfind.index.postings import COUNT, Field, Floats, Ints
from hushfind.search import bm25, expansion_fields

NEAREST_WORDS = 50
NEAREST_DOCUMENTS = 10
# These are on the scale of a score, where one use of a word is worth about 1.
COSINE_WEIGHT = 2.0
NEIGHBOUR_WEIGHT = 1.0  # Of the word's BM25 score in the nearest documents.
MIN_SCORE = 0.4  # Below this, a word is near only by chance.
CLOSE_COSINE = 0.35  # Documents whose cosine is lower add little, even if none is nearer.
ROWS_AT_ONCE = 250


class Point(NamedTuple):
    """A document's embedding, and the candidate words that it uses."""

    id: int
    vector: NDArray[np.float16]
    uses: Uses


class TermVectors:
    """Made of some documents, and of the candidate words with the model's vector for each."""

    def __init__(self, sample: list[Point], candidates: Candidates, word_vectors: Vectors) -> None:
        self.candidates, self._sample = candidates, sample
        width = word_vectors.shape[1]
        vectors = np.array([point.vector for point in sample], np.float32).reshape(-1, width)
        self._centre = _mean(vectors)
        self._documents = unit(vectors - self._centre)
        self._words = unit(word_vectors - _mean(word_vectors))
        self._ids = np.array([point.id for point in sample])
        lengths = np.array([1.0 + point.uses[1].sum() for point in sample])
        self._length_norms = bm25.length_norm(lengths * len(sample) / max(1, lengths.sum()))

    def related(self, points: list[Point]) -> Iterator[dict[str, int]]:
        """Yield each document's words, with counts up to 15."""
        for start in range(0, len(points), ROWS_AT_ONCE):
            some = points[start : start + ROWS_AT_ONCE]
            centred = unit(np.array([point.vector for point in some], np.float32) - self._centre)
            rows = zip(some, centred @ self._words.T, centred @ self._documents.T, strict=True)
            for point, to_words, to_documents in rows:
                to_documents[self._ids == point.id] = 0
                scores = COSINE_WEIGHT * to_words + NEIGHBOUR_WEIGHT * self._neighbour_scores(
                    to_documents
                )
                scores[point.uses[0]] = 0
                yield self._counts(scores)

    def _neighbour_scores(self, cosines: Vectors) -> Floats:
        """Return what each word is worth to the nearest documents. The very nearest say most."""
        nearest, scores = _highest(cosines, NEAREST_DOCUMENTS), np.zeros(len(self._words))
        weights = np.maximum(cosines[nearest], 0) ** 3
        weights /= max(weights.sum(), NEAREST_DOCUMENTS * CLOSE_COSINE**3)
        for other, weight in zip(nearest, weights, strict=True):
            places, counts = self._sample[other].uses
            scores[places] += weight * bm25.saturation(counts, self._length_norms[other])
        return scores

    def _counts(self, scores: Floats) -> dict[str, int]:
        """Keep the words that are worth most."""
        near = np.flatnonzero(scores >= MIN_SCORE)
        best = near[_highest(scores[near], NEAREST_WORDS)]
        counts = np.minimum(np.rint(scores[best] / expansion_fields.WEIGHTS[Field.RELATED]), COUNT)
        words = (self.candidates.words[place] for place in best)
        return dict(zip(words, map(int, counts), strict=True))


def _mean(vectors: Vectors) -> Vectors:
    mean: Vectors = vectors.sum(axis=0) / np.float32(max(1, len(vectors)))
    return mean


def _highest(numbers: Vectors | Floats, count: int) -> Ints:
    if len(numbers) <= count:
        return np.arange(len(numbers))
    return np.argpartition(numbers, -count)[-count:]
