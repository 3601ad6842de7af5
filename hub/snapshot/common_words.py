"""Counts the documents of a segment's commonest words, and gives their title lists a group apart.

In a large collection, a word that is in over half of the documents counts only in titles. With
these counts a client knows that without reading the word's other lists.
"""

import numpy as np

from hushfind.hub.postings.codec import Lists
from hushfind.hub.snapshot.postings import Grouped, picked, stretch
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import WORD_FIELDS, Field, Ints, run_starts
from hushfind.snapshot.directory import title_group

COUNTED_SHARE = 0.45  # Under a half, as documents come and go while a base is kept.


class CommonWords:
    """For one segment. It counts nothing unless the collection `is_large`."""

    def __init__(self, catalogue: Catalogue, is_large: bool) -> None:
        self.least = COUNTED_SHARE * catalogue.live_count if is_large else np.inf
        self._catalogue = catalogue
        self._rows: list[tuple[int, int, int]] = []

    def regrouped(self, batch: Grouped) -> Grouped:
        """Count the common groups of a batch, and move their title lists."""
        groups, lists = batch.groups.copy(), batch.lists
        bounds = np.append(run_starts(groups), len(groups))
        for at in np.flatnonzero(np.diff(lists.starts[bounds]) >= self.least):
            start, end = bounds[at : at + 2]
            if self._count(own := stretch(lists, start, end)):
                groups[start:end][own.keys & 15 == Field.TITLE] = title_group(int(groups[start]))
        if (groups[1:] >= groups[:-1]).all():
            return Grouped(groups, lists)
        order = np.argsort(groups, kind="stable")
        return Grouped(groups[order], picked(lists, order))

    def columns(self) -> dict[str, Ints]:
        """Return the directory's columns, once every batch has been regrouped."""
        terms, own, whole = np.array(sorted(self._rows), np.int64).reshape(-1, 3).T
        steps = np.diff(terms, prepend=0)
        return {"common_steps": steps, "term_documents": own, "group_documents": whole}

    def _count(self, lists: Lists) -> bool:
        """Note the counts of a group, if it is common."""
        in_group, counts = np.zeros(len(self._catalogue), bool), {}
        for term in np.unique(lists.keys >> 4).tolist():
            having = np.zeros_like(in_group)
            for at in np.flatnonzero(np.isin(lists.keys - (term << 4), WORD_FIELDS)).tolist():
                having[self._catalogue.document_of[stretch(lists, at, at + 1).postings[0]]] = True
            counts[term] = int(np.count_nonzero(having))
            in_group |= having
        if (whole := int(np.count_nonzero(in_group))) >= self.least:
            self._rows += [(term, own, whole) for term, own in counts.items()]
        return whole >= self.least
