"""The index's record of its batches, from which the catalogue and the families are built.

Each batch appends one commit. The log keeps replaced documents too: the live bits say which
of its rows count.
"""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import zstandard

from hushfind.hub.analysis.batch import Batch, Renewal, Row
from hushfind.hub.analysis.simhash import SIGNATURE
from hushfind.index.catalogue import FACETS, SMALL_COLUMNS, Catalogue, length_steps
from hushfind.index.families import Families
from hushfind.index.postings import Flags, Ints
from hushfind.wire.search import Facet

ROWS_AT_ONCE = 100_000
SPARE_SHARE = 1 / 4  # The least room that an array is given to grow into.

_NAMED: tuple[Facet, ...] = FACETS[1:]  # A row has these as text, and its site as an id.
_FIELDS = (*Row._fields, *SIGNATURE)
_RENEWED = Renewal._fields[1:]
# The width and type of a commit's arrays.
# Rows fit 32 bits, which halves the memory. Checksums wrap round.
_I4, _I8 = np.dtype("<i4"), np.dtype("<i8")
_SHAPES: Any = ((len(_FIELDS), _I4), (2, _I4), (2, _I8), (len(Renewal._fields), _I4))


@dataclass
class Commit:
    """What one batch added."""

    first_passage: int
    cards_offset: int
    names: list[str]  # The rows' strings, which `rows` holds as indexes into this.
    rows: Ints  # The fields of `Row`, and then its signature.
    passages: Ints  # Page and card size.
    families: Ints
    renewals: Ints  # The fields of `Renewal`, with a row of the log in place of an id.

    @classmethod
    def of(cls, batch: Batch, first_passage: int, cards_offset: int, families: Ints) -> Self:
        """Describe a batch."""
        names: dict[str, int] = {}
        rows = [
            [names.setdefault(each, len(names)) if isinstance(each, str) else each for each in row]
            for row in batch.rows
        ]
        signed = [row + signature for row, signature in zip(rows, batch.signatures, strict=True)]
        table = np.array(signed, np.int64).reshape(-1, len(_FIELDS))
        passages = np.array([batch.pages, list(map(len, batch.cards))], np.int64).T
        renewals = np.array(batch.renewals, np.int64).reshape(-1, len(Renewal._fields))
        return cls(first_passage, cards_offset, list(names), table, passages, families, renewals)

    def pack(self) -> bytes:
        """Return a zstd frame with a line of JSON and the arrays. `unpack` reads any number."""
        given = (self.rows, self.passages, self.families, self.renewals)
        arrays = [each.astype(kind) for each, (_, kind) in zip(given, _SHAPES, strict=True)]
        header = json.dumps([self.first_passage, self.cards_offset, self.names, *map(len, arrays)])
        content = b"".join([header.encode(), b"\n", *(each.tobytes() for each in arrays)])
        return zstandard.ZstdCompressor(write_checksum=True).compress(content)

    @classmethod
    def unpack(cls, frames: bytes) -> Iterator[Self]:
        """Read every commit."""
        reader = zstandard.ZstdDecompressor().stream_reader(frames, read_across_frames=True)
        stream = io.BufferedReader(reader)
        while line := stream.readline():
            first_passage, cards_offset, names, *lengths = json.loads(line)
            arrays = (
                np.frombuffer(stream.read(kind.itemsize * n * width), kind).reshape(n, width)
                for n, (width, kind) in zip(lengths, _SHAPES, strict=True)
            )
            yield cls(first_passage, cards_offset, names, *arrays)


