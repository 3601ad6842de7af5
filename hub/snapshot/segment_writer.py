"""Writes one segment: some live documents, numbered afresh, with nothing that names any other.

Memory holds the catalogue, the keys, and a few lists or one block of cards. docs/snapshots.md gives
the layouts, and `hushfind/snapshot/segment.py` reads them.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from hushfind.blind.pir import DEGREE
from hushfind.hub.index import near_duplicates
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.snapshot import files
from hushfind.hub.snapshot.files import write_file
from hushfind.hub.snapshot.packing import pack
from hushfind.hub.snapshot.postings import IndexLists, packed_whole
from hushfind.hub.snapshot.records import write_records
from hushfind.hub.snapshot.vocabulary import pack_vocabulary
from hushfind.index.cards import Card
from hushfind.index.catalogue import COLUMNS, FACETS, SIGNATURE, Catalogue
from hushfind.index.postings import Field, Ints
from hushfind.snapshot.columns import pack_columns
from hushfind.system import memory
from hushfind.wire.snapshot import BlindTable, File, Segment

SIGNATURE_BYTES = 9_500_000  # A segment with more documents than fit this has shorter signatures.


class DownloadSettings(BaseModel):
    """The settings that say what is downloaded whole."""

    whole_cards_bytes: int | None
    whole_postings_passages: int


class SegmentWriter:
    """`documents` are rows of the reader's catalogue, in order: all that are live, or the latest.

    `earlier` are the rows of the segment that this one goes beside.
    """

    def __init__(
        self,
        reader: IndexReader,
        documents: Ints,
        folder: Path,
        choices: DownloadSettings,
        earlier: Ints | None = None,
    ) -> None:
        self._folder, self._choices, self._stored = folder, choices, reader.cards
        # The placeholders keep their place, as document 0 and passage 0.
        passages = np.append(0, reader.catalogue.passages_of(documents)).astype(np.int32)
        self.passage_count = len(passages) - 1
        self._renumbered = np.zeros(len(reader.catalogue.pages) + 1, np.int32)
        self._renumbered[passages] = np.arange(len(passages), dtype=np.int32)
        self._starts = reader.commit_log.passages[:, 1][passages]
        self._sizes = reader.commit_log.passages[:, 2][passages].astype(np.int32)
        self._catalogue = _part(reader.catalogue, np.append(0, documents), passages)
        parts = [documents] if earlier is None else [earlier, documents]
        numbering = np.concatenate([np.append(0, part) for part in parts])
        copy_of = near_duplicates.renumbered(reader.catalogue["copy_of"], numbering)
        self._catalogue.columns["copy_of"] = copy_of[-1 - len(documents) :]
        self._families = reader.commit_log.families.pairs

    def segment(self, keys: Ints, read: Callable[[Sequence[int]], dict[int, bytes]]) -> Segment:
        """Write the files, given the lists that the documents are in. Call it only once."""
        source = IndexLists(keys, read, self._renumbered)
        lists: dict[str, Any]
        if self.passage_count <= self._choices.whole_postings_passages:
            keys, *whole = packed_whole(source)
            postings, masks = (write_file(self._folder, [each]) for each in whole)
            pairs, lists = self._pairs(keys), {"postings": postings, "masks": masks}
        else:
            if not self._renumbered[1:-1].all():
                source = source.without_dead_lists()
            pairs = self._pairs(source.keys)
            lists = write_records(self._folder, source, pairs, self._catalogue)
        families = {"word_steps": np.diff(pairs[:, 0], prepend=0), "stems": pairs[:, 1]}
        del source, keys, self._renumbered
        memory.release()
        offsets, cards = self._cards()
        catalogue = self._write_catalogue(offsets)
        del offsets, self._catalogue
        memory.release()
        return Segment(
            catalogue=catalogue,
            families=write_file(self._folder, [pack_columns(families)]),
            vocabulary=write_file(self._folder, [pack_vocabulary(self._card, self.passage_count)]),
            cards=cards,
            **lists,
        )

    def _pairs(self, keys: Ints) -> Ints:
        pairs, terms = self._families, keys[keys & 15 != Field.PLACE] >> 4  # They are in order.
        pairs = pairs[terms.searchsorted(pairs[:, 0]) < terms.searchsorted(pairs[:, 0], "right")]
        return np.asfortranarray(pairs[np.lexsort((pairs[:, 1], pairs[:, 0]))])

    def _write_catalogue(self, offsets: Ints) -> File:
        catalogue = self._catalogue
        gaps = offsets - np.append(0, (offsets + self._sizes)[:-1])
        columns = {name: catalogue[name] for name in COLUMNS if name != "first"}
        columns |= {"pages": catalogue.pages, "card_sizes": self._sizes}
        columns["card_gaps"] = gaps << 1 ^ gaps >> 63  # Zigzag encoding, as a gap may be negative.
        return write_file(self._folder, [pack_columns(columns, catalogue.values)])

    def _cards(self) -> tuple[Ints, File | BlindTable]:
        """Return each card's offset, and the table in whichever form costs a visitor less."""
        sizes, most = self._sizes, self._choices.whole_cards_bytes
        total = int(sizes.sum())
        page_bytes = files.best_page_bytes(total)
        if total <= (files.blind_cost(total, page_bytes) if most is None else most):
            cards = self._stored_cards(slice(None))
            return np.cumsum(sizes) - sizes, write_file(self._folder, cards)
        offsets = pack(sizes, page_bytes)
        blocks = self._blocks(offsets, page_bytes * DEGREE)
        return offsets, files.write_table(self._folder, blocks, page_bytes)

    def _blocks(self, offsets: Ints, size: int) -> Iterator[bytearray]:
        ends = offsets + self._sizes
        total = int(ends.max())
        for start in range(0, total, size):
            pages = bytearray(min(size, total - start))
            inside = np.flatnonzero((offsets < start + size) & (ends > start))
            placed = (self._stored_cards(inside), (offsets[inside] - start).tolist())
            for card, offset in zip(*placed, strict=True):
                at = max(offset, 0)
                part = card[at - offset : size - offset]
                pages[at : at + len(part)] = part
            yield pages
            del pages  # Or it is still held while the next is made.

    def _card(self, passage: int) -> Card:
        start = int(self._starts[passage])
        return Card.inflate(self._stored[start : start + int(self._sizes[passage])])

    def _stored_cards(self, passages: Ints | slice) -> Iterator[bytes]:
        starts, sizes = self._starts[passages].tolist(), self._sizes[passages].tolist()
        for start, size in zip(starts, sizes, strict=True):
            yield self._stored[start : start + size]


def _part(whole: Catalogue, documents: Ints, passages: Ints) -> Catalogue:
    dropped = SIGNATURE[max(2, SIGNATURE_BYTES // (4 * len(documents))) :]
    columns = {name: whole[name][documents] for name in COLUMNS if name not in dropped}
    columns |= dict.fromkeys(dropped, np.zeros(len(documents), np.int8))
    columns["passages"][0] = 1
    columns["first"] = np.cumsum(columns["passages"], dtype=np.int32) - columns["passages"]
    values = {}
    for facet in FACETS:
        used = np.unique(columns[facet])
        columns[facet] = used.searchsorted(columns[facet]).astype(np.int32)
        values[facet] = [whole.values[facet][number] for number in used.tolist()]
    return Catalogue(columns, documents > 0, values, whole.pages[passages].astype(np.int32))
