"""Cuts a snapshot from the index, in a child process.

Only live documents go in, numbered afresh, and nothing is kept that names any other. Memory holds
the catalogue, the keys, and one batch of lists or one block of cards. docs/snapshots.md gives the
layouts, and `hushfind/blind/snapshot.py` reads them.
"""

import hashlib
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from io import BufferedRandom
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfind.blind import pir
from hushfind.blind.columns import ColumnWriter, write_columns
from hushfind.cards import CARD_BYTES
from hushfind.catalogue import COLUMNS, FACETS
from hushfind.hub import blocks
from hushfind.hub.blobs import write_durably
from hushfind.hub.generation import Generation, View
from hushfind.hub.snapshots.packing import pack
from hushfind.hub.stores import Stores
from hushfind.postings import Field, Ints
from hushfind.wire.snapshot import BlindTable, File, Segment

KEYS_AT_ONCE = 2000
SEARCHES_EXPECTED = 3  # Cards are downloaded whole if that costs less than reading for so many.


@dataclass(frozen=True)
class Order:
    """What to cut, and where to put it."""

    stores: Stores
    generation: int
    labels: dict[int, str]
    folder: Path
    whole_cards_bytes: int | None


class Cut(NamedTuple):
    """What was cut."""

    segment: Segment
    documents: int
    progress: tuple[int, int, int]
    seconds: float


def cut(order: Order) -> Cut:
    """Write the files of a snapshot of the generation as it is now."""
    blocks.decode_many([])  # Loading compiled code is no measure of what the next cut will cost.
    started = time.monotonic()
    generation = Generation(order.stores, order.generation)
    with closing(generation.store):
        view = View(generation, order.labels)
        segment = _Cutter(view, order).segment()
        generation.read([])  # A store that was emptied meanwhile has no keys to fail on.
    return Cut(segment, view.catalogue.live_count, view.progress, time.monotonic() - started)


