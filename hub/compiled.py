"""The two loops that a search of a large index spends its time in, compiled.

Each gives exactly what the numpy code that it stands in for gives, which clients run. Ranking's
constants come as arguments, since numba's cache would not notice a change to them.
"""

from typing import Any

import numpy as np
from numba import njit

from hushfind import ranking
from hushfind.catalogue import Catalogue
from hushfind.lexicon import MAX_FREQUENCY, UNIT, Lexicon, Tally
from hushfind.postings import COUNT, HEADING, NO_POSTINGS, Field, Ints, Postings
from hushfind.ranking import Sought

MAX_WORDS = 8  # Each length of a tuple would be compiled anew, so all are padded to this.
DOCUMENTS_AT_ONCE = 1024  # Their sums stay in the processor's cache.

_CONSTANTS = (
    *(ranking.SATURATION, ranking.LENGTH_EFFECT, ranking.HEADING_REWARD, ranking.TITLE_COVERAGE),
    *(ranking.EXACT_TITLE, ranking.PRIOR, float(ranking.SCORE_SCALE)),
)


class CompiledLexicon(Lexicon):
    """The same as any other."""

    def add(self, tally: Tally, postings: Postings, field: Field, weight: int) -> None:
        """Add one list to a tally. What is dead goes to document 0."""
        _add(self.catalogue.document_of, *postings[:2], int(field), weight, *tally)


def document_scores(catalogue: Catalogue, words: list[Sought], documents: Ints) -> Ints:
    """Return what `ranking.document_scores` does."""
    if not 0 < len(words) <= MAX_WORDS:
        return ranking.document_scores(catalogue, words, documents)
    tallies = [word.entry.tally for word in (words * MAX_WORDS)[:MAX_WORDS]]
    frequencies, marks, _ = zip(*tallies, strict=True)
    weights = np.array([(word.entry.idf, word.repeats) for word in words])
    columns = (catalogue.relative_length, catalogue["title_length"], catalogue["prior"])
    scores: Ints = _scores(documents, frequencies, marks, weights, *columns, _CONSTANTS)
    return scores


def warm_up() -> None:
    """Load the compiled code."""
    ints, values, frequency = NO_POSTINGS
    _add(ints, ints, values, 0, 0, frequency, values, values)
    words = ((frequency,) * MAX_WORDS, (values,) * MAX_WORDS, np.zeros((0, 2)))
    column = np.zeros(0, np.int32)
    _scores(ints, *words, np.zeros(0), column, column, _CONSTANTS)


@njit(cache=True, nogil=True)
def _add(
    document_of: Any,
    passages: Any,
    values: Any,
    field: int,
    weight: int,
    frequency: Any,
    marks: Any,
    cells: Any,
) -> None:
    for at, value in enumerate(values):
        passage = np.uint64(passages[at])  # Unsigned, which spares numba a test.
        document = np.uint64(document_of[passage])
        frequency[document] = min(frequency[document] + weight * (value & COUNT), MAX_FREQUENCY)
        if field == Field.TEXT.value:
            cells[passage] = _merged(cells[passage], value)
            marks[document] |= value & HEADING
        elif field == Field.TITLE.value:
            marks[document] = _merged(marks[document], value & COUNT)


@njit(cache=True, inline="always")
def _merged(cell: Any, value: Any) -> Any:
    return min((cell & COUNT) + (value & COUNT), COUNT) | (cell | value) & HEADING


@njit(cache=True, nogil=True, error_model="numpy")
def _scores(
    documents: Any,
    frequencies: Any,
    all_marks: Any,
    weights: Any,
    lengths: Any,
    title_lengths: Any,
    priors: Any,
    constants: Any,
) -> Any:
    saturation, length_effect, heading_reward, title_coverage, exact_title, prior, scale = constants
    rounded = np.empty(len(documents), np.int64)
    damping = np.empty(DOCUMENTS_AT_ONCE)
    for start in range(0, len(documents), DOCUMENTS_AT_ONCE):
        own = documents[start : start + DOCUMENTS_AT_ONCE].view(np.uint64)
        scores, title_idf, title_words = np.zeros(len(own)), np.zeros(len(own)), np.zeros(len(own))
        for at in range(len(own)):
            damping[at] = saturation * (1 - length_effect + length_effect * lengths[own[at]])
        whole_idf = 0.0
        for word in range(len(weights)):
            sixteenths, marks = frequencies[word], all_marks[word]
            idf, repeats = weights[word, 0], weights[word, 1]
            whole_idf += idf
            for at in range(len(own)):
                frequency, mark = sixteenths[own[at]] / UNIT, marks[own[at]]
                saturated = frequency * (saturation + 1) / (frequency + damping[at])
                scores[at] += idf * (saturated + heading_reward * (mark >= HEADING))
                if mark & COUNT:
                    title_idf[at] += idf
                    title_words[at] += min(mark & COUNT, repeats)
        for at in range(len(own)):
            score = scores[at]
            if title_words[at]:
                coverage = min(title_words[at] / title_lengths[own[at]], 1)
                exact = coverage == 1 and title_idf[at] == whole_idf
                score += title_idf[at] * (title_coverage * coverage + exact_title * exact)
            rounded[start + at] = score * (1 + prior * priors[own[at]]) * scale + 0.5
    return rounded
