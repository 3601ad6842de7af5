"""The records of a WARC, ARC or WACZ file, in turn. Damage ends a file with an error that says so.

warcio refuses a file that is gzipped whole and takes one that is cut short for complete, so it is
given the bytes already unpacked.
"""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Any, NamedTuple, cast

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from hushfind.errors import InputError

ENDINGS = (".warc", ".arc", ".wacz")

_GZIP, _ZIP, _STARTS = b"\x1f\x8b", b"PK", (b"WARC/", b"filedesc://")
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile)


class Record(NamedTuple):
    """A record's fields, named in lower case, and its block as a warcio `LimitReader`."""

    fields: dict[str, str]
    block: Any


class _UntilDamage:
    """A stream that ends where it is damaged, so that no sound record before that is lost."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream, self.is_damaged = stream, False

    def read(self, size: int) -> bytes:
        try:
            return b"" if self.is_damaged else self._stream.read1(size)
        except _DAMAGE:
            self.is_damaged = True
            return b""


def is_web_archive(path: Path) -> bool:
    """Say whether a file is named as one, as `a.warc.gz` and Heritrix's `a.warc.gz.open` are."""
    return any(ending.lower() in ENDINGS for ending in path.suffixes) and ".json" not in "".join(
        path.suffixes[-2:]
    )


def read_records(path: Path) -> Iterator[Record]:
    """Yield each record, whose block can be read until the next is asked for."""
    try:
        with path.open("rb") as file:
            if not file.peek(2).startswith(_ZIP):
                yield from _records(file, str(path))
                return
            with zipfile.ZipFile(file) as package:
                names = [name for name in package.namelist() if is_web_archive(Path(name))]
                if not names:
                    raise InputError(f"{path} holds no WARC file. Check that it is a WACZ file.")
                for name in names:
                    with package.open(name) as member:
                        yield from _records(cast(BufferedReader, member), f"{path}: {name}")
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the file.") from None


def _records(file: BufferedReader, name: str) -> Iterator[Record]:
    plain = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
    if not plain.peek(16).lstrip().startswith(_STARTS):
        raise InputError(f"{name} is no WARC file. Unpack it first, unless it is plain or gzipped.")
    stream, count, is_whole = _UntilDamage(plain), 0, True
    records = ArchiveIterator(stream, no_record_parse=True, arc2warc=True)
    try:
        for record in records:
            if not (is_whole := record.length is not None):
                break
            fields = {field.lower(): value for field, value in record.rec_headers.headers}
            yield Record(fields, record.raw_stream)
            records.read_to_end()
            is_whole = not record.raw_stream.limit
            count += is_whole
    except (ArchiveLoadFailed, ValueError):
        is_whole = False
    if stream.is_damaged or not is_whole:
        raise InputError(
            f"{name} is cut short or damaged after {count:,} records, and the rest was not read. "
            "Get a whole copy, and import that too."
        )
