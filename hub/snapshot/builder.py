"""Builds a snapshot in child processes: a base segment, or a recent one beside it.

`plan` fixes what the new segment holds. Its lists and its text can then be written side by side.
"""

import asyncio
import pickle
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from hushfind.hub.index import expansions
from hushfind.hub.index.generation import Generation, IndexReader, read_checked
from hushfind.hub.index.stores import Stores
from hushfind.hub.postings import codec
from hushfind.hub.snapshot import pairs
from hushfind.hub.snapshot.files import write_file
from hushfind.hub.snapshot.pir import preparation
from hushfind.hub.snapshot.segment_writer import DownloadSettings, SegmentWriter
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import Flags, Ints
from hushfind.snapshot.columns import pack_columns, read_columns
from hushfind.system import memory
from hushfind.system.processes import ProcessPool
from hushfind.wire.snapshot import Segment

_PLAN_FILE = "plan.pickle"  # It is never served.


class Base(BaseModel):
    """A segment of all the documents that were live when it was built."""

    segment: Segment
    rows_file: str  # Each document's row in the commit log, and its id. It is never served.
    passages: int  # How many it holds.
    end: int  # The first passage number that came after it.
    cut_at: float


@dataclass(frozen=True)
class BuildRequest:
    """What to build, and where to put it."""

    stores: Stores
    generation: int
    labels: dict[int, str]
    folder: Path
    choices: DownloadSettings
    base: Base | None  # To keep, if that can be done.
    now: float


class BuiltSnapshot(NamedTuple):
    """A snapshot that was built."""

    segments: list[Segment]
    base: Base
    recent_rows_file: str | None
    documents: int
    progress: tuple[int, int, int]
    seconds: float


class _Plan(NamedTuple):
    older: Segment | None  # The base, with what has gone from it, if it is kept.
    rows_file: str | None  # Those of the new segment, if one is needed.
    passages: int
    documents: int
    progress: tuple[int, int, int]


_Part = tuple[dict[str, Any], float]  # Fields of `Segment`, and the seconds that they took.


async def build(request: BuildRequest, pool: ProcessPool, text_pool: ProcessPool) -> BuiltSnapshot:
    """Write the files of a snapshot of the generation as it is now. The pools may be one."""
    made, seconds = await pool.run(plan, request)
    base, segments = request.base, [made.older] if made.older else []
    if made.rows_file:
        kept = base.segment if base and made.older else None
        parts = await asyncio.gather(
            pool.run(_write_lists, request, kept, made.progress[0]),
            text_pool.run(_write_text, request, kept),
            return_exceptions=True,  # Neither may go on after the build has ended.
        )
        (request.folder / _PLAN_FILE).unlink(missing_ok=True)
        fields: dict[str, Any] = {}
        for part in parts:
            if isinstance(part, BaseException):
                raise part
            fields, seconds = fields | part[0], seconds + part[1]
        segments.append(Segment(**fields))
    if not (base and made.older):
        base = Base(
            segment=segments[0],
            rows_file=str(made.rows_file),
            passages=made.passages,
            end=made.progress[1],
            cut_at=request.now,
        )
    recent_rows_file = made.rows_file if made.older else None
    return BuiltSnapshot(segments, base, recent_rows_file, made.documents, made.progress, seconds)


def plan(request: BuildRequest) -> tuple[_Plan, float]:
    """Choose the new segment's documents, and leave its writer in a file. Say how long it took."""
    started, folder = time.monotonic(), request.folder
    generation = Generation(request.stores, request.generation)
    with closing(generation.store):
        reader = IndexReader(generation, request.labels)
    catalogue, base = reader.catalogue, request.base
    rows, older, earlier, lists = np.flatnonzero(catalogue.live), None, None, None
    if base and (lists := _recent_lists(base, reader)) is not None:
        earlier = read_columns((folder / base.rows_file).read_bytes())[0]["rows"][:]
        older = with_removed(base.segment, ~catalogue.live[earlier], folder)
        rows = rows[catalogue["first"][rows] >= base.end]
    made = _Plan(older, None, 0, catalogue.text_count, reader.progress)
    if len(rows) or not older:
        writer = SegmentWriter(
            reader, filed := catalogue.filed(rows), folder, request.choices, earlier
        )
        with (folder / _PLAN_FILE).open("wb") as file:
            pickle.dump(writer, file, pickle.HIGHEST_PROTOCOL)
            pickle.dump(lists, file)
        rows_file = _write_rows(folder, catalogue, filed)
        made = made._replace(rows_file=rows_file, passages=writer.passage_count)
    return made, time.monotonic() - started


def with_removed(segment: Segment, is_gone: Flags, folder: Path) -> Segment:
    """Return a segment with these documents removed. The flags start at document 1."""
    if not len(removed := 1 + np.flatnonzero(is_gone)):
        return segment
    file = write_file(folder, [pack_columns({"steps": np.diff(removed, prepend=0)})])
    return segment.model_copy(update={"removed": file})


def _write_rows(folder: Path, catalogue: Catalogue, rows: Ints) -> str:
    listing = pack_columns({"rows": rows, "ids": catalogue["id"][rows]})
    return write_file(folder, [listing], ".rows").name + ".rows"


def _recent_lists(base: Base, reader: IndexReader) -> dict[int, bytes] | None:
    """Return the lists of what has come since a base, unless that cannot be kept."""
    catalogue = reader.catalogue
    if len(catalogue.pages) < base.end or expansions.replaced_since(catalogue, base.end):
        return None
    recent = catalogue.live & (catalogue["first"] >= base.end)
    passages = np.union1d(catalogue["first"][recent], catalogue["expansions_at"][recent])
    return reader.generation.journal.lists(passages)


def _write_lists(request: BuildRequest, base: Segment | None, commits: int) -> _Part:
    codec.decode_many([])  # Loading compiled code must not count as the cost of a build.
    preparation.warm_up()
    pairs.warm_up()
    memory.release()
    started = time.monotonic()
    with (request.folder / _PLAN_FILE).open("rb") as file:
        writer, recent = pickle.load(file), pickle.load(file)
    with closing(request.stores.open(request.generation)) as store:
        read = partial(read_checked, store, commits)
        if recent is None:
            fields = writer.write_lists(store.keys(), read, base)
        else:
            fields = writer.write_lists(np.array(list(recent), np.int64), lambda _: recent, base)
        read([])  # A store that was emptied meanwhile has no keys to fail on.
    return fields, time.monotonic() - started


def _write_text(request: BuildRequest, base: Segment | None) -> _Part:
    preparation.warm_up()
    memory.release()
    started = time.monotonic()
    with (request.folder / _PLAN_FILE).open("rb") as file:
        writer = pickle.load(file)
    return writer.write_text(base), time.monotonic() - started
