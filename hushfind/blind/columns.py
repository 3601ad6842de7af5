"""The form of a snapshot's files: named columns of whole numbers, each entropy-coded.

A file is a little-endian u32, a JSON header of that many bytes, and the planes end to end. A plane
is byte k of every number of a column, as raw deflate, so high bytes that are mostly 0 cost almost
nothing and any stretch of a column can be taken by position. The header is
`{"columns": {name: {"length": n, "planes": [bytes, ...]}}, "notes": ...}`, lowest byte first.
"""

import json
import operator
import shutil
import struct
import tempfile
import weakref
import zlib
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from hushfind.postings import Bytes, Ints

MAX_PLANES = 7  # JavaScript's numbers hold 53 bits.
MAX_INFLATED_BYTES = 4_000_000_000
MAX_HASHES_PER_BYTE = 2  # Hashes do not compress, so no sound file comes near this.
HASH_COLUMNS = ("key_steps", "word_steps", "stems")


class Column:
    """A column as it was read."""

    def __init__(self, length: int, planes: list[Bytes]) -> None:
        self.length, self._planes = length, planes

    def __getitem__(self, part: slice) -> Ints:
        numbers = np.zeros(len(range(self.length)[part]), np.int64)
        for index, plane in enumerate(self._planes):
            numbers |= plane[part].astype(np.int64) << 8 * index
        return numbers


def read_columns(data: bytes) -> tuple[dict[str, Column], Any]:
    """Return a file's columns and notes. Raises ValueError if it is no such file."""
    try:
        at = 4 + struct.unpack_from("<I", data)[0]
        header, columns, room = from_json(data[4:at]), {}, MAX_INFLATED_BYTES
        for name, column in header["columns"].items():
            length, planes = operator.index(column["length"]), []
            room -= length * max(1, len(column["planes"]))
            if length < 0 or room < 0 or len(column["planes"]) > MAX_PLANES:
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


class ColumnWriter:
    """Builds one column a piece at a time, on disk."""

    def __init__(self, largest: int) -> None:
        self.length = 0
        self._planes = [
            (zlib.compressobj(wbits=-15, memLevel=7, strategy=zlib.Z_RLE), tempfile.TemporaryFile())  # noqa: SIM115
            for _ in range(0, int(largest).bit_length(), 8)
        ]
        for _, file in self._planes:  # A cut that fails never writes its columns.
            weakref.finalize(self, file.close)

    @classmethod
    def of(cls, numbers: NDArray[np.integer]) -> "ColumnWriter":
        """Return a column that is already whole."""
        column = cls(numbers.max(initial=0))
        column.extend(numbers)
        return column

    def extend(self, numbers: NDArray[np.integer]) -> None:
        """Add numbers from 0 to the largest that was promised."""
        self.length += len(numbers)
        for index, (compressor, file) in enumerate(self._planes):
            file.write(compressor.compress((numbers >> 8 * index).astype(np.uint8).tobytes()))

    def finish(self) -> list[BinaryIO]:
        """Return the planes, each positioned at its end."""
        for compressor, file in self._planes:
            file.write(compressor.flush())
        return [file for _, file in self._planes]


def write_columns(target: BinaryIO, columns: dict[str, ColumnWriter], notes: object = None) -> None:
    """Write a file, and use up the columns."""
    planes = {name: column.finish() for name, column in columns.items()}
    described = {
        name: {"length": column.length, "planes": [file.tell() for file in planes[name]]}
        for name, column in columns.items()
    }
    header = json.dumps({"columns": described, "notes": notes}).encode()
    target.write(struct.pack("<I", len(header)) + header)
    for file in (file for files in planes.values() for file in files):
        with file:
            file.seek(0)
            shutil.copyfileobj(file, target)
