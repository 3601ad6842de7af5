"""Decodes a snapshot's posting lists, whose passages are stored as gaps."""

import numpy as np

from hushfind.index.postings import ANY_NEXT, NO_POSTINGS, Postings
from hushfind.snapshot.columns import ensure, read_columns

MAX_POSTINGS_PER_PASSAGE = 6000


class PostingLists:
    """All the lists of a segment, or of one record. Raises ValueError if the file is damaged."""

    def __init__(self, data: bytes, passage_count: int) -> None:
        columns, _ = read_columns(data, MAX_POSTINGS_PER_PASSAGE * passage_count)
        self._gaps, self._values = columns["gaps"], columns["values"]
        ensure(columns["key_steps"].length == columns["counts"].length <= self._gaps.length)
        self._keys, counts = np.cumsum(columns["key_steps"][:]), columns["counts"][:]
        ensure(counts.max(initial=0) <= passage_count)
        self._starts = np.append(0, np.cumsum(counts))
        ensure(self._starts[-1] == self._gaps.length == self._values.length)
        self.passage_count = passage_count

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
