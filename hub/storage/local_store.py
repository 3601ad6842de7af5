"""A `BlobStore` in a folder of this machine, with a file for each blob."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, BinaryIO, Self

from hushfind.hub.storage.blob_store import BlobInfo, BlobStore
from hushfind.hub.storage.durable import move_durably, write_all_durably, write_durably


@dataclass(frozen=True)
class LocalStore(BlobStore):
    """Listings include the `.part` files of unfinished writes, so that they can be collected."""

    path: Path

    def __truediv__(self, prefix: str) -> Self:
        return replace(self, path=self.path / prefix)

    def stat(self, name: str) -> BlobInfo:
        status = (self.path / name).stat()
        return BlobInfo(status.st_size, status.st_mtime)

    def list(self) -> Iterator[str]:
        return (name for name, _ in _walk(self.path))

    def size(self) -> int:
        total = 0
        for _, entry in _walk(self.path):
            with suppress(FileNotFoundError):  # It was deleted meanwhile.
                total += entry.stat().st_size
        return total

    def children(self) -> set[str]:
        return {path.name for path in self.path.glob("*")}

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def open(self, name: str) -> tuple[BinaryIO, BlobInfo]:
        file = (self.path / name).open("rb")
        status = os.fstat(file.fileno())
        return file, BlobInfo(status.st_size, status.st_mtime)

    def write(self, name: str, source: bytes | IO[bytes]) -> None:
        write_durably(self.path / name, source)

    def write_all(self, blobs: Mapping[str, bytes | IO[bytes]]) -> None:
        write_all_durably({self.path / name: content for name, content in blobs.items()})

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def fill_from(self, folder: Path) -> None:
        move_durably(folder, self.path)


def _walk(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """A folder that cannot be listed raises an error, or a backup would leave it out."""
    with suppress(FileNotFoundError, NotADirectoryError):
        for entry in list(os.scandir(folder)):
            if entry.is_dir():
                yield from _walk(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry
