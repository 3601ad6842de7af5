"""Top-k selection: scores all documents roughly, to find the few that need an exact score.

The rough score is `ranking.document_scores` in single precision, without expansion fields and the
reward for a section.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.compilation.intrinsics import prefetch
from hushfind.hub.compilation.jit import njit
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, NO_POSTINGS, Flags, Ints
from hushfind.search import bm25, ranking
from hushfind.search.static_rank import static_rank
from hushfind.search.term_frequencies import UNIT
from hushfind.search.term_reader import QueryTerm

MAX_WORDS = 8  # Each length of a tuple would be compiled anew, so all are padded to this.
DOCUMENTS_AT_ONCE = 1024  # Their sums stay in the processor's cache.
CACHE_LINE_BYTES = 64

# Compiled code needs these in single precision, or it would compute in double.
_K1_PLUS_1, _HEADING_REWARD = np.float32(bm25.K1 + 1), np.float32(ranking.HEADING_REWARD)
_TITLE_COVERAGE, _EXACT_TITLE = np.float32(ranking.TITLE_COVERAGE), np.float32(ranking.EXACT_TITLE)
# The cutoff is lowered by both, so that no document is lost that ties with the k-th best.
_PRECISION_MARGIN = np.float32(1 - 1e-5)  # Many times the relative error of single precision.
_ROUNDING_STEP = np.float32(1 / ranking.SCORE_SCALE)  # Exact scores are rounded to this.


class Columns(NamedTuple):
    """The per-document inputs of the score, in the smallest types that hold them."""

    norms: NDArray[np.float32]  # BM25's length norm.
    title_lengths: NDArray[np.uint16]
    static_ranks: NDArray[np.float32]

    @classmethod
    def of(cls, catalogue: Catalogue) -> Self:
        """Compute the columns of a catalogue."""
        norms = (UNIT * bm25.length_norm(catalogue.relative_length)).astype(np.float32)
        title_lengths = np.maximum(catalogue["title_length"], 1).astype(np.uint16)
        static_ranks = np.empty(len(catalogue), np.float32)
        for start in range(0, len(catalogue), 50_000):  # In parts, to spare memory.
            static_ranks[start : start + 50_000] = static_rank(
                catalogue, slice(start, start + 50_000)
            )
        return cls(norms, title_lengths, static_ranks)


def select(
    columns: Columns, words: list[QueryTerm], among: Flags, count: int, span: Ints | slice
) -> Ints:
    """Return the places in `span` of the marked documents that could be in the top `count`."""
    # Padding repeats the words. Only as many as there are weights are scored.
    read = [
        (each.stats.frequencies.frequency[span], each.stats.frequencies.marks[span])
        for each in words
    ]
    frequencies, marks = zip(*(read * MAX_WORDS)[:MAX_WORDS], strict=True)
    weights = np.array([(word.stats.idf, word.repeats, word.weight) for word in words], np.float32)
    parts = tuple(column[span] for column in columns)
    found: Ints = _select(among[span], count, (frequencies, marks, weights), parts)
    return found


def warm_up() -> None:
    """Load the compiled code."""
    (_, values, frequency), floats = NO_POSTINGS, np.zeros(0, np.float32)
    words = ((frequency,) * MAX_WORDS, (values,) * MAX_WORDS, np.zeros((0, 3), np.float32))
    _select(np.zeros(0, bool), 1, words, (floats, frequency, floats))


@njit(nogil=True, error_model="numpy")
def _select(among: Any, count: int, words: Any, columns: Any) -> Any:
    """Return the documents whose rough score is close to that of the `count`-th best, or above."""
    documents, scores = np.empty(len(among), np.int64), np.empty(len(among), np.float32)
    rough = np.empty((3, DOCUMENTS_AT_ONCE), np.float32)
    found, room, cutoff = 0, 2 * count, np.float32(0)
    for start in range(0, len(among), DOCUMENTS_AT_ONCE):
        span = slice(start, start + DOCUMENTS_AT_ONCE)
        if _score_roughly(rough, span, among, words, columns, cutoff):
            for at in range(len(among[span])):
                if (rough[0, at] >= cutoff) & among[np.uint64(start + at)]:
                    documents[found], scores[found] = start + at, rough[0, at]
                    found += 1
        if found > room or (found > count and span.stop >= len(among)):
            cutoff = np.sort(scores[:found])[found - count] * _PRECISION_MARGIN - _ROUNDING_STEP
            kept = np.flatnonzero(scores[:found] >= cutoff)
            found, room = len(kept), 2 * len(kept)
            documents[:found], scores[:found] = documents[kept], scores[kept]
    return documents[:found].copy()


@njit(nogil=True, error_model="numpy")
def _score_roughly(
    rough: Any, span: slice, among: Any, words: Any, columns: Any, cutoff: Any
) -> int:
    """Put scores in `rough[0]`, and count those that reach `cutoff`. No loop branches."""
    frequencies, all_marks, weights = words
    norms, title_lengths, static_ranks = columns[0][span], columns[1][span], columns[2][span]
    rough[:] = whole_idf = zero = np.float32(0)
    scores, title_idf, title_words, wanted = rough[0], rough[1], rough[2], among[span]
    _prefetch_next(norms)
    for word in range(len(weights)):
        sixteenths, marks = frequencies[word][span], all_marks[word][span]
        idf, repeats, weight = weights[word, 0], weights[word, 1], weights[word, 2]
        whole_idf += idf
        _prefetch_next(sixteenths)
        _prefetch_next(marks)
        for at in range(len(wanted)):
            frequency = np.float32(sixteenths[at])
            in_title = np.float32(np.uint8(marks[at] & COUNT))
            heading = _HEADING_REWARD if marks[at] >= HEADING else zero
            scores[at] += weight * (frequency * _K1_PLUS_1 / (frequency + norms[at]) + heading)
            title_idf[at] += idf if in_title > zero else zero
            title_words[at] += in_title if in_title < repeats else repeats
    _prefetch_next(title_lengths)
    _prefetch_next(static_ranks)
    _prefetch_next(wanted)
    reached = np.int32(0)
    for at in range(len(wanted)):
        is_covered = title_words[at] >= np.float32(title_lengths[at])
        coverage = _TITLE_COVERAGE * (title_words[at] / np.float32(title_lengths[at]))
        exact = _EXACT_TITLE if title_idf[at] == whole_idf else zero
        reward = _TITLE_COVERAGE + exact if is_covered else coverage
        scores[at] = (scores[at] + title_idf[at] * reward) * static_ranks[at]
        reached += np.int32((scores[at] >= cutoff) & wanted[at])
    return int(reached)


@njit(inline="always")
def _prefetch_next(part: Any) -> None:
    """Prefetch the next documents' values: the processor cannot follow this many arrays."""
    for at in range(DOCUMENTS_AT_ONCE, 2 * DOCUMENTS_AT_ONCE, CACHE_LINE_BYTES // part.itemsize):
        prefetch(part, at)
