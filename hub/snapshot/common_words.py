"""Counts the documents of a segment's commonest words, and gives their title lists a group apart.

In a large collection, a word that is in over half of the documents counts only in titles. With
these counts a client knows that without reading the word's other lists.
"""

from collections.abc import Collection
from functools import reduce
from operator import or_

import numpy as np

from hushfind.hub.snapshot.postings import Grouped, IndexLists, picked
from hushfind.index.catalogue import Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import WORD_FIELDS, Field, Ints, list_key
from hushfind.snapshot.directory import title_group

COUNTED_SHARE = 0.45  # Under a half, as documents come and go while a base is kept.
LONGEST_LIST_SHARE = 0.1  # Of a common family's postings. A family without such a list is missed.


class CommonWords:
    """The families that `least` of a segment's documents have, and those tied to them."""

    def __init__(
        self, source: IndexLists, catalogue: Catalogue, families: Families, least: float
    ) -> None:
        self._source, self._catalogue = source, catalogue
        self._counts: dict[int, tuple[int, int]] = {}  # By term: its documents, and its family's.
        for term in np.unique(
            source.keys[source.sizes >= LONGEST_LIST_SHARE * least] >> 4
        ).tolist():
            if term not in self._counts:
                self._count({each: families.family(each) for each in families.family(term)}, least)

    def regrouped(self, batch: Grouped) -> Grouped:
        """Move the title lists of the groups that have a common term."""
        groups, lists = batch
        common = groups[np.isin(lists.keys >> 4, list(self._counts))]
        if not len(common):
            return batch
        is_moved = np.isin(groups, common) & (lists.keys & 15 == Field.TITLE)
        groups = np.where(is_moved, title_group(groups), groups)
        order = np.argsort(groups, kind="stable")
        return Grouped(groups[order], picked(lists, order))

    def columns(self) -> dict[str, Ints]:
        """Return the directory's columns."""
        rows = sorted((term, *counts) for term, counts in self._counts.items())
        terms, own, whole = np.array(rows, np.int64).reshape(-1, 3).T
        steps = np.diff(terms, prepend=0)
        return {"common_steps": steps, "term_documents": own, "family_documents": whole}

    def _count(self, families: dict[int, set[int]], least: float) -> None:
        """Note the counts of some terms, given the family of each, if one of those is common."""
        source, terms = self._source, sorted(set[int]().union(*families.values()))
        wanted = [list_key(term, field) for term in terms for field in WORD_FIELDS]
        places = np.minimum(source.keys.searchsorted(wanted), len(source.keys) - 1)
        places = places[source.keys[places] == wanted]
        if source.sizes[places].sum() < least:
            return
        keys, starts, postings = source.lists(source.keys[places])
        having = {term: np.zeros(len(self._catalogue), bool) for term in (keys >> 4).tolist()}
        for key, passages in zip(
            keys.tolist(), np.split(postings.passages, starts[1:-1]), strict=True
        ):
            having[key >> 4][self._catalogue.document_of[passages]] = True

        def documents(some: Collection[int]) -> int:
            return int(np.count_nonzero(reduce(or_, (having[t] for t in some if t in having))))

        counts = {t: (documents([t]), documents(own)) for t, own in families.items() if t in having}
        if any(whole >= least for _, whole in counts.values()):
            self._counts |= counts
