"""Accumulates term frequencies directly from compressed postings, as `TermReader.add` does.

This is the largest part of a search of a large index, and much of it is waiting for memory. So one
loop does it all, and finds a passage's document in a table that fits the processor's cache.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hushfind.hub.compilation.intrinsics import nonzero_bits, ones
from hushfind.hub.compilation.jit import njit
from hushfind.hub.postings.codec import DAMAGED, PLAIN, check, padded, read_field, read_header
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, Field
from hushfind.search.term_frequencies import MAX_FREQUENCY, TermFrequencies, WeightedList

DocumentTable = NDArray[np.uint32]


def document_table(catalogue: Catalogue) -> DocumentTable:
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


def add(
    lists: Sequence[WeightedList], table: DocumentTable, documents: int, passages: int
) -> tuple[TermFrequencies, list[bool]]:
    """Return the lists' term frequencies, and say which of the lists have a live posting."""
    data = padded(*(each.fetched for each in lists))
    rows = np.array([(len(stored), field, weight) for stored, field, weight in lists], np.int64)
    lives, *fields = _add(data, rows.reshape(-1, 3), table, documents, passages)
    return TermFrequencies(*fields), [check(live) > 0 for live in lives.tolist()]


def warm_up() -> None:
    """Load the compiled code."""
    add([], np.zeros((0, 3), np.uint32), 1, 1)


@njit(nogil=True)
def _add(data: Any, rows: Any, table: Any, documents: int, passages: int) -> Any:
    """Return, for each list, a number above 0 if any posting is live, or `DAMAGED`. The rest
    are the fields of `TermFrequencies`. Dead passages are counted as document 0.
    """
    having = np.empty((documents + 63) // 64, np.int64)
    frequency, marks = np.zeros(64 * len(having), np.uint16), np.zeros(documents, np.uint8)
    cells, lives = np.zeros(passages, np.uint8), np.zeros(len(rows), np.int64)
    end = 0
    for index in range(len(rows)):
        at, end, field, weight = end, end + rows[index, 0], rows[index, 1], rows[index, 2]
        passage, live = -1, 0
        while at < end:
            passage, fields, bits, bit, at = read_header(data, at, end, passage)
            for _ in range(fields):
                passage, code = read_field(data, bit, bits, passage)
                if passage >= passages:  # Its batch is newer than this catalogue.
                    at = end
                    break
                value = code if code < PLAIN else 1
                bit, at = bit + bits, at + 2 * (0 < code < PLAIN)
                document, count = _document_of(table, passage), value & COUNT
                frequency[document] = min(frequency[document] + weight * count, MAX_FREQUENCY)
                live |= (document > 0) * count
                if field == Field.TEXT.value:
                    cells[np.uint64(passage)] = _merged(cells[np.uint64(passage)], value)
                    if value & HEADING:
                        marks[document] |= HEADING
                elif field == Field.TITLE.value:
                    marks[document] = _merged(marks[document], count)
        lives[index] = live if at == end else DAMAGED
    frequency[0] = seen = 0
    for at in range(len(having)):
        having[at] = nonzero_bits(frequency, 64 * at)
        seen += ones(having[at])
    members = having.view(np.uint8)[: (documents + 7) // 8]
    return lives, frequency[:documents], marks, cells, members, seen


@njit(inline="always")
def _document_of(table: Any, passage: Any) -> Any:
    """Return a passage's document, or 0. Unsigned, as an index then needs no test of its sign."""
    row, place = np.uint64(passage >> 5), passage & 31
    started = ones(np.int64(table[row, 1]) << 63 - place)
    return np.uint64((table[row, 0] + started) * (table[row, 2] >> place & 1))


@njit(inline="always")
def _merged(cell: Any, value: Any) -> Any:
    return min((cell & COUNT) + (value & COUNT), COUNT) | (cell | value) & HEADING
