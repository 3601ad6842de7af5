"""Writes a snapshot's files and tables, each under its SHA-256.

Nothing is synced: a hub checks every file against its name before it serves an earlier run's.
"""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot.pir_preparation import prepare
from hushfind.wire.snapshot import (
    HINT_BYTES_PER_PAGE_BYTE,
    MAX_PAGE_BYTES,
    PAGE_STEP_BYTES,
    READS_PER_ROUND,
    BlindTable,
    File,
)

SEARCHES_EXPECTED = 3.2  # In a visit. It trades a download against the rounds that it would save.

_STRIP_BYTES = 64

Piece = bytes | memoryview


def round_bytes(pages: int, page_bytes: int) -> int:
    """Return the bytes of a round, up and down."""
    return READS_PER_ROUND * (pir.read_bytes(pages) + pir.answer_bytes(page_bytes))


def blind_cost(table_bytes: int, page_bytes: int) -> float:
    """Return the bytes of a table's hint and of the expected rounds."""
    one = round_bytes(-(-table_bytes // page_bytes), page_bytes)
    return HINT_BYTES_PER_PAGE_BYTE * page_bytes + SEARCHES_EXPECTED * one


def best_page_bytes(table_bytes: int) -> int:
    """Return the size of page that makes the hint and the expected rounds smallest together."""
    sizes = range(PAGE_STEP_BYTES, MAX_PAGE_BYTES + 1, PAGE_STEP_BYTES)
    return min(sizes, key=lambda size: blind_cost(table_bytes, size))


def write_file(folder: Path, pieces: Iterable[bytes], suffix: str = "") -> File:
    """Write a file. What a failure leaves is swept away with the files that are not served."""
    return _write(folder, lambda _: pieces, suffix)


def write_table(
    folder: Path, blocks: Iterable[bytes | bytearray], page_bytes: int, place: int = 0
) -> BlindTable:
    """Write a table and its hint. A block is 2048 pages, but the last may end anywhere.

    The table's file has its blocks as the kernel reads them, and then its matrices.
    """
    sizes: list[int] = []
    hint: list[bytes] = []

    def pieces(file: IO[bytes]) -> Iterator[Piece]:
        for block in blocks:
            sizes.append(len(block))
            yield from _transposed(block, page_bytes)
            del block  # Or it is still held while the next is made.
        if not sizes:
            yield bytes(DEGREE * page_bytes)
        file.flush()
        table = np.asarray(np.memmap(file.name, np.int8, "r")).reshape(-1, page_bytes, DEGREE)
        for matrix, ends in prepare(table):
            hint.append(ends)
            yield matrix.astype("<i4", copy=False).data

    name = _write(folder, pieces, ".table").name
    pages = max(1, -(-sum(sizes) // page_bytes))
    return BlindTable(name=name, pages=pages, page_bytes=page_bytes, hint=write_file(folder, hint))


def map_table(path: Path, table: BlindTable) -> tuple[NDArray[np.int8], NDArray[np.int32]]:
    """Map a table's blocks and its matrices. Raises ValueError if the file is too short."""
    shape = (-(-table.pages // DEGREE), table.page_bytes, DEGREE)
    blocks = np.memmap(path, np.int8, "r", shape=shape)
    matrices = np.memmap(path, "<i4", "r", blocks.size, (shape[1] // DEGREE, DEGREE, DEGREE))
    return np.asarray(blocks), np.asarray(matrices)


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


def _transposed(block: bytes | bytearray, page_bytes: int) -> Iterator[bytes]:
    """Pad and transpose a block, in strips. Whole, its pages would share a few cache lines."""
    whole, rest = divmod(len(block), page_bytes)
    pages = np.frombuffer(block, np.int8, whole * page_bytes).reshape(whole, page_bytes)
    last = np.frombuffer(block[len(block) - rest :].ljust(page_bytes, b"\0"), np.int8)
    strip = np.zeros((DEGREE + 1, _STRIP_BYTES), np.int8)
    for start in range(0, page_bytes, _STRIP_BYTES):
        span = slice(start, start + _STRIP_BYTES)
        strip[:whole], strip[whole] = pages[:, span], last[span]
        yield strip[:DEGREE].T.tobytes()
