"""Cuts one segment: some live documents, numbered afresh, with nothing that names any other.

Memory holds the catalogue, the keys, and a few lists or one block of cards. docs/snapshots.md gives
the layouts, and `hushfind/blind/segment.py` reads them.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from hushfind.blind.columns import pack_columns
from hushfind.blind.pir import DEGREE
from hushfind.cards import CARD_BYTES
from hushfind.catalogue import COLUMNS, FACETS, Catalogue
from hushfind.hub.generation import View
from hushfind.hub.snapshots import files
from hushfind.hub.snapshots.packing import pack
from hushfind.hub.snapshots.postings import Source, keep_whole
from hushfind.hub.snapshots.records import keep_records
from hushfind.postings import Field, Ints
from hushfind.wire.snapshot import BlindTable, File, Segment


class Choices(BaseModel):
    """The settings that say what is downloaded whole."""

    whole_cards_bytes: int | None
    whole_postings_passages: int


class Cutter:
    """`documents` are rows of the view's catalogue, in order."""

    def __init__(self, view: View, documents: Ints, folder: Path, choices: Choices) -> None:
        self._view, self._folder, self._choices = view, folder, choices
        # The placeholders keep their place, as document 0 and passage 0.
        self._passages = np.append(0, view.catalogue.passages_of(documents))
        self._sizes = view.ledger.passages[self._passages, 2]
        self._catalogue = _part(view.catalogue, np.append(0, documents), self._passages)

    def segment(self, keys: Ints, read: Callable[[Sequence[int]], dict[int, bytes]]) -> Segment:
        """Write the files, given the lists that the documents are in."""
        renumbered = np.zeros(len(self._view.catalogue.pages) + 1, np.int64)
        renumbered[self._passages] = np.arange(len(self._passages))
        source = Source(keys, read, renumbered)
        lists: dict[str, Any]
        if len(self._passages) - 1 <= self._choices.whole_postings_passages:
            keys, postings, masks = keep_whole(self._folder, source)
            pairs, lists = self._pairs(keys), {"postings": postings, "masks": masks}
        else:
            if len(self._passages) < len(self._view.catalogue.pages):
                source = source.without_dead_lists()
            pairs = self._pairs(source.keys)
            table, directory = keep_records(self._folder, source, pairs, self._catalogue)
            lists = {"postings": table, "directory": directory}
        families = {"word_steps": np.diff(pairs[:, 0], prepend=0), "stems": pairs[:, 1]}
        offsets, cards = self._cards()
        return Segment(
            catalogue=self._keep_catalogue(offsets),
            families=files.keep(self._folder, [pack_columns(families)]),
            cards=cards,
            **lists,
        )

    def _pairs(self, keys: Ints) -> Ints:
        pairs = self._view.ledger.families.pairs
        pairs = pairs[np.isin(pairs[:, 0], keys[keys & 15 != Field.PLACE] >> 4)]
        return np.asfortranarray(pairs[np.lexsort((pairs[:, 1], pairs[:, 0]))])

    def _keep_catalogue(self, offsets: Ints) -> File:
        catalogue = self._catalogue
        gaps = offsets - np.append(0, (offsets + self._sizes)[:-1])
        columns = {name: catalogue[name] for name in COLUMNS if name != "first"}
        columns |= {"pages": catalogue.pages, "card_sizes": self._sizes}
        columns["card_gaps"] = gaps << 1 ^ gaps >> 63
        return files.keep(self._folder, [pack_columns(columns, catalogue.values)])

    def _cards(self) -> tuple[Ints, File | BlindTable]:
        """Return each card's offset, and the table in whichever form costs a visitor less."""
        sizes, most = self._sizes, self._choices.whole_cards_bytes
        total = int(sizes.sum())
        page_bytes = files.best_page_bytes(total, CARD_BYTES)
        if total <= (files.blind_cost(total, page_bytes) if most is None else most):
            cards = map(self._view.deflated_card, self._passages.tolist())
            return np.cumsum(sizes) - sizes, files.keep(self._folder, cards)
        offsets = pack(sizes, page_bytes)
        count = files.block_count(int((offsets + sizes).max()), page_bytes)
        blocks = self._blocks(offsets, page_bytes * DEGREE, count)
        return offsets, files.keep_table(self._folder, blocks, count, page_bytes)

    def _blocks(self, offsets: Ints, size: int, count: int) -> Iterator[bytes]:
        ends = offsets + self._sizes
        for start in range(0, count * size, size):
            pages = bytearray(size)
            inside = np.flatnonzero((offsets < start + size) & (ends > start))
            placed = (self._passages[inside].tolist(), (offsets[inside] - start).tolist())
            for passage, offset in zip(*placed, strict=True):
                at = max(offset, 0)
                part = self._view.deflated_card(passage)[at - offset : size - offset]
                pages[at : at + len(part)] = part
            yield bytes(pages)


def _part(whole: Catalogue, documents: Ints, passages: Ints) -> Catalogue:
    columns = {name: whole[name][documents] for name in COLUMNS}
    columns["passages"][0] = 1
    columns["first"] = np.cumsum(columns["passages"]) - columns["passages"]
    values = {}
    for facet in FACETS:
        used, columns[facet] = np.unique(columns[facet], return_inverse=True)
        values[facet] = [whole.values[facet][number] for number in used.tolist()]
    return Catalogue(columns, documents > 0, values, whole.pages[passages])
