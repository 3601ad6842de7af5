"""One downloaded segment, checked and opened. `hub/snapshot/builder.py` writes its files."""

from collections.abc import Callable

import numpy as np

from hushfind.index.families import Families
from hushfind.snapshot.catalogue_file import MAX_PASSAGES, Bundles, read_catalogue
from hushfind.snapshot.columns import ensure, read_columns, reading
from hushfind.snapshot.posting_lists import PostingLists
from hushfind.snapshot.records import Directory
from hushfind.snapshot.tables import Table
from hushfind.wire.snapshot import READS_PER_ROUND, BlindTable, File, Segment

Fetch = Callable[[File], bytes]  # Returns a file that has been checked against its name.


class OpenSegment:
    """A segment, with its own numbering of documents and passages."""

    def __init__(self, segment: Segment, fetch: Fetch) -> None:
        self.cards = _open_table(segment.cards, fetch)
        with reading(segment.catalogue):
            self.catalogue, bundles = read_catalogue(fetch(segment.catalogue))
            self._place(bundles)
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
        bundle = int(self._firsts.searchsorted(passage, "right")) - 1
        start = int(self._starts[bundle])
        return start, start + int(self._sizes[bundle]), passage - int(self._firsts[bundle])

    def _place(self, bundles: Bundles) -> None:
        """In a file bundles lie end to end. In a table each starts a page."""
        self._firsts = np.cumsum(np.append(0, np.append(1, bundles.cards)[:-1]))
        self._sizes = taken = np.append(0, bundles.sizes)  # Passage 0 has an empty one.
        if isinstance(self.cards, Table):
            page_bytes = self.cards.shape.page_bytes
            taken = taken + -taken % page_bytes
            ensure(taken.max() <= page_bytes * (READS_PER_ROUND - 1))
        ensure(
            taken.sum() <= (self.cards.size if isinstance(self.cards, Table) else len(self.cards))
        )
        self._starts = np.cumsum(taken) - taken

    def _open_lists(self, segment: Segment, fetch: Fetch) -> PostingLists | Directory:
        postings, passage_count = _open_table(segment.postings, fetch), len(self.catalogue.pages)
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