class _Cutter:
    def __init__(self, view: View, order: Order) -> None:
        self._view, self._order = view, order
        live = np.flatnonzero(view.catalogue.live)
        # The placeholders keep their place, as document 0 and passage 0.
        self._documents = np.append(0, live)
        self._passages = np.append(0, view.catalogue.passages_of(live))
        self._sizes = view.ledger.passages[self._passages, 2]

    def segment(self) -> Segment:
        keys, postings, masks = self._postings()
        offsets, cards = self._cards()
        return Segment(
            catalogue=self._catalogue(offsets),
            families=self._families(keys),
            postings=postings,
            masks=masks,
            cards=cards,
        )

    def _catalogue(self, offsets: Ints) -> File:
        catalogue = self._view.catalogue
        columns = {name: catalogue[name][self._documents] for name in COLUMNS if name != "first"}
        columns["passages"][0] = 1
        columns["tie"] = np.argsort(np.argsort(columns["tie"], kind="stable"))
        values = {}
        for facet in FACETS:
            used, columns[facet] = np.unique(columns[facet], return_inverse=True)
            values[facet] = [catalogue.values[facet][number] for number in used.tolist()]
        columns["pages"] = catalogue.pages[self._passages]
        columns |= {"card_offsets": offsets, "card_sizes": self._sizes}
        return self._columns({name: ColumnWriter.of(c) for name, c in columns.items()}, values)

    def _families(self, keys: Ints) -> File:
        pairs = self._view.ledger.families.pairs
        words, stems = pairs[np.isin(pairs[:, 0], keys[keys & 15 != Field.PLACE] >> 4)].T
        steps = ColumnWriter.of(np.diff(words, prepend=0))
        return self._columns({"word_steps": steps, "stems": ColumnWriter.of(stems)})

    def _postings(self) -> tuple[Ints, File, File]:
        """Return the keys that have live postings, and the files of postings and masks."""
        renumbered = np.zeros(len(self._view.catalogue.pages) + 1, np.int64)
        renumbered[self._passages] = np.arange(len(self._passages))
        gaps, values, masks = map(ColumnWriter, (len(self._passages), 63, 65535))
        keys = np.array(self._view.generation.store.keys(), np.int64)
        counts = np.zeros(len(keys), np.int64)
        for start in range(0, len(keys), KEYS_AT_ONCE):
            own = keys[start : start + KEYS_AT_ONCE].tolist()
            stored = self._view.generation.read(own)
            owners, postings = blocks.decode_many([stored.get(key, b"") for key in own])
            passages = renumbered.take(postings.passages, mode="clip")
            live = np.flatnonzero(passages)
            passages, owners = passages[live], owners[live]
            before = np.append(0, passages[:-1]) * (np.diff(owners, prepend=-1) == 0)
            gaps.extend(passages - before - 1)
            values.extend(postings.values[live])
            masks.extend(postings.masks[live])
            counts[start : start + len(own)] = np.bincount(owners, minlength=len(own))
        keys, counts = keys[counts > 0], counts[counts > 0]
        lists = {"key_steps": np.diff(keys, prepend=0), "counts": counts}
        columns = {name: ColumnWriter.of(column) for name, column in lists.items()}
        postings_file = self._columns(columns | {"gaps": gaps, "values": values})
        return keys, postings_file, self._columns({"masks": masks})

    def _cards(self) -> tuple[Ints, File | BlindTable]:
        """Return each card's offset, and the table in whichever form costs a visitor less."""
        sizes, page_bytes = self._sizes, CARD_BYTES
        while (offsets := pack(sizes, page_bytes)).max() >= (pir.MAX_PAGES - 8) * page_bytes:
            page_bytes *= 2
        block_count = max(1, -(-int((offsets + sizes).max()) // (page_bytes * pir.DEGREE)))
        pages = block_count * pir.DEGREE
        round_bytes = pir.READS_PER_ROUND * (4 * pages + 2 * page_bytes)
        most = self._order.whole_cards_bytes
        if most is None:
            most = 2 * pir.DEGREE * page_bytes + SEARCHES_EXPECTED * round_bytes
        with tempfile.TemporaryFile(dir=self._order.folder) as file:
            if sizes.sum() <= most:
                file.writelines(map(self._view.deflated_card, self._passages.tolist()))
                return np.cumsum(sizes) - sizes, self._keep(file)
            hint = pir.make_hint(self._blocks(offsets, page_bytes, block_count, file), block_count)
            name = self._keep(file, ".table")
        with tempfile.TemporaryFile(dir=self._order.folder) as file:
            file.write(hint.astype("<u2").tobytes())
            hint_file = self._keep(file)
        return offsets, BlindTable(
            name=name.name, pages=pages, page_bytes=page_bytes, hint=hint_file
        )

    def _blocks(
        self, offsets: Ints, page_bytes: int, block_count: int, file: BufferedRandom
    ) -> Iterator[NDArray[np.int8]]:
        """Yield the table a block at a time, writing each as the kernel reads it."""
        size = page_bytes * pir.DEGREE
        for start in range(0, block_count * size, size):
            pages = bytearray(size)
            inside = (offsets < start + size) & (offsets + self._sizes > start)
            for passage, offset in zip(
                self._passages[inside], offsets[inside] - start, strict=True
            ):
                at = max(offset, 0)
                part = self._view.deflated_card(passage)[at - offset : size - offset]
                pages[at : at + len(part)] = part
            block = np.frombuffer(pages, np.int8).reshape(pir.DEGREE, page_bytes).T.copy()
            file.write(block.data)
            yield block

    def _columns(self, columns: dict[str, ColumnWriter], notes: object = None) -> File:
        with tempfile.TemporaryFile(dir=self._order.folder) as file:
            write_columns(file, columns, notes)
            return self._keep(file)

    def _keep(self, file: BufferedRandom, suffix: str = "") -> File:
        size = file.tell()
        file.seek(0)
        name = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        write_durably(self._order.folder / (name + suffix), file)
        return File.model_construct(name=name, bytes=size)
