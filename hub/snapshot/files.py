"""Writes a snapshot's files and tables, each under its SHA-256.

Nothing is synced: a hub checks every file against its name before it serves an earlier run's.
"""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot.pir.kernel import PreparedTable
from hushfind.hub.snapshot.pir.preparation import prepare
from hushfind.wire.snapshot import (
    HINT_BYTES_PER_PAGE_BYTE,
    MAX_PAGE_BYTES,
    PAGE_STEP_BYTES,
    READS_PER_ROUND,
    BlindTable,
    File,
)

SEARCHES_EXPECTED = 3.2  # In a visit. It trades a download against the rounds that it would save.

WASTED_BYTES = 1000  # About what a page loses to padding, and by being compressed alone.

_STRIP_BYTES = 64

Piece = bytes | memoryview


def round_bytes(pages: int, page_bytes: int) -> int:
    """Return the bytes of a round, up and down."""
    return READS_PER_ROUND * (pir.read_bytes([pages]) + pir.answer_bytes(page_bytes))


def blind_cost(table_bytes: int, page_bytes: int) -> float:
    """Return the bytes of a table's hint and of the expected rounds."""
    one = round_bytes(-(-table_bytes // (page_bytes - WASTED_BYTES)), page_bytes)
    return HINT_BYTES_PER_PAGE_BYTE * page_bytes + SEARCHES_EXPECTED * one


def best_page_bytes(table_bytes: int) -> int:
    """Return the size of page that makes the hint and the expected rounds smallest together."""
    sizes = range(PAGE_STEP_BYTES, MAX_PAGE_BYTES + 1, PAGE_STEP_BYTES)
    return min(sizes, key=lambda size: blind_cost(table_bytes, size))


def write_file(folder: Path, pieces: Iterable[bytes], suffix: str = "") -> File:
    """Write a file. What a failure leaves is swept away with the files that are not served."""
    return _write(folder, lambda _: pieces, suffix)


def write_table(folder: Path, contents: Iterable[bytes], page_bytes: int, place: int) -> BlindTable:
    """Write a table of contents, each padded to whole pages, and its hint.

    `place` is its segment's. The file has its blocks as the kernel reads them, then its matrices.
    """
    counts: list[int] = []
    hint: list[bytes] = []

    def pieces(file: IO[bytes]) -> Iterator[Piece]:
        for block in _blocks(folder, contents, page_bytes):
            counts.append(len(block))
            yield from _transposed(block)
        file.flush()
        table = np.asarray(np.memmap(file.name, np.int8, "r")).reshape(-1, page_bytes, DEGREE)
        for matrix, ends in prepare(table, place):
            hint.append(ends)
            yield matrix.astype("<i4", copy=False).data

    name = _write(folder, pieces, ".table").name
    pages = sum(counts)
    return BlindTable(name=name, pages=pages, page_bytes=page_bytes, hint=write_file(folder, hint))


def table_file_bytes(table: BlindTable) -> int:
    """Return what a table takes on disk: its blocks, and a matrix row for each byte of a page."""
    return (-(-table.pages // DEGREE) + 4) * DEGREE * table.page_bytes


def map_table(path: Path, table: BlindTable) -> PreparedTable:
    """Map a table's blocks and its matrices. Raises ValueError if the file is too short."""
    shape = (-(-table.pages // DEGREE), table.page_bytes, DEGREE)
    blocks = np.memmap(path, np.int8, "r", shape=shape)
    matrices = np.memmap(path, "<i4", "r", blocks.size, (shape[1] // DEGREE, DEGREE, DEGREE))
    return PreparedTable(table.pages, np.asarray(blocks), np.asarray(matrices))


def _write(folder: Path, pieces: Callable[[IO[bytes]], Iterable[Piece]], suffix: str) -> File:
    """`pieces` is given the file, so that later pieces can be made from earlier ones."""
    digest = hashlib.sha256()
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        for piece in pieces(file):
            digest.update(piece)
            file.write(piece)
        size = file.tell()
    Path(file.name).replace(folder / (digest.hexdigest() + suffix))
    return File.model_construct(name=digest.hexdigest(), bytes=size)


def _blocks(folder: Path, contents: Iterable[bytes], page_bytes: int) -> Iterator[NDArray[np.int8]]:
    """Yield 2048 pages at a time, and one page at least. They wait on disk, to spare memory."""
    pages = (
        content[start : start + page_bytes].ljust(page_bytes, b"\0")
        for content in contents
        for start in range(0, len(content), page_bytes)
    )
    first = next(pages, bytes(page_bytes))
    while first:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.writelines(chain([first], islice(pages, DEGREE - 1)))
            file.flush()
            yield np.asarray(np.memmap(file, np.int8, "r")).reshape(-1, page_bytes)
        first = next(pages, b"")


def _transposed(block: NDArray[np.int8]) -> Iterator[bytes]:
    """Pad and transpose a block, in strips. Whole, its pages would share a few cache lines."""
    strip = np.zeros((DEGREE, _STRIP_BYTES), np.int8)
    for start in range(0, block.shape[1], _STRIP_BYTES):
        strip[: len(block)] = block[:, start : start + _STRIP_BYTES]
        yield strip.T.tobytes()
