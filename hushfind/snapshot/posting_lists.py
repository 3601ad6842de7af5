"""Decodes a snapshot's posting lists, whose passages are stored as gaps."""

from typing import Any

import numpy as np

from hushfind.index.postings import ANY_NEXT, NO_POSTINGS, Ints, Postings
from hushfind.snapshot.columns import Column, ensure, read_columns

MAX_POSTINGS_PER_PASSAGE = 6000
MAX_STEMS_PER_KEY = 64  # More than there are stemmers.


def list_file(data: bytes, passage_count: int) -> tuple[dict[str, Column], Any]:
    """Return the columns and notes of a file of lists. Raises ValueError if it is damaged."""
    return read_columns(data, MAX_POSTINGS_PER_PASSAGE * passage_count)


def read_families(columns: dict[str, Column]) -> Ints:
    """Return a file's (word, stem) pairs, which name their terms by the places of their keys."""
    if "stems" not in columns:
        return np.empty((0, 2), np.int64)
    terms, steps, stems = (
        np.cumsum(columns["key_steps"][:]) >> 4,
        columns["word_steps"],
        columns["stems"],
    )
    ensure(steps.length == stems.length <= MAX_STEMS_PER_KEY * len(terms))
    places = np.column_stack([np.cumsum(np.minimum(steps[:], len(terms))), stems[:]])
    ensure((places < len(terms)).all())
    return terms.take(places)


class PostingLists:
    """The lists and families of a file or a record. Raises ValueError if it is damaged."""

    def __init__(self, columns: dict[str, Column], passage_count: int) -> None:
        self._gaps, self._values = columns["gaps"], columns["values"]
        ensure(columns["key_steps"].length == columns["counts"].length)
        self._keys, counts = np.cumsum(columns["key_steps"][:]), columns["counts"][:]
        ensure(counts.max(initial=0) <= passage_count)
        self._starts = np.append(0, np.cumsum(counts))
        ensure(self._starts[-1] == self._gaps.length == self._values.length)
        self.passage_count, self.families = passage_count, read_families(columns)

    def terms(self) -> list[int]:
        """Return the term of each list that is not empty."""
        return list((self._keys[np.diff(self._starts) > 0] >> 4).tolist())

    def postings(self, key: int) -> Postings:
        """Return a list, which may be empty."""
        index = int(self._keys.searchsorted(key))
        if index == len(self._keys) or self._keys[index] != key:
            return NO_POSTINGS
        start, end = self._starts[index : index + 2]
        gaps = np.minimum(self._gaps[start:end], self.passage_count)  # So that no sum overflows.
        passages = np.cumsum(gaps + 1)
        passages = passages[: passages.searchsorted(self.passage_count)]
        values = self._values[start : start + len(passages)].astype(np.uint8)
        return Postings(passages, values, np.full(len(passages), ANY_NEXT, np.uint16))
