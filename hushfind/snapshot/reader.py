"""A snapshot's segments as one index, their documents and passages numbered end to end."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import accumulate

import numpy as np

from hushfind.index.catalogue import COLUMNS, FACETS, Catalogue
from hushfind.index.postings import (
    MAX_TRIPLE_PASSAGES,
    NO_POSTINGS,
    Field,
    Ints,
    Postings,
    joined,
    list_key,
)
from hushfind.snapshot.directory import Directory
from hushfind.snapshot.posting_lists import PostingLists
from hushfind.snapshot.records import Records
from hushfind.snapshot.segment import Fetch, OpenSegment
from hushfind.snapshot.tables import Table
from hushfind.wire.snapshot import MAX_PAGE_BYTES, READS_PER_ROUND, Segment

# Ranking costs a step for each passage, and more for its postings, as far as a round holds them.
LIST_WORK = 3
MAX_LIST_WORK = READS_PER_ROUND * MAX_PAGE_BYTES


class Snapshot:
    """An open snapshot. It makes no further request."""

    def __init__(self, described: list[Segment], fetch: Fetch) -> None:
        self.described = described
        base = OpenSegment(described[0], fetch, None)
        self.segments = segments = [
            base,
            *(OpenSegment(each, fetch, base) for each in described[1:]),
        ]
        self.catalogue = _joined([segment.catalogue for segment in segments])
        self.families, self.large_documents = segments[-1].families, base.large_documents
        self.removed = [len(each.catalogue) - 1 - each.catalogue.live_count for each in segments]
        end = len(base.catalogue.pages) * isinstance(base.lists, Directory)
        self.triples_end = end if end <= MAX_TRIPLE_PASSAGES else 0
        self.card_tables = [each.cards for each in segments if isinstance(each.cards, Table)]
        self.postings_tables = [e.lists.table for e in segments if isinstance(e.lists, Directory)]
        passages = len(self.catalogue.pages)
        self.work = passages + min(LIST_WORK * passages, MAX_LIST_WORK)  # What ranking may cost.
        self.starts = [0, *accumulate(len(each.catalogue.pages) for each in segments[:-1])]
        self.passages_by_url: dict[str, int] = {}  # One of each document that has been read in.

    def locate(self, passage: int) -> tuple[bytes | Table, int, int, int]:
        """Return what holds a passage's card, where its bundle starts and ends, and its line."""
        number = bisect_right(self.starts, passage) - 1
        segment = self.segments[number]
        return segment.cards, *segment.card_place(passage - self.starts[number])


class KnownLists:
    """The lists that one search has: those that were downloaded, and those that it has read."""

    has_pairs = True

    def __init__(self, snapshot: Snapshot) -> None:
        stored = (segment.lists for segment in snapshot.segments)
        self._parts = [each if isinstance(each, PostingLists) else Records(each) for each in stored]
        self._snapshot, self.families = snapshot, snapshot.families
        self.has_triples = snapshot.triples_end > 0
        self.records = [part for part in self._parts if isinstance(part, Records)]

    def triple(self, term: int) -> tuple[Ints, int]:
        """Return where a triple stands, and the passage up to which that is known, or else 0."""
        if end := self._snapshot.triples_end:
            base = self.records[0]
            passages = base.postings(list_key(term, Field.TRIPLE)).passages
            if len(passages) and not base.unread([term]):
                return passages, end
        return NO_POSTINGS.passages, 0

    def open(self) -> None:
        """Open the records that have been read, and learn the families in them."""
        for part in self.records:
            learnt = np.vstack([self.families.pairs[:0], *part.open()])
            self.families = self.families.extended(learnt)
            # A base was written before the recent segment's pairs were known.
            is_base = part is self._parts[0]
            part.families = part.families.extended(learnt) if is_base else self.families

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return those of the lists that exist."""
        return {key: own for key in keys if len((own := self._list(key)).passages)}

    def unread(self, terms: Collection[int], titles: bool = False) -> int:
        """Return about how many documents of these terms, or of their titles, are still unread."""
        return sum(part.unread(terms, titles) for part in self.records)

    def counted(self, term: int, exact: bool) -> tuple[int, int]:
        """Return the least and the most live documents that the directories give a word."""
        rows = [
            (part.directory.common[term], removed)
            for part, removed in zip(self._parts, self._snapshot.removed, strict=True)
            if isinstance(part, Records) and term in part.directory.common
        ]
        least = sum(max(0, counts[not exact] - removed) for counts, removed in rows)
        # If only removed documents have this form, its family is not its own.
        is_live = any(own > removed for (own, _), removed in rows)
        return least * is_live, sum(counts[not exact] for counts, _ in rows)

    def _list(self, key: int) -> Postings:
        found = zip(
            (part.postings(key) for part in self._parts), self._snapshot.starts, strict=True
        )
        return joined([own._replace(passages=own.passages + start) for own, start in found])


def _joined(parts: list[Catalogue]) -> Catalogue:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in COLUMNS}
    columns["first"] = np.cumsum(columns["passages"]) - columns["passages"]
    columns["copy_of"][columns["copy_of"] >= len(columns["first"])] = 0
    values = {}
    for facet in FACETS:
        values[facet] = list(dict.fromkeys(each for part in parts for each in part.values[facet]))
        numbers = {value: number for number, value in enumerate(values[facet])}
        columns[facet] = np.concatenate(
            [np.array([numbers[each] for each in p.values[facet]])[p[facet]] for p in parts]
        )
    live, pages = (np.concatenate([getattr(p, name) for p in parts]) for name in ("live", "pages"))
    return Catalogue(columns, live, values, pages)
