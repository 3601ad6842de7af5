"""Postings that are read blindly: the records that one search has read of one table.

Many small groups share a record. A large one has several, and the first hold the documents where
it counts for most. A small family is whole in the record of any one of its terms.
"""

from collections.abc import Collection, Iterator

import numpy as np

from hushfind.index.families import Families
from hushfind.index.postings import Field, Ints, Postings, joined
from hushfind.snapshot.columns import reading
from hushfind.snapshot.directory import Directory
from hushfind.snapshot.posting_lists import PostingLists, list_file
from hushfind.snapshot.tables import Pages


class Records:
    """Add to `pages`, and then call `open`."""

    def __init__(self, directory: Directory) -> None:
        self.pages: Pages = {}
        self.directory = directory
        self.families: Families = directory.families  # Pairs that the table was written with.
        self._opened: dict[int, PostingLists] = {}

    def open(self) -> list[Ints]:
        """Open the records whose pages have all been read, and return the pairs of each."""
        table, count = self.directory.table, self.directory.given.passage_count
        for record in sorted(set(map(self.directory.record_at, self.pages)) - self._opened.keys()):
            if data := table.stretch(self.pages, *self.directory.bounds(record)):
                with reading(table.shape):
                    self._opened[record] = PostingLists(list_file(data, count)[0], count)
        return [lists.families for lists in self._opened.values()]

    def postings(self, key: int) -> Postings:
        """Return as much of a list as has been read."""
        opened = map(self._opened.get, self._records([key >> 4], key & 15 == Field.TITLE))
        whole = joined([lists.postings(key) for lists in (self.directory.given, *opened) if lists])
        return whole.part(np.argsort(whole.passages, kind="stable"))

    def unread(self, terms: Collection[int], titles: bool = False) -> int:
        """Return how many documents the terms' unread records hold. A shared one counts as 1."""
        lacking = [record for record in self._records(terms, titles) if record not in self._opened]
        return int(np.maximum(self.directory.documents[lacking], 1).sum())

    def lacking(self, terms: Collection[int], titles: bool = False) -> Iterator[int]:
        """Yield the pages that the terms still need, the most useful first."""
        for record in self._records(terms, titles):
            pages = self.directory.table.pages_of(*self.directory.bounds(record))
            yield from (page for page in pages if page not in self.pages)

    def _records(self, terms: Collection[int], titles: bool) -> list[int]:
        """Return the records that hold the terms' lists, or at least their title lists."""
        found = (record for term in sorted(terms) for record in self._holding(term, titles))
        return list(dict.fromkeys(found))

    def _holding(self, term: int, titles: bool) -> list[int]:
        listed, own = self.directory.families.has, self.directory.records(term, titles)
        if listed(term) or self._has_read(own):
            return own
        for relative in sorted(self.families.family(term)):
            if listed(relative):  # So would this term be, if the segment had it.
                return []
            if self._has_read(copy := self.directory.records(relative)):
                return copy
        return own

    def _has_read(self, records: list[int]) -> bool:
        return all(record in self._opened for record in records)
