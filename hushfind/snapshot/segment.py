"""One downloaded segment, checked and opened. `hub/snapshot/builder.py` writes its files."""

from collections.abc import Callable

import numpy as np
from pydantic import TypeAdapter

from hushfind.index.catalogue import COLUMNS, FACETS, SMALL_COLUMNS, Catalogue
from hushfind.index.families import Families
from hushfind.search.static_rank import STUFFED
from hushfind.snapshot.columns import ensure, read_columns, reading
from hushfind.snapshot.posting_lists import PostingLists
from hushfind.snapshot.records import Directory
from hushfind.snapshot.tables import Table
from hushfind.wire.search import Facet
from hushfind.wire.snapshot import READS_PER_ROUND, BlindTable, File, Segment

MAX_PASSAGES = 1 << 23
LAST_DAY = 3_652_059

Fetch = Callable[[File], bytes]  # Returns a file that has been checked against its name.

_VALUES = TypeAdapter(dict[Facet, list[str]])


class OpenSegment:
    """A segment, with its own numbering of documents and passages."""

    def __init__(self, segment: Segment, fetch: Fetch) -> None:
        self.cards = _open_table(segment.cards, fetch)
        with reading(segment.catalogue):
            self.catalogue = self._open_catalogue(fetch(segment.catalogue))
        if segment.removed:
            with reading(segment.removed):
                steps = read_columns(fetch(segment.removed), len(self.catalogue))[0]["steps"][:]
                ensure(np.minimum(steps, MAX_PASSAGES).sum() < len(self.catalogue))
                self.catalogue.live[np.cumsum(steps)] = False
        with reading(segment.families):
            columns, _ = read_columns(fetch(segment.families))
            pairs = np.column_stack([columns["words"][:], np.cumsum(columns["stem_steps"][:])])
            self.families = Families(pairs)
        self.lists = self._open_lists(segment, fetch)

    def card_place(self, passage: int) -> tuple[int, int, int]:
        """Return where a card's bundle starts and ends, and which line of it the card is."""
        first = int(self._firsts[self._firsts.searchsorted(passage, "right") - 1])
        return int(self._ends[first] - self._sizes[first]), int(self._ends[first]), passage - first

    def _open_catalogue(self, data: bytes) -> Catalogue:
        stored, notes = read_columns(data, MAX_PASSAGES)
        columns = {name: stored[name][:] for name in COLUMNS if name != "first"}
        counts, values = columns["passages"], _VALUES.validate_python(notes)
        # Ranking divides by it, but only for a document with a word in its title.
        columns["title_length"] = np.maximum(columns["title_length"], 1)
        pages, gaps, sizes = (stored[name][:] for name in ("pages", "card_gaps", "card_sizes"))
        ensure(len({len(column) for column in columns.values()}) == 1 and counts.min() > 0)
        ensure(counts.max() <= len(pages) == counts.sum() == len(gaps) == len(sizes))
        ensure(all(columns[facet].max() < len(values[facet]) for facet in FACETS))
        ensure(columns["published"].max() <= LAST_DAY and columns["flaw"].max() <= STUFFED)
        ensure(all(columns[name].max() < 128 for name in SMALL_COLUMNS))
        ensure(all(column.max() < 1 << 31 for column in columns.values()))
        room = largest = self.cards.size if isinstance(self.cards, Table) else len(self.cards)
        if isinstance(self.cards, Table):
            largest = self.cards.shape.page_bytes * (READS_PER_ROUND - 1)
        ensure(sizes.max() <= largest and gaps.max() <= room)
        self._sizes, self._ends = sizes, np.cumsum(gaps + sizes)
        self._firsts = np.append(0, np.flatnonzero(sizes))
        ensure(self._ends[-1] <= room)
        columns["first"] = np.cumsum(counts) - counts
        return Catalogue(columns, np.arange(len(counts)) > 0, values, pages)

    def _open_lists(self, segment: Segment, fetch: Fetch) -> PostingLists | Directory:
        postings, passage_count = _open_table(segment.postings, fetch), len(self._sizes)
        if isinstance(postings, Table):
            assert segment.directory and segment.titles  # The manifest has been validated.
            with reading(segment.titles):
                titles = PostingLists(fetch(segment.titles), passage_count)
            with reading(segment.directory):
                return Directory(fetch(segment.directory), postings, self.families, titles)
        with reading(segment.postings):
            return PostingLists(postings, passage_count)


def _open_table(stored: File | BlindTable, fetch: Fetch) -> bytes | Table:
    if isinstance(stored, File):
        return fetch(stored)
    with reading(stored.hint):
        return Table(stored, fetch(stored.hint))
