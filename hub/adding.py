"""Adds lists to a tally as they are stored, with the results of `Lexicon.add`.

A search of a large index spends most of its time here, waiting for memory. So one loop does it all,
and finds a passage's document in a table that is small enough for the processor's cache.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hushfind.catalogue import Catalogue
from hushfind.hub import blocks
from hushfind.hub.blocks import DAMAGED, PLAIN, read_field, read_header
from hushfind.hub.instructions import ones
from hushfind.lexicon import MAX_FREQUENCY, Tally, Weighed
from hushfind.postings import COUNT, HEADING, NO_POSTINGS, Field

Owners = NDArray[np.uint32]


def owners_of(catalogue: Catalogue) -> Owners:
    """Return a row for every 32 passages.

    It has how many documents start before them, a bit for each that starts one, and a bit for each
    that is live.
    """
    flags = np.zeros((2, len(catalogue.pages) // 32 * 32 + 32), bool)
    flags[0, catalogue["first"][1:]] = True
    flags[1, : len(catalogue.pages)] = catalogue.document_of
    starts, live = np.packbits(flags, axis=1, bitorder="little").view("<u4")
    counts = np.bitwise_count(starts)
    return np.column_stack([np.cumsum(counts, dtype=np.uint32) - counts, starts, live])


def add(tally: Tally, lists: Sequence[Weighed], owners: Owners) -> list[bool]:
    """Say which of the lists have a live posting. What is dead goes to document 0."""
    data = blocks.padded(*(each.fetched for each in lists))
    rows = np.array([(len(own), field, weight) for own, field, weight in lists], np.int64)
    return [
        blocks.check(live) > 0 for live in _add(data, rows.reshape(-1, 3), owners, *tally).tolist()
    ]


def warm_up() -> None:
    """Load the compiled code."""
    _, values, frequency = NO_POSTINGS
    add(Tally(frequency, values, values), [], np.zeros((0, 3), np.uint32))


@njit(cache=True, nogil=True)
def _add(data: Any, rows: Any, owners: Any, frequency: Any, marks: Any, cells: Any) -> Any:
    """Return, for each list, a number above 0 if any posting is live, or `DAMAGED`."""
    lives, end = np.zeros(len(rows), np.int64), 0
    for index in range(len(rows)):
        at, end, field, weight = end, end + rows[index, 0], rows[index, 1], rows[index, 2]
        passage, live = -1, 0
        while at < end:
            passage, fields, bits, bit, at = read_header(data, at, end, passage)
            for _ in range(fields):
                passage, code = read_field(data, bit, bits, passage)
                if passage >= len(cells):  # Its batch is newer than this catalogue.
                    at = end
                    break
                value = code if code < PLAIN else 1
                bit, at = bit + bits, at + 2 * (0 < code < PLAIN)
                document, count = _owner(owners, passage), value & COUNT
                frequency[document] = min(frequency[document] + weight * count, MAX_FREQUENCY)
                live |= (document > 0) * count
                if field == Field.TEXT.value:
                    cells[np.uint64(passage)] = _merged(cells[np.uint64(passage)], value)
                    if value & HEADING:
                        marks[document] |= HEADING
                elif field == Field.TITLE.value:
                    marks[document] = _merged(marks[document], count)
        lives[index] = live if at == end else DAMAGED
    return lives


@njit(cache=True, inline="always")
def _owner(owners: Any, passage: Any) -> Any:
    """Return a passage's document, or 0. Unsigned, as an index then needs no test of its sign."""
    row, place = np.uint64(passage >> 5), passage & 31
    started = ones(np.int64(owners[row, 1]) << 63 - place)
    return np.uint64((owners[row, 0] + started) * (owners[row, 2] >> place & 1))


@njit(cache=True, inline="always")
def _merged(cell: Any, value: Any) -> Any:
    return min((cell & COUNT) + (value & COUNT), COUNT) | (cell | value) & HEADING
