"""The form of a snapshot's files: named columns of whole numbers, each entropy-coded.

A file is a little-endian u32, a JSON header of that many bytes, and the planes end to end. A plane
is byte k of every number of a column, as raw deflate, so high bytes that are mostly 0 cost almost
nothing and any stretch of a column can be taken by position. The header is
`{"columns": {name: {"length": n, "planes": [bytes, ...]}}, "notes": ...}`, lowest byte first.
"""

import operator
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from hushfind.errors import DamagedError
from hushfind.index.postings import Bytes, Ints
from hushfind.wire.snapshot import BlindTable, File

MAX_PLANES = 7  # JavaScript's numbers hold 53 bits.
MAX_INFLATED_BYTES = 4_000_000_000
MAX_HASHES_PER_BYTE = 2  # Hashes do not compress, so no sound file comes near this.
HASH_COLUMNS = ("key_steps", "group_steps", "common_steps")


class Column:
    """A column as it was read."""

    def __init__(self, length: int, planes: list[Bytes]) -> None:
        self.length, self._planes = length, planes

    def __getitem__(self, part: slice) -> Ints:
        numbers = np.zeros(len(range(self.length)[part]), np.int64)
        for index, plane in enumerate(self._planes):
            numbers |= plane[part].astype(np.int64) << 8 * index
        return numbers


def read_columns(data: bytes, longest: int = MAX_INFLATED_BYTES) -> tuple[dict[str, Column], Any]:
    """Return a file's columns and notes. Raises ValueError if it is no such file."""
    try:
        at = 4 + struct.unpack_from("<I", data)[0]
        header, columns, room = from_json(data[4:at]), {}, MAX_INFLATED_BYTES
        for name, column in header["columns"].items():
            length, planes = operator.index(column["length"]), []
            room -= length * max(1, len(column["planes"]))
            if not 0 <= length <= longest or room < 0 or len(column["planes"]) > MAX_PLANES:
                raise ValueError("it is larger than any snapshot")
            if name in HASH_COLUMNS and length > MAX_HASHES_PER_BYTE * len(data):
                raise ValueError("it is too small for what it claims to hold")
            for size in column["planes"]:
                plane = zlib.decompressobj(-15).decompress(data[at : at + size], length + 1)
                planes.append(np.frombuffer(plane, np.uint8).reshape(length))
                at += size
            columns[name] = Column(length, planes)
        return columns, header["notes"]
    except (struct.error, zlib.error, KeyError, TypeError, AttributeError) as error:
        raise ValueError("it is not a file of columns") from error


def ensure(condition: object) -> None:
    """Raise ValueError unless something holds that does in every sound file."""
    if not condition:
        raise ValueError("its parts do not fit together")


@contextmanager
def reading(file: File | BlindTable) -> Iterator[None]:
    """Name a file that turns out to be unsound."""
    try:
        yield
    except (ValueError, KeyError) as error:
        raise DamagedError(
            f"The snapshot file {file.name} cannot be read. "
            "Upgrade this client, or ask the operator to run `hushfind reindex`."
        ) from error


class ColumnWriter:
    """Compresses one column a piece at a time."""

    def __init__(self, largest: int) -> None:
        self.length = 0
        self._planes = [
            (zlib.compressobj(wbits=-15, memLevel=7, strategy=zlib.Z_RLE), bytearray())
            for _ in range(0, int(largest).bit_length(), 8)
        ]

    def extend(self, numbers: NDArray[np.integer]) -> "ColumnWriter":
        """Add numbers from 0 to the largest that was promised."""
        self.length += len(numbers)
        for index, (compressor, plane) in enumerate(self._planes):
            plane += compressor.compress((numbers >> 8 * index).astype(np.uint8).data)
        return self

    def finish(self) -> list[bytearray]:
        """Return the planes."""
        for compressor, plane in self._planes:
            plane += compressor.flush()
        return [plane for _, plane in self._planes]


def pack_columns(
    columns: Mapping[str, ColumnWriter | NDArray[np.integer]], notes: object = None
) -> bytes:
    """Return a file, and use up the writers."""
    described, body = {}, []
    for name, given in columns.items():
        if not isinstance(column := given, ColumnWriter):
            column = ColumnWriter(column.max(initial=0)).extend(column)
        body += (planes := column.finish())
        described[name] = {"length": column.length, "planes": list(map(len, planes))}
    header = to_json({"columns": described, "notes": notes})
    return b"".join([struct.pack("<I", len(header)), header, *body])
