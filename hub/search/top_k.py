"""Picks the few documents that may be among the best, by scoring all of them roughly.

The rough score is `ranking.document_scores` in single precision, without expansion fields.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.compilation.intrinsics import prefetch
from hushfind.hub.compilation.jit import njit
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, NO_POSTINGS, Flags, Ints
from hushfind.search import ranking
from hushfind.search.ranking import QueryTerm
from hushfind.search.static_rank import standing
from hushfind.search.term_reader import UNIT

MAX_WORDS = 8  # Each length of a tuple would be compiled anew, so all are padded to this.
DOCUMENTS_AT_ONCE = 1024  # Their sums stay in the processor's cache.
CACHE_LINE_BYTES = 64
ROUGHNESS = 1e-5  # Many times what single precision can be out by.

_CONSTANTS = tuple(
    np.float32(each)
    for each in (
        *(ranking.K1 + 1, ranking.HEADING_REWARD, ranking.TITLE_COVERAGE),
        *(ranking.EXACT_TITLE, 1 - ROUGHNESS, 1 / ranking.SCORE_SCALE),
    )
)


class Columns(NamedTuple):
    """What is read of every document, in as few bytes as will do."""

    damping: NDArray[np.float32]
    title_lengths: NDArray[np.uint16]
    standings: NDArray[np.float32]

    @classmethod
    def of(cls, catalogue: Catalogue) -> Self:
        """Work them out."""
        damping = (UNIT * ranking.damping(catalogue.relative_length)).astype(np.float32)
        title_lengths = np.maximum(catalogue["title_length"], 1).astype(np.uint16)
        standings = np.empty(len(catalogue), np.float32)
        for start in range(0, len(catalogue), 50_000):  # In parts, to spare memory.
            standings[start : start + 50_000] = standing(catalogue, slice(start, start + 50_000))
        return cls(damping, title_lengths, standings)


def sift(
    columns: Columns, words: list[QueryTerm], among: Flags, count: int, own: Ints | slice
) -> Ints:
    """Return the places in `own` of the marked documents that could be in the best so many."""
    read = [(each.entry.tally.frequency[own], each.entry.tally.marks[own]) for each in words]
    frequencies, marks = zip(*(read * MAX_WORDS)[:MAX_WORDS], strict=True)
    weights = np.array([(word.entry.idf, word.repeats) for word in words], np.float32)
    parts = tuple(column[own] for column in columns)
    found: Ints = _sift(among[own], count, frequencies, marks, weights, parts, _CONSTANTS)
    return found


def warm_up() -> None:
    """Load the compiled code."""
    (_, values, frequency), floats = NO_POSTINGS, np.zeros(0, np.float32)
    words = ((frequency,) * MAX_WORDS, (values,) * MAX_WORDS, np.zeros((0, 2), np.float32))
    _sift(np.zeros(0, bool), 1, *words, (floats, frequency, floats), _CONSTANTS)


@njit(nogil=True, error_model="numpy")
def _sift(
    among: Any,
    count: int,
    frequencies: Any,
    marks: Any,
    weights: Any,
    columns: Any,
    constants: Any,
) -> Any:
    """Return the documents whose rough score is close to that of the `count`-th best, or above."""
    documents, scores = np.empty(len(among), np.int64), np.empty(len(among), np.float32)
    rough = np.empty((3, DOCUMENTS_AT_ONCE), np.float32)
    found, room, least = 0, 2 * count, np.float32(0)
    for start in range(0, len(among), DOCUMENTS_AT_ONCE):
        own = slice(start, start + DOCUMENTS_AT_ONCE)
        if _score_roughly(
            rough, own, among, frequencies, marks, weights, columns, constants, least
        ):
            for at in range(len(among[own])):
                if (rough[0, at] >= least) & among[np.uint64(start + at)]:
                    documents[found], scores[found] = start + at, rough[0, at]
                    found += 1
        if found > room or (found > count and own.stop >= len(among)):
            least = np.sort(scores[:found])[found - count] * constants[4] - constants[5]
            kept = np.flatnonzero(scores[:found] >= least)
            found, room = len(kept), 2 * len(kept)
            documents[:found], scores[:found] = documents[kept], scores[kept]
    return documents[:found].copy()


@njit(nogil=True, error_model="numpy")
def _score_roughly(
    rough: Any,
    own: slice,
    among: Any,
    frequencies: Any,
    all_marks: Any,
    weights: Any,
    columns: Any,
    constants: Any,
    least: Any,
) -> int:
    """Put scores in `rough[0]`, and count those that reach `least`. No loop branches."""
    most, heading_reward, title_coverage, exact_title, _, _ = constants
    damping, title_lengths, standings = columns[0][own], columns[1][own], columns[2][own]
    rough[:] = whole_idf = zero = np.float32(0)
    scores, title_idf, title_words, wanted = rough[0], rough[1], rough[2], among[own]
    _look_ahead(damping)
    for word in range(len(weights)):
        sixteenths, marks = frequencies[word][own], all_marks[word][own]
        idf, repeats = weights[word, 0], weights[word, 1]
        whole_idf += idf
        _look_ahead(sixteenths)
        _look_ahead(marks)
        for at in range(len(wanted)):
            frequency, in_title = (
                np.float32(sixteenths[at]),
                np.float32(np.uint8(marks[at] & COUNT)),
            )
            heading = heading_reward if marks[at] >= HEADING else zero
            scores[at] += idf * (frequency * most / (frequency + damping[at]) + heading)
            title_idf[at] += idf if in_title > zero else zero
            title_words[at] += in_title if in_title < repeats else repeats
    _look_ahead(title_lengths)
    _look_ahead(standings)
    _look_ahead(wanted)
    reached = np.int32(0)
    for at in range(len(wanted)):
        is_covered = title_words[at] >= np.float32(title_lengths[at])
        coverage = title_coverage * (title_words[at] / np.float32(title_lengths[at]))
        exact = exact_title if title_idf[at] == whole_idf else zero
        reward = title_coverage + exact if is_covered else coverage
        scores[at] = (scores[at] + title_idf[at] * reward) * standings[at]
        reached += np.int32((scores[at] >= least) & wanted[at])
    return int(reached)


@njit(inline="always")
def _look_ahead(part: Any) -> None:
    """Have the next documents' entries loaded: the processor loses track of so many arrays."""
    for at in range(DOCUMENTS_AT_ONCE, 2 * DOCUMENTS_AT_ONCE, CACHE_LINE_BYTES // part.itemsize):
        prefetch(part, at)
