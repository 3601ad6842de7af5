"""The interface to named blobs, which `local_store` and `bucket` implement."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple, Self


class BlobInfo(NamedTuple):
    """A blob's size in bytes, and the Unix time when it was written."""

    size: int
    modified_at: float


class BlobStore(ABC):
    """Byte strings under names such as `1/ab/cd.zst`. A prefix is a name's first whole parts.

    A write is atomic, and durable once it returns. Reading a blob that is not there raises
    `FileNotFoundError`. Every method blocks, and a store can be sent to a child process.
    """

    path: Path | None  # The folder, if the blobs are files on this machine.

    @abstractmethod
    def __truediv__(self, prefix: str) -> Self:
        """Return the store of the blobs under a prefix."""

    @abstractmethod
    def stat(self, name: str) -> BlobInfo:
        """Describe a blob."""

    @abstractmethod
    def list(self) -> Iterator[str]:
        """Yield the name of every blob, at any depth."""

    @abstractmethod
    def size(self) -> int:
        """Return the bytes of all blobs."""

    @abstractmethod
    def children(self) -> set[str]:
        """Return the first part of every name. A prefix that was emptied may be among them."""

    @abstractmethod
    def read(self, name: str) -> bytes:
        """Return a whole blob."""

    @abstractmethod
    def open(self, name: str) -> tuple[BinaryIO, BlobInfo]:
        """Return a blob as a file to read from start to end and then close, and describe it."""

    @abstractmethod
    def write(self, name: str, source: bytes | IO[bytes]) -> None:
        """Store or replace a blob."""

    @abstractmethod
    def write_all(self, blobs: Mapping[str, bytes | IO[bytes]]) -> None:
        """Store many blobs, faster than `write` would. A failure may leave some of them."""

    @abstractmethod
    def delete(self, name: str) -> None:
        """Delete a blob, if it is there."""

    @abstractmethod
    def clear(self) -> None:
        """Delete every blob."""

    @abstractmethod
    def fill_from(self, folder: Path) -> None:
        """Fill this cleared store with a folder's durably written files, which may be moved."""

    def exists(self, name: str) -> bool:
        """Say whether a blob is there."""
        with suppress(FileNotFoundError, NotADirectoryError):
            return bool(self.stat(name))
        return False

    def keep_only(self, names: Container[str]) -> None:
        """Delete every other blob of a store whose names have one part."""
        for name in self.children():
            if name not in names:
                with suppress(PermissionError):  # On Windows, while a request has it open.
                    self.delete(name)