@dataclass(frozen=True)
class CommitLog:
    """All commits so far. Row 0 and passage 0 are placeholders."""

    columns: dict[str, Ints] = field(
        default_factory=lambda: {
            name: np.zeros(1, np.int8 if name in SMALL_COLUMNS else np.int32)
            for name in ("first", "expansions_at", "length_step", *_FIELDS)
        }
    )
    names: dict[Facet, dict[str, int]] = field(
        default_factory=lambda: {facet: {"": 0} for facet in _NAMED}
    )
    # For each passage: its page, and its card's offset and size.
    passages: Ints = field(default_factory=lambda: np.zeros((1, 3), np.int64))
    families: Families = field(default_factory=lambda: Families(np.zeros((0, 2), np.int64)))

    @classmethod
    def read(cls, frames: bytes) -> Self:
        """Return the commit log of packed commits. It holds few of them at a time."""
        commit_log, waiting, rows = cls(), [], 0
        for commit in Commit.unpack(frames):
            waiting.append(commit)
            if (rows := rows + len(commit.rows)) > ROWS_AT_ONCE:
                commit_log, waiting, rows = commit_log.extended(waiting), [], 0
        return commit_log.extended(waiting)

    def extended(self, commits: list[Commit]) -> Self:
        """Return a log with these commits too. It shares memory, so extend each log only once."""
        commits = [commit for commit in commits if len(commit.passages)]
        if not commits:
            return self
        names = {facet: dict(known) for facet, known in self.names.items()}
        end, added = len(self.columns["id"]), sum(len(commit.rows) for commit in commits)
        # Readers keep a column's old memory, so each runs out of room at a different length.
        columns = {
            name: _grown(old, end + added, SPARE_SHARE * (1 + place / len(self.columns)))
            for place, (name, old) in enumerate(self.columns.items())
        }
        passages = _grown(self.passages, commits[-1].first_passage + len(commits[-1].passages))
        if any(len(commit.renewals) for commit in commits):  # Readers must not see these change.
            columns |= {name: columns[name].copy() for name in ("expansions_at", *_RENEWED)}
        for commit in commits:
            for name, column in _columns(commit, names).items():
                columns[name][end : end + len(column)] = column
            end += len(commit.rows)
            pages, sizes = commit.passages.T
            offsets = commit.cards_offset + np.cumsum(sizes) - sizes
            first = commit.first_passage
            passages[first : first + len(sizes)] = np.column_stack([pages, offsets, sizes])
            rows, *renewed = commit.renewals.T
            columns["expansions_at"][rows] = first + np.arange(len(sizes) - len(rows), len(sizes))
            for name, column in zip(_RENEWED, renewed, strict=True):
                columns[name][rows] = column
        families = self.families.extended(np.vstack([commit.families for commit in commits]))
        return replace(self, columns=columns, names=names, passages=passages, families=families)

    def catalogue(self, live: Flags, labels: dict[int, str]) -> Catalogue:
        """Return the catalogue. Documents of a site that has no label are gone."""
        values = {facet: list(names) for facet, names in self.names.items()}
        values["site"] = ["", *dict.fromkeys(labels.values())]
        places = {label: place for place, label in enumerate(values["site"])}
        by_id = np.zeros(max([self.columns["site"].max(), *labels]) + 1, np.int32)
        by_id[list(labels)] = [places[label] for label in labels.values()]
        sites = by_id[self.columns["site"]]
        columns = self.columns | {"site": sites}
        return Catalogue(columns, live & (sites > 0), values, self.passages[:, 0])


def _grown(array: Ints, length: int, spare_share: float = SPARE_SHARE) -> Ints:
    """Return a longer array that starts with this one, in the same memory while there is room."""
    room = array.base
    if room is None or len(room) < length:
        room = np.empty((length + int(spare_share * length), *array.shape[1:]), array.dtype)
        room[: len(array)] = array
    room[len(array) : length] = 0  # The rest takes no memory until it is written.
    return room[:length]


def _columns(commit: Commit, names: dict[Facet, dict[str, int]]) -> dict[str, Ints]:
    columns = dict(zip(_FIELDS, commit.rows.T, strict=True))
    for facet, known in names.items():
        numbers = np.zeros(len(commit.names), np.int64)
        for number in dict.fromkeys(columns[facet].tolist()):
            numbers[number] = known.setdefault(commit.names[number], len(known))
        columns[facet] = numbers[columns[facet]]
    columns["first"] = commit.first_passage + np.cumsum(columns["passages"]) - columns["passages"]
    columns["expansions_at"] = columns["first"]
    columns["length_step"] = length_steps(columns["length"])
    return columns
