"""A downloaded snapshot, opened for searching. `hub/snapshots/cutting.py` writes its files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from pydantic import TypeAdapter

from hushfind.blind.columns import Column, read_columns
from hushfind.blind.pir import DEGREE, READS_PER_ROUND
from hushfind.cards import Card
from hushfind.catalogue import COLUMNS, FACETS, Catalogue
from hushfind.errors import DamagedError
from hushfind.families import Families
from hushfind.lexicon import Lexicon
from hushfind.postings import Postings
from hushfind.wire.search import Facet
from hushfind.wire.snapshot import BlindTable, File, Segment

MAX_PASSAGES = 1 << 23

_VALUES = TypeAdapter(dict[Facet, list[str]])


class Snapshot:
    """One segment. `fetch` returns a file that has been checked against its name."""

    def __init__(self, segment: Segment, fetch: Callable[[File], bytes]) -> None:
        self.segment = segment
        self.table = segment.cards if isinstance(segment.cards, BlindTable) else None
        catalogue_data, families, postings, cards, masks = map(fetch, segment.files())
        with _reading(segment.files()[3]):
            self._cards = b"" if self.table else cards
            shape = (self.table.page_bytes, DEGREE) if self.table else (0, DEGREE)
            self.hint = np.frombuffer(cards if self.table else b"", "<u2").reshape(shape)
        with _reading(segment.catalogue):
            catalogue = self._open_catalogue(catalogue_data)
        with _reading(segment.families):
            columns, _ = read_columns(families)
            pairs = np.column_stack([np.cumsum(columns["word_steps"][:]), columns["stems"][:]])
        with _reading(segment.postings):
            self._open_postings(postings)
        with _reading(segment.masks):
            self._masks = read_columns(masks)[0]["masks"]
            _require(self._masks.length == self._gaps.length)
        self.lexicon = Lexicon(catalogue, Families(pairs), self._lists)

    def pages_of(self, passage: int) -> range:
        """Return the table pages that hold a card. Nearly always there is one."""
        size = self.table.page_bytes if self.table else 1
        start = int(self._offsets[passage])
        return range(start // size, (start + int(self._sizes[passage]) - 1) // size + 1)

    def card(self, passage: int, pages: dict[int, bytes] | None = None) -> Card:
        """Return a card, from the pages that were read or from the table that was downloaded."""
        data, start = self._cards, int(self._offsets[passage])
        if self.table and pages:
            data = b"".join(pages[page] for page in self.pages_of(passage))
            start %= self.table.page_bytes
        return Card.inflate(data[start : start + int(self._sizes[passage])])

    def _open_catalogue(self, data: bytes) -> Catalogue:
        stored, notes = read_columns(data)
        _require(all(column.length <= MAX_PASSAGES for column in stored.values()))
        columns = {name: stored[name][:] for name in COLUMNS if name != "first"}
        counts, values = columns["passages"], _VALUES.validate_python(notes)
        # Ranking divides by it, but only for a document with a word in its title.
        columns["title_length"] = np.maximum(columns["title_length"], 1)
        columns["first"] = np.cumsum(counts) - counts
        self._offsets, self._sizes = stored["card_offsets"][:], stored["card_sizes"][:]
        pages = stored["pages"][:]
        _require(len({len(column) for column in columns.values()}) == 1 and counts.min() > 0)
        _require(
            counts.max() <= len(pages) == counts.sum() == len(self._offsets) == len(self._sizes)
        )
        _require(all(columns[facet].max() < len(values[facet]) for facet in FACETS))
        _require(columns["published"].max() < 3_652_060 and columns["prior"].max() < 256)
        room = self.table.pages * self.table.page_bytes if self.table else len(self._cards)
        _require((self._offsets + self._sizes).max() <= room)
        if self.table:
            _require(self._sizes.max() <= self.table.page_bytes * (READS_PER_ROUND - 1))
        return Catalogue(columns, np.arange(len(counts)) > 0, values, pages)

    def _open_postings(self, data: bytes) -> None:
        columns, _ = read_columns(data)
        self._gaps: Column = columns["gaps"]
        self._values: Column = columns["values"]
        _require(columns["key_steps"].length == columns["counts"].length <= self._gaps.length)
        _require(self._gaps.length <= 2000 * len(self._sizes))
        self._keys, counts = np.cumsum(columns["key_steps"][:]), columns["counts"][:]
        _require(counts.max(initial=0) <= len(self._sizes))
        self._starts = np.append(0, np.cumsum(counts))
        _require(self._starts[-1] == self._gaps.length == self._values.length)

    def _lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        lists = {}
        for key, index in zip(keys, self._keys.searchsorted(keys).tolist(), strict=True):
            if index < len(self._keys) and self._keys[index] == key:
                own = slice(self._starts[index], self._starts[index + 1])
                values, masks = (
                    self._values[own].astype(np.uint8),
                    self._masks[own].astype(np.uint16),
                )
                gaps = np.minimum(self._gaps[own], MAX_PASSAGES)  # So that no sum overflows.
                lists[key] = Postings(np.cumsum(gaps + 1), values, masks)
        return lists


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("its parts do not fit together")


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError) as error:
        raise DamagedError(
            f"The snapshot file {file.name} cannot be read. "
            "Upgrade this client, or ask the operator to run `hushfind reindex`."
        ) from error
