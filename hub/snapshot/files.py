"""Writes a snapshot's files and tables, each under its SHA-256.

Nothing is synced: a hub checks every file against its name before it serves an earlier run's.
"""

import hashlib
import math
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from hushfind.blind import pir
from hushfind.wire.snapshot import MAX_PAGE_BYTES, READS_PER_ROUND, BlindTable, File

SEARCHES_EXPECTED = 3.2  # In a visit. It trades a download against the rounds that it would save.
PAGE_STEP_BYTES = 256

_STRIP_BYTES = 64
_HINT_BYTES = 2 * pir.DEGREE  # For each byte of a page.
_QUERY_BYTES = 4 * READS_PER_ROUND  # In a round, for each page.


def best_page_bytes(table_bytes: int, least: int = PAGE_STEP_BYTES) -> int:
    """Return the size of page that makes the hint and the expected rounds smallest together."""
    best = math.sqrt(SEARCHES_EXPECTED * _QUERY_BYTES * table_bytes / _HINT_BYTES)
    return min(MAX_PAGE_BYTES, max(least, round(best / PAGE_STEP_BYTES) * PAGE_STEP_BYTES))


def block_count(table_bytes: int, page_bytes: int) -> int:
    """Return how many blocks a table takes."""
    return max(1, -(-table_bytes // (page_bytes * pir.DEGREE)))


def blind_cost(table_bytes: int, page_bytes: int) -> float:
    """Return the bytes of a table's hint and of the expected rounds."""
    queries = _QUERY_BYTES * pir.DEGREE * block_count(table_bytes, page_bytes)
    answers = 2 * READS_PER_ROUND * page_bytes
    return _HINT_BYTES * page_bytes + SEARCHES_EXPECTED * (queries + answers)


def write_file(folder: Path, pieces: Iterable[bytes], suffix: str = "") -> File:
    """Write a file. What a failure leaves is swept away with the files that are not served."""
    digest = hashlib.sha256()
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)
        size = file.tell()
    Path(file.name).replace(folder / (digest.hexdigest() + suffix))
    return File.model_construct(name=digest.hexdigest(), bytes=size)


def write_table(folder: Path, blocks: Iterable[bytes | bytearray], page_bytes: int) -> BlindTable:
    """Write a table as the kernel reads it, and its hint. A block that is short is padded."""
    strips = (strip for block in blocks for strip in _transposed(block, page_bytes))
    name = write_file(folder, strips, ".table").name
    table = np.memmap(folder / f"{name}.table", np.int8, "r").reshape(-1, page_bytes, pir.DEGREE)
    hint = write_file(
        folder, (rows.astype("<u2").tobytes() for rows in pir.hint_rows(np.asarray(table)))
    )
    return BlindTable(name=name, pages=len(table) * pir.DEGREE, page_bytes=page_bytes, hint=hint)


def _transposed(block: bytes | bytearray, page_bytes: int) -> Iterator[bytes]:
    """Transpose a block in strips. Whole, pages of 8,192 bytes would share a few cache lines."""
    padded = block.ljust(pir.DEGREE * page_bytes, b"\0")
    pages = np.frombuffer(padded, np.int8).reshape(pir.DEGREE, page_bytes)
    for start in range(0, page_bytes, _STRIP_BYTES):
        yield pages[:, start : start + _STRIP_BYTES].copy().T.tobytes()
