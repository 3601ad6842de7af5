"""Adds up the postings of a word and its family, by document and by passage."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.bitsets import Bits, packed
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, Bytes, Field, Floats, run_starts

# One occurrence counts as its field's weight times its form's, in sixteenths.
UNIT = 16
FIELD_WEIGHTS = {Field.TEXT: 2, Field.TITLE: 3, Field.ABOUT: 3}
TYPED, RELATIVE = 8, 7  # The form that was typed, and any other of its family.
MAX_FREQUENCY = 65_535

# A word's score in a passage: mostly for being there, then for a heading, then for repeats.
_COUNTS = np.arange(2 * HEADING) & COUNT
CELL_SCORES: Floats = (
    (_COUNTS > 0) + _COUNTS / (_COUNTS + 3) + 0.5 * (np.arange(2 * HEADING) >= HEADING)
)


class TermFrequencies(NamedTuple):
    """The posting lists of one word, added up."""

    frequency: NDArray[np.uint16]  # For each document, in sixteenths.
    marks: Bytes  # For each document, the count in its title and the heading flag.
    cells: Bytes  # For each passage, a count and the heading flag.
    having: Bits  # The documents that have the word.
    seen: int  # How many documents that is.


class WeightedList(NamedTuple):
    """A posting list as `TermReader.fetch` gave it, and the weight of each occurrence in it."""

    fetched: Any
    field: Field
    weight: int


def sum_postings(catalogue: Catalogue, lists: Sequence[WeightedList]) -> TermFrequencies:
    """Add up lists that are decoded and hold only live postings."""
    frequency = np.zeros(len(catalogue), np.uint16)
    marks, cells = (np.zeros(n, np.uint8) for n in (len(frequency), len(catalogue.pages)))
    for (passages, values, _), field, weight in lists:
        documents, counts = catalogue.document_of[passages], values & COUNT
        starts = run_starts(documents)
        distinct, sums = documents[starts], np.add.reduceat(counts, starts, dtype=np.int64)
        frequency[distinct] = np.minimum(frequency[distinct] + weight * sums, MAX_FREQUENCY)
        if field == Field.TITLE:
            marks[documents] = _combined(marks[documents], counts)
        elif field == Field.TEXT:
            cells[passages] = _combined(cells[passages], values)
            marks[documents[values & HEADING > 0]] |= HEADING
    having = frequency > 0
    return TermFrequencies(frequency, marks, cells, packed(having), int(np.count_nonzero(having)))


def _combined(cells: Bytes, values: NDArray[Any]) -> Any:
    """Add counts, stopping at the largest, and keep either heading flag."""
    return np.minimum((cells & COUNT) + (values & COUNT), COUNT) | (cells | values) & HEADING
