"""One downloaded segment, checked and opened. `hub/snapshot/builder.py` writes its files."""

from collections.abc import Callable

import numpy as np
from pydantic import StrictInt, TypeAdapter

from hushfind.index.families import Families
from hushfind.snapshot.catalogue_file import MAX_PASSAGES, Bundles, read_catalogue
from hushfind.snapshot.columns import ensure, read_columns, reading
from hushfind.snapshot.directory import Directory
from hushfind.snapshot.posting_lists import PostingLists, list_file
from hushfind.snapshot.tables import Table
from hushfind.wire.snapshot import READS_PER_ROUND, BlindTable, File, Segment

Fetch = Callable[[File], bytes]  # Returns a file that has been checked against its name.

_LIST_NOTES = TypeAdapter(dict[str, StrictInt])


class OpenSegment:
    """A segment, with its own numbering of documents and passages."""

    def __init__(self, segment: Segment, fetch: Fetch, base: "OpenSegment | None") -> None:
        self.cards = _open_table(segment.cards, fetch)
        with reading(segment.catalogue):
            self.catalogue, bundles = read_catalogue(fetch(segment.catalogue))
            self._place(bundles)
        if segment.removed:
            with reading(segment.removed):
                steps = read_columns(fetch(segment.removed), len(self.catalogue))[0]["steps"][:]
                ensure(np.minimum(steps, MAX_PASSAGES).sum() < len(self.catalogue))
                self.catalogue.live[np.cumsum(steps)] = False
        self.lists = self._open_lists(segment, fetch, base)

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

    def _open_lists(
        self, segment: Segment, fetch: Fetch, base: "OpenSegment | None"
    ) -> PostingLists | Directory:
        postings, passage_count = _open_table(segment.postings, fetch), len(self.catalogue.pages)
        data = fetch(segment.directory) if segment.directory else postings
        assert isinstance(data, bytes)  # The manifest has been validated.
        with reading(segment.directory or segment.postings):
            columns, notes = list_file(data, passage_count)
            self.large_documents = _LIST_NOTES.validate_python(notes)["large_documents"]
            lists = PostingLists(columns, passage_count)
            # With the base's, which a recent segment does not repeat.
            self.families: Families = (
                base.families.extended(lists.families) if base else Families(lists.families)
            )
            if isinstance(postings, Table):
                return Directory(columns, postings, lists, self.families)
            return lists


def _open_table(stored: File | BlindTable, fetch: Fetch) -> bytes | Table:
    if isinstance(stored, File):
        return fetch(stored)
    with reading(stored.hint):
        return Table(stored, fetch(stored.hint))
