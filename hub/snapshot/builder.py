"""Builds a snapshot in a child process: a base segment, or a recent one beside it."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.index.stores import Stores
from hushfind.hub.postings import codec
from hushfind.hub.snapshot import pairs, pir_preparation
from hushfind.hub.snapshot.files import write_file
from hushfind.hub.snapshot.segment_writer import DownloadSettings, SegmentWriter
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import Flags, Ints
from hushfind.snapshot.columns import pack_columns, read_columns
from hushfind.system import memory
from hushfind.wire.snapshot import Segment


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


def build(request: BuildRequest) -> BuiltSnapshot:
    """Write the files of a snapshot of the generation as it is now."""
    codec.decode_many([])  # Loading compiled code must not count as the cost of a build.
    pir_preparation.warm_up()
    pairs.warm_up()
    started = time.monotonic()
    generation = Generation(request.stores, request.generation)
    with closing(generation.store):
        reader, base = IndexReader(generation, request.labels), request.base
        documents, progress = reader.catalogue.text_count, reader.progress
        if not (base and (kept := _with_recent_segment(base, reader, request))):
            rows = reader.catalogue.filed(np.flatnonzero(reader.catalogue.live))
            writer = SegmentWriter(reader, rows, request.folder, request.choices)
            end = len(reader.commit_log.passages)
            rows_file = _write_rows(request.folder, reader.catalogue, rows)
            del reader, rows  # The writer has what it needs, and the memory is wanted.
            generation.forget()
            memory.release()
            base = Base(
                segment=writer.segment(generation.store.keys(), generation.read),
                rows_file=rows_file,
                passages=writer.passage_count,
                end=end,
                cut_at=request.now,
            )
            kept = [base.segment], None
        generation.read([])  # A store that was emptied meanwhile has no keys to fail on.
    segments, recent_rows_file = kept
    seconds = time.monotonic() - started
    return BuiltSnapshot(segments, base, recent_rows_file, documents, progress, seconds)


def with_removed(segment: Segment, is_gone: Flags, folder: Path) -> Segment:
    """Return a segment with these documents removed. The flags start at document 1."""
    if not len(removed := 1 + np.flatnonzero(is_gone)):
        return segment
    file = write_file(folder, [pack_columns({"steps": np.diff(removed, prepend=0)})])
    return segment.model_copy(update={"removed": file})


def _write_rows(folder: Path, catalogue: Catalogue, rows: Ints) -> str:
    listing = pack_columns({"rows": rows, "ids": catalogue["id"][rows]})
    return write_file(folder, [listing], ".rows").name + ".rows"


def _with_recent_segment(
    base: Base, reader: IndexReader, request: BuildRequest
) -> tuple[list[Segment], str | None] | None:
    """Return the base and what has come since, with its rows, unless the journal lacks some."""
    catalogue = reader.catalogue
    recent = np.flatnonzero(catalogue.live & (catalogue["first"] >= base.end))
    lists = reader.generation.journal.lists(catalogue["first"][recent])
    if lists is None or len(reader.commit_log.passages) < base.end:
        return None
    rows = read_columns((request.folder / base.rows_file).read_bytes())[0]["rows"][:]
    older = with_removed(base.segment, ~catalogue.live[rows], request.folder)
    if not len(recent):
        return [older], None
    recent = catalogue.filed(recent)
    writer = SegmentWriter(reader, recent, request.folder, request.choices, rows)
    newer = writer.segment(np.array(list(lists), np.int64), lambda keys: lists, base.segment)
    return [older, newer], _write_rows(request.folder, catalogue, recent)
