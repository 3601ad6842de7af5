"""Makes a source of a stream's bytes. No name from an archive is ever used as a path on disk."""

import shutil
import weakref
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import check_head
from hushfind.fetcher.failures import FetchError

MEMORY_BYTES = 16_000_000  # A larger file waits on disk.


def filled(blank: SourceFile, chunks: Iterator[bytes]) -> SourceFile:
    """Return a copy that holds the chunks. A file on disk lasts as long as that very object."""
    start = bytearray()
    while len(start) < MEMORY_BYTES and (chunk := next(chunks, b"")):
        start += chunk
    if not start:
        raise FetchError("empty-file", "It is empty.")
    if len(start) < MEMORY_BYTES:
        return replace(blank, data=bytes(start))
    check_head(replace(blank, data=bytes(start)))  # A video is not unpacked only to be refused.
    path = Path(mkdtemp(prefix="hushfind-"), "file")
    source = replace(blank, data=path)
    remove = weakref.finalize(source, shutil.rmtree, path.parent, ignore_errors=True)
    try:
        with path.open("wb") as file:
            file.write(start)
            file.writelines(chunks)
    except BaseException:
        remove()
        raise
    return source
