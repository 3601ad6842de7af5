"""The index's record of its batches, from which the catalogue and the families are built.

Each batch appends one entry. The ledger remembers replaced documents too: the live bits say which
of its rows count.
"""

import io
import json
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import zstandard

from hushfind.catalogue import FACETS, Catalogue
from hushfind.families import Families
from hushfind.hub.analysis import Batch, Row
from hushfind.postings import Flags, Ints
from hushfind.wire.search import Facet

_NAMED: tuple[Facet, ...] = FACETS[1:]  # A row has these as text, and its site as an id.
_WIDTHS = (len(Row._fields), 2, 2)


@dataclass
class Entry:
    """What one batch added."""

    first_passage: int
    cards_offset: int
    names: list[str]  # What the numbers mean that stand for a row's texts.
    rows: Ints  # The fields of `Row`.
    passages: Ints  # Page and card size.
    families: Ints

    @classmethod
    def of(cls, batch: Batch, first_passage: int, cards_offset: int, families: Ints) -> Self:
        """Describe a batch."""
        names: dict[str, int] = {}
        rows = [
            [names.setdefault(each, len(names)) if isinstance(each, str) else each for each in row]
            for row in batch.rows
        ]
        table = np.array(rows, np.int64).reshape(-1, len(Row._fields))
        passages = np.array([batch.pages, list(map(len, batch.cards))], np.int64).T
        return cls(first_passage, cards_offset, list(names), table, passages, families)

    def pack(self) -> bytes:
        """Return a zstd frame with a line of JSON and the arrays. `unpack` reads any number."""
        arrays = [each.astype("<i8") for each in (self.rows, self.passages, self.families)]
        header = json.dumps([self.first_passage, self.cards_offset, self.names, *map(len, arrays)])
        content = b"".join([header.encode(), b"\n", *(each.tobytes() for each in arrays)])
        return zstandard.ZstdCompressor(write_checksum=True).compress(content)

    @classmethod
    def unpack(cls, frames: bytes) -> list[Self]:
        """Read every entry."""
        reader = zstandard.ZstdDecompressor().stream_reader(frames, read_across_frames=True)
        stream, entries = io.BufferedReader(reader), []
        while line := stream.readline():
            first_passage, cards_offset, names, *lengths = json.loads(line)
            arrays = (
                np.frombuffer(stream.read(8 * length * width), "<i8").reshape(length, width)
                for length, width in zip(lengths, _WIDTHS, strict=True)
            )
            entries.append(cls(first_passage, cards_offset, names, *arrays))
        return entries


def _zeros(*shape: int) -> Ints:
    return np.zeros(shape, np.int64)


@dataclass(frozen=True)
class Ledger:
    """All entries so far. Row 0 and passage 0 are placeholders."""

    columns: dict[str, Ints] = field(
        default_factory=lambda: {name: _joined([_zeros(1)]) for name in ("first", *Row._fields)}
    )
    names: dict[Facet, dict[str, int]] = field(
        default_factory=lambda: {facet: {"": 0} for facet in _NAMED}
    )
    passages: Ints = field(default_factory=lambda: _zeros(1, 3))  # Page, card offset, card size.
    families: Families = field(default_factory=lambda: Families(_zeros(0, 2)))

    def extended(self, entries: list[Entry]) -> Self:
        """Return a ledger with these entries too. This one is unchanged."""
        entries = [entry for entry in entries if len(entry.rows)]
        if not entries:
            return self
        names = {facet: dict(known) for facet, known in self.names.items()}
        parts = [self.columns, *(_columns(entry, names) for entry in entries)]
        passages = _zeros(entries[-1].first_passage + len(entries[-1].passages), 3)
        passages[: len(self.passages)] = self.passages
        for entry in entries:
            pages, sizes = entry.passages.T
            offsets = entry.cards_offset + np.cumsum(sizes) - sizes
            own = slice(entry.first_passage, entry.first_passage + len(sizes))
            passages[own] = np.column_stack([pages, offsets, sizes])
        return replace(
            self,
            columns={name: _joined([part[name] for part in parts]) for name in self.columns},
            names=names,
            passages=passages,
            families=self.families.extended(np.vstack([entry.families for entry in entries])),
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


def _joined(parts: list[Ints]) -> Any:
    """Every column fits 32 bits, which halves the memory. Checksums wrap round."""
    return np.concatenate(parts, dtype=np.int32, casting="unsafe")


def _columns(entry: Entry, names: dict[Facet, dict[str, int]]) -> dict[str, Ints]:
    columns = dict(zip(Row._fields, entry.rows.T, strict=True))
    for facet, known in names.items():
        numbers = _zeros(len(entry.names))
        for own in dict.fromkeys(columns[facet].tolist()):
            numbers[own] = known.setdefault(entry.names[own], len(known))
        columns[facet] = numbers[columns[facet]]
    columns["first"] = entry.first_passage + np.cumsum(columns["passages"]) - columns["passages"]
    return columns
