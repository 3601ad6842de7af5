"""The files that are embedded in an Office document, each taken out of its OLE wrapping."""

import posixpath
import re
import struct
from collections.abc import Iterator
from io import BytesIO

import olefile

from hushfind.fetcher.convert.allowance import Allowance
from hushfind.fetcher.convert.archives.members import explained, unread
from hushfind.fetcher.convert.archives.zip import zip_files
from hushfind.fetcher.convert.conversion import InnerFile, SourceFile
from hushfind.fetcher.convert.decoding import decode
from hushfind.fetcher.failures import FetchError

_PART = re.compile(r"\w+/embeddings/[^/]+(?<!\.rels)|Object \d+")  # The second is OpenDocument's.
_STORAGE = re.compile(r"ObjectPool/[^/]+|MBD[0-9A-F]{8}")  # In a .doc, and in an .xls.
_PACKAGED = "\1Ole10Native"
_EQUATION = "Equation Native"  # It is a part of the text, and no file.
_WHOLE_FILES = ("Package", "CONTENTS", "package_stream")  # Office, Acrobat and LibreOffice.
# A size and a flag; the name and the path; two flags; the length of a temporary path.
_PACKAGE_HEADER = re.compile(rb".{4}\x02\0([^\0]*)\0[^\0]*\0\0\0\x03\0(.{4})", re.DOTALL)


def embedded_files(source: SourceFile) -> Iterator[InnerFile]:
    if source.head(2) == b"PK":
        allowance = source.allowance or Allowance(source.size)
        for part in zip_files(source):
            if _PART.fullmatch(part.name):
                yield from _from_part(part, allowance)
    elif source.head(len(olefile.MAGIC)) == olefile.MAGIC:
        with source.open() as file, olefile.OleFileIO(file) as compound:
            for storage in map("/".join, compound.listdir(streams=False, storages=True)):
                if _STORAGE.fullmatch(storage) and not compound.exists(f"{storage}/{_EQUATION}"):
                    name = posixpath.basename(storage)
                    yield _unwrapped(compound, f"{storage}/", name) or unread(name, _no_file())


def _from_part(part: InnerFile, allowance: Allowance) -> Iterator[InnerFile]:
    name = posixpath.basename(part.name)
    try:
        allowance.check(part.stated_size)
        with part.open() as stream:
            content = b"".join(allowance.chunks(stream.read))
        found = None
        if content.startswith(olefile.MAGIC):
            with olefile.OleFileIO(BytesIO(content)) as compound:
                if compound.exists(_EQUATION):
                    return
                found = _unwrapped(compound, "", name)
    except Exception as error:
        found = unread(name, explained(error))
    yield found or InnerFile.of(name, content)


def _unwrapped(compound: "olefile.OleFileIO[str]", storage: str, name: str) -> InnerFile | None:
    if compound.exists(storage + _PACKAGED):
        stream = compound.openstream(storage + _PACKAGED).read()
        if not (header := _PACKAGE_HEADER.match(stream)):
            return InnerFile.of(name, stream[4:])
        start = header.end() + struct.unpack("<I", header[2])[0] + 4
        size = int.from_bytes(stream[start - 4 : start], "little")
        path = _unicode_path(stream[start + size :]) or decode(header[1])
        return InnerFile.of(path.rpartition("\\")[2] or name, stream[start : start + size])
    for each in _WHOLE_FILES:
        if compound.exists(storage + each):
            return InnerFile.of(name, compound.openstream(storage + each).read())
    return None


def _unicode_path(trailer: bytes) -> str:
    """Return the second of the counted strings that newer programs put after the content."""
    file, text = BytesIO(trailer), b""
    for _ in range(2):
        text = file.read(2 * int.from_bytes(file.read(4), "little"))
    return text.decode("utf-16-le", "replace")


def _no_file() -> FetchError:
    detail = "It is an object that only Office can open. Save it as a file of its own."
    return FetchError("unsupported-type", detail)
