"""Document expansion: finds words that a document lacks but that are close to it in meaning.

A word is worth more the nearer its vector is to the document's, and the more the nearest documents
use it. A document's own words are weighed likewise, and the best are its topic words. Without them,
a document that is about a word could rank below its neighbours, which are given that word.

Vectors are centred, as what all documents share says nothing of any one. This holds a bounded
sample of the documents, so a look-up costs the same however large the collection is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.meaning.candidates import Uses
from hushfind.hub.meaning.model import Vectors, unit
from hushfind.hub.meaning.neighbours import Closeness, Neighbours, lacking

NEAREST_WORDS = 100
FINDING_WORDS = 50  # At most so many of them can make a document a result. The rest are hints.
TOPIC_WORDS = 20
# These are on the scale of a score, where one use of a word is worth about 1.
COSINE_WEIGHT = 2.0
TOPIC_COSINE_WEIGHT = 3.0
TOPIC_SHARE = 0.3  # Of the neighbours' scores. It is small, as sharing words makes neighbours.
MIN_SCORE = 0.4  # Below this, a word is near only by chance.
BY_VECTORS = Closeness(3, 0.35)
ROWS_AT_ONCE = 250


class Point(NamedTuple):
    """A document's embedding, and the candidate words that it uses."""

    id: int
    vector: NDArray[np.float16]
    uses: Uses


class TermVectors:
    """Made of some documents, and of the candidate words with the model's vector for each."""

    def __init__(
        self, neighbours: Neighbours, sample: list[NDArray[np.float16]], word_vectors: Vectors
    ) -> None:
        self._neighbours = neighbours
        vectors = np.array(sample, np.float32).reshape(-1, word_vectors.shape[1])
        self._centre = _mean(vectors)
        self._documents = unit(vectors - self._centre)
        self._words = unit(word_vectors - _mean(word_vectors))

    def related(self, points: list[Point]) -> Iterator[dict[str, int]]:
        """Yield each document's words, with counts up to 15 and the flag of a hint."""
        for start in range(0, len(points), ROWS_AT_ONCE):
            some = points[start : start + ROWS_AT_ONCE]
            centred = unit(np.array([point.vector for point in some], np.float32) - self._centre)
            rows = zip(some, centred @ self._words.T, centred @ self._documents.T, strict=True)
            for (key, _, uses), to_words, to_documents in rows:
                yield self._words_for(key, uses, to_words, to_documents)

    def _words_for(
        self, key: int, uses: Uses, to_words: Vectors, to_documents: Vectors
    ) -> dict[str, int]:
        neighbours = self._neighbours
        by_vectors = neighbours.scores(key, to_documents, BY_VECTORS)
        by_words = neighbours.scores_by_words(key, uses)
        by_model = COSINE_WEIGHT * to_words + by_vectors
        scores = by_model + by_words
        is_near = scores >= MIN_SCORE
        hints = neighbours.best(scores, lacking(uses, is_near), NEAREST_WORDS)
        # Shared words alone must not make a result.
        finding = neighbours.best(scores, lacking(uses, by_model >= MIN_SCORE), FINDING_WORDS, 0)
        topics = TOPIC_COSINE_WEIGHT * to_words + TOPIC_SHARE * (by_vectors + by_words)
        own = uses[0][topics[uses[0]] > 0].astype(np.int64)
        return (
            hints
            | {word: count for word, count in finding.items() if word in hints}
            | neighbours.best(topics, own, TOPIC_WORDS)
        )


def _mean(vectors: Vectors) -> Vectors:
    mean: Vectors = vectors.sum(axis=0) / np.float32(max(1, len(vectors)))
    return mean
