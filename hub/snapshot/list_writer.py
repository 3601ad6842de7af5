"""Writes a segment's lists and families: as one file, or as a table and its directory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushfind.hub.postings.codec import Lists
from hushfind.hub.snapshot.common_words import COUNTED_SHARE, CommonWords
from hushfind.hub.snapshot.families import SegmentFamilies, of_words, place, without
from hushfind.hub.snapshot.files import best_page_bytes, write_file, write_table
from hushfind.hub.snapshot.given_lists import mark_given
from hushfind.hub.snapshot.postings import (
    NO_FAMILIES,
    Grouped,
    IndexLists,
    end_to_end,
    list_columns,
)
from hushfind.hub.snapshot.records import Cutter
from hushfind.index.catalogue import Catalogue
from hushfind.index.families import Families
from hushfind.index.postings import Field, Ints, distinct
from hushfind.snapshot.columns import pack_columns, read_columns
from hushfind.snapshot.posting_lists import read_families
from hushfind.wire.snapshot import MAX_PAGE_BYTES, PAGE_STEP_BYTES, BlindTable, File, Segment

BYTES_PER_WORD = 1.7  # About what the table will take.
PASSAGES_PER_BYTE = 16  # Of a page, so that a round holds the lists of most queries.
LISTED_PAIRS = (25_000, 1000)  # In a base and in a recent segment. Each is about 8 bytes.
NEARLY_LARGE = 0.8  # A collection with this share of `large_documents` may pass it on one base.


class ListWriter(NamedTuple):
    """For one segment. Call one of its methods, once."""

    folder: Path
    catalogue: Catalogue
    source: IndexLists
    pairs: Iterable[Lists]  # In order of key.
    families: Ints  # The index's, in order of word.
    base: Segment | None  # If this segment is a recent one.
    documents: int  # Of the whole collection.
    large_documents: int

    def write_whole(self) -> dict[str, File]:
        """Write the file of a small segment."""
        own, given, _ = self._families()
        lists = end_to_end([self.source.lists(self.source.keys), *self.pairs])
        return {"postings": self._file(list_columns(lists, without(own, given)))}

    def write_table(self, given_bytes: int) -> dict[str, BlindTable | File]:
        """Write the table and its directory, which may hold `given_bytes` of lists itself."""
        catalogue, source, number = self.catalogue, self.source, int(bool(self.base))
        page_bytes = self._page_bytes()
        is_large = self.documents >= NEARLY_LARGE * self.large_documents
        least = COUNTED_SHARE * catalogue.live_count if is_large else np.inf
        families = self._families()
        placed = place(source, families, page_bytes, LISTED_PAIRS[number], least)
        is_given = mark_given(source, placed, 0 if self.base or is_large else given_bytes)
        listed, given_keys = placed.listed, source.keys[placed.places[is_given]]
        common = CommonWords(
            source, catalogue, Families(np.vstack([listed, families.given])), least
        )
        batches = source.batches(placed.groups[~is_given], placed.places[~is_given])
        words = map(common.regrouped, batches)
        pairs = (Grouped(lists.keys >> 4, lists) for lists in self.pairs)
        cutter, rows = Cutter(catalogue, placed.copied, page_bytes), []
        del placed, families, is_given

        def contents() -> Iterator[bytes]:
            for group, documents, content in cutter.records(chain(words, pairs)):
                rows.append((group, documents, -(-len(content) // page_bytes)))
                yield content

        table = write_table(self.folder, contents(), page_bytes, number)
        groups, documents, pages = np.array(rows, np.int64).reshape(-1, 3).T
        records = {"group_steps": np.diff(groups, prepend=0), "documents": documents}
        columns = list_columns(source.lists(np.sort(given_keys)), listed) | common.columns()
        return {"postings": table, "directory": self._file(columns | records | {"pages": pages})}

    def _page_bytes(self) -> int:
        cheapest = best_page_bytes(int(BYTES_PER_WORD * self.catalogue["length"].sum()))
        steps = len(self.catalogue.pages) // (PASSAGES_PER_BYTE * PAGE_STEP_BYTES)
        return min(MAX_PAGE_BYTES, max(cheapest, steps * PAGE_STEP_BYTES))

    def _families(self) -> SegmentFamilies:
        keys, pairs = self.source.keys, np.asfortranarray(self.families)
        own = of_words(pairs, distinct(keys[keys & 15 != Field.PLACE] >> 4))
        own = own[np.lexsort(own.T[::-1])]
        if not self.base:
            return SegmentFamilies(own, NO_FAMILIES, own)
        file = self.folder / (self.base.directory or self.base.postings).name
        return SegmentFamilies(own, read_families(read_columns(file.read_bytes())[0]), pairs)

    def _file(self, columns: dict[str, Ints]) -> File:
        notes = {"large_documents": self.large_documents}
        return write_file(self.folder, [pack_columns(columns, notes)])
