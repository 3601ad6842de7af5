"""Postings that are read blindly: where a term's records are, and those that a search has read.

A group is a pair, or a stem with its words. Many rare groups share a record. A common one has
several, and the first hold the documents where it counts for most.
"""

from collections.abc import Collection, Iterator

import numpy as np

from hushfind.index.families import Families
from hushfind.index.postings import Postings, joined
from hushfind.snapshot.columns import ensure, read_columns, reading
from hushfind.snapshot.posting_lists import PostingLists
from hushfind.snapshot.tables import Pages, Table


class Directory:
    """Says where each term's records are. Raises ValueError if the file is damaged."""

    def __init__(self, data: bytes, table: Table, families: Families, titles: PostingLists) -> None:
        self.table, self.titles, self._families = table, titles, families
        columns, _ = read_columns(data)
        names = ("group_steps", "documents", "pages")
        ensure(len({columns[name].length for name in names}) == 1)
        steps, self.documents, pages = (columns[name][:] for name in names)
        ensure(self.documents.max(initial=0) <= table.size)
        ensure(pages.max(initial=0) <= table.shape.pages)
        sizes = pages * table.shape.page_bytes
        self._groups, self._bounds = np.cumsum(steps), np.append(0, np.cumsum(sizes))
        ensure(self._bounds[-1] <= table.size)

    def records(self, terms: Collection[int]) -> list[int]:
        """Return the records that hold whatever lists the terms have."""
        found: set[int] = set()
        for group in {min(self._families.stems(term), default=term) for term in terms}:
            first, end = self._groups.searchsorted((group, group + 1)).tolist()
            shared = first == end > 0 and not self.documents[first - 1]
            found.update(range(first - shared, end))
        return sorted(found)

    def bounds(self, record: int) -> list[int]:
        """Return where a record starts and ends in the table."""
        return list(self._bounds[record : record + 2].tolist())


class Records:
    """What one search has read of one table."""

    def __init__(self, directory: Directory) -> None:
        self.pages: Pages = {}
        self._directory = directory
        self._opened: dict[int, PostingLists] = {}

    def postings(self, key: int) -> Postings:
        """Return as much of a list as has been read."""
        if len((given := self._directory.titles.postings(key)).passages):
            return given
        opened = filter(None, map(self._open, self._directory.records([key >> 4])))
        whole = joined([lists.postings(key) for lists in opened])
        return whole.part(np.argsort(whole.passages, kind="stable"))

    def unread(self, terms: Collection[int]) -> int:
        """Return how many documents the terms' unread records hold. A shared one counts as 1."""
        lacking = [record for record in self._directory.records(terms) if not self._open(record)]
        return int(np.maximum(self._directory.documents[lacking], 1).sum())

    def lacking(self, terms: Collection[int]) -> Iterator[int]:
        """Yield the pages that the terms still need, the most useful first."""
        for record in self._directory.records(terms):
            pages = self._directory.table.pages_of(*self._directory.bounds(record))
            yield from (page for page in pages if page not in self.pages)

    def _open(self, record: int) -> PostingLists | None:
        directory = self._directory
        if record not in self._opened:
            if (data := directory.table.stretch(self.pages, *directory.bounds(record))) is None:
                return None
            with reading(directory.table.shape):
                self._opened[record] = PostingLists(data, directory.titles.passage_count)
        return self._opened[record]
