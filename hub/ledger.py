"""The index's record of its batches, from which the catalogue and the families are built.

Each batch appends one entry. The ledger remembers replaced documents too: the live bits say which
of its rows count.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import zstandard

from hushfind.catalogue import FACETS, Catalogue
from hushfind.families import Families
from hushfind.hub.analysis import Row
from hushfind.postings import Flags, Ints
from hushfind.wire.search import Facet

_NAMED: tuple[Facet, ...] = FACETS[1:]  # A row has these as text, and its site as an id.


@dataclass
class Entry:
    """What one batch added."""

    first_passage: int
    cards_offset: int
    rows: list[Row]
    pages: list[int]
    card_sizes: list[int]
    families: list[list[int]]

    def pack(self) -> bytes:
        """Return a zstd frame. Frames end to end are read by `unpack`."""
        return zstandard.compress(json.dumps(vars(self)).encode() + b"\n")

    @classmethod
    def unpack(cls, frames: bytes) -> list[Self]:
        """Read every entry."""
        lines = zstandard.ZstdDecompressor().decompressobj(read_across_frames=True)
        return [cls(**json.loads(line)) for line in lines.decompress(frames).splitlines()]


def _zeros(*shape: int) -> Ints:
    return np.zeros(shape, np.int64)


@dataclass(frozen=True)
class Ledger:
    """All entries so far. Row 0 and passage 0 are placeholders."""

    columns: dict[str, Ints] = field(
        default_factory=lambda: {name: _zeros(1) for name in ("first", *Row._fields)}
    )
    names: dict[Facet, dict[str, int]] = field(
        default_factory=lambda: {facet: {"": 0} for facet in _NAMED}
    )
    passages: Ints = field(default_factory=lambda: _zeros(1, 3))  # Page, card offset, card size.
    families: Families = field(default_factory=lambda: Families(_zeros(0, 2)))

    def extended(self, entries: list[Entry]) -> Self:
        """Return a ledger with these entries too. This one is unchanged."""
        entries = [entry for entry in entries if entry.rows]
        if not entries:
            return self
        names = {facet: dict(known) for facet, known in self.names.items()}
        parts = [self.columns, *(_columns(entry, names) for entry in entries)]
        passages = _zeros(entries[-1].first_passage + len(entries[-1].pages), 3)
        passages[: len(self.passages)] = self.passages
        for entry in entries:
            sizes = np.array(entry.card_sizes)
            offsets = entry.cards_offset + np.cumsum(sizes) - sizes
            own = slice(entry.first_passage, entry.first_passage + len(sizes))
            passages[own] = np.column_stack([entry.pages, offsets, sizes])
        pairs = [np.array(entry.families) for entry in entries if entry.families]
        return replace(
            self,
            columns={name: np.concatenate([part[name] for part in parts]) for name in self.columns},
            names=names,
            passages=passages,
            families=Families(np.vstack([self.families.pairs, *pairs])) if pairs else self.families,
        )

    def catalogue(self, live: Flags, labels: dict[int, str]) -> Catalogue:
        """Return the catalogue. Documents of a site that has no label are gone."""
        values = {facet: list(names) for facet, names in self.names.items()}
        values["site"] = ["", *dict.fromkeys(labels.values())]
        places = {label: place for place, label in enumerate(values["site"])}
        by_id = _zeros(max([self.columns["site"].max(), *labels]) + 1)
        by_id[list(labels)] = [places[label] for label in labels.values()]
        sites = by_id[self.columns["site"]]
        columns = self.columns | {"site": sites}
        return Catalogue(columns, live & (sites > 0), values, self.passages[:, 0])


def _columns(entry: Entry, names: dict[Facet, dict[str, int]]) -> dict[str, Ints]:
    lists = dict(zip(Row._fields, zip(*entry.rows, strict=True), strict=True))
    for facet, known in names.items():
        lists[facet] = tuple(known.setdefault(name, len(known)) for name in lists[facet])
    columns = {name: np.array(values, np.int64) for name, values in lists.items()}
    columns["first"] = entry.first_passage + np.cumsum(columns["passages"]) - columns["passages"]
    return columns
