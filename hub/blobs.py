"""Documents and originals on disk: zstd files named by the SHA-256 of their content.

A file is whole and synced before its name exists, and is checked against that name when read.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import zstandard

from hushfind.errors import DamagedError, InputError, TooLargeError
from hushfind.wire.work import MAX_DOWNLOAD_BYTES

_STEP_BYTES = 1 << 20


def content_name(content: bytes) -> str:
    """Return the name that content is stored under."""
    return hashlib.sha256(content).hexdigest()


def unpack(packed: BinaryIO, most_bytes: int) -> Iterable[bytes]:
    """Yield the content of a zstd stream that someone else made, up to a limit."""
    reader = zstandard.ZstdDecompressor().stream_reader(packed, closefd=False)
    try:
        while chunk := reader.read(_STEP_BYTES):
            if reader.tell() > most_bytes:
                raise TooLargeError(f"This unpacks to more than {most_bytes:,} bytes, the limit.")
            yield chunk
    except zstandard.ZstdError as error:
        raise InputError(f"This must be compressed with zstd: {error}.") from error


def write_durably(path: Path, source: bytes | BinaryIO) -> None:
    """Write a file that only its owner can read, so that a crash leaves all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as file:
            if isinstance(source, bytes):
                file.write(source)
            else:
                shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(handle)
        Path(temporary).replace(path)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise
    if os.name == "posix":  # Windows cannot open a folder, and journals the rename itself.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class Blobs:
    """The files of all sites. Every method blocks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, site: int, name: str) -> Path:
        """Return where content is kept."""
        return self.folder / str(site) / name[:2] / f"{name}.zst"

    def write(self, site: int, content: bytes) -> str:
        """Store content and return its name."""
        name = content_name(content)
        write_durably(self.path(site, name), zstandard.compress(content))
        return name

    def write_packed(self, site: int, packed: BinaryIO) -> str:
        """Store content that is already compressed, without holding it in memory."""
        digest = hashlib.sha256()
        for chunk in unpack(packed, MAX_DOWNLOAD_BYTES):
            digest.update(chunk)
        packed.seek(0)
        write_durably(self.path(site, digest.hexdigest()), packed)
        return digest.hexdigest()

    def read(self, site: int, name: str) -> bytes:
        """Return content, or raise `DamagedError` if it is not what was stored."""
        return b"".join(self.chunks(site, name))

    def chunks(self, site: int, name: str) -> Iterator[bytes]:
        """Yield content in pieces. Damage shows only after the last."""
        path, digest = self.path(site, name), hashlib.sha256()
        with suppress(FileNotFoundError, InputError), path.open("rb") as file:
            for chunk in unpack(file, MAX_DOWNLOAD_BYTES):
                digest.update(chunk)
                yield chunk
        if digest.hexdigest() != name:
            where = path.relative_to(self.folder.parent)
            raise DamagedError(f"{where} is missing or damaged. Recrawl or import it again.")

    def remove_site(self, site: int) -> None:
        """Delete every file of a site."""
        shutil.rmtree(self.folder / str(site), ignore_errors=True)
