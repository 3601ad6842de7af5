"""Paths in an S3-compatible bucket, which do as much of what `pathlib`'s do as the hub needs.

Code that takes a `Place` works on disk and in a bucket alike. An object is whole before its name
exists. Every method blocks, and a path can be sent to a child process.
"""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO, Literal, NamedTuple, Self

from hushfind.errors import BucketError

LEADERS = "leaders"  # Holds the address of the hub that leads, under the number of its term.
REQUESTS_AT_ONCE = 16


class Status(NamedTuple):
    """What `stat` gives."""

    st_size: int
    st_mtime: float


@dataclass(frozen=True)
class BucketPath:
    """One that has a `term` deletes nothing once a later term has begun."""

    url: str = field(repr=False)
    key: PurePosixPath = field(default_factory=PurePosixPath)
    term: int = 0

    def __truediv__(self, name: str) -> Self:
        return replace(self, key=self.key / name)

    @property
    def name(self) -> str:
        return self.key.name

    @property
    def stem(self) -> str:
        return self.key.stem

    @property
    def suffix(self) -> str:
        return self.key.suffix

    def with_suffix(self, suffix: str) -> Self:
        return replace(self, key=self.key.with_suffix(suffix))

    def stat(self) -> Status:
        with self._store() as store:
            return _status(store.head(str(self.key)))

    def exists(self) -> bool:
        with suppress(FileNotFoundError):
            return bool(self.stat())
        return False

    def open(self, mode: Literal["rb"]) -> BinaryIO:
        from hushfind.hub.storage.s3 import Download

        return io.BufferedReader(Download(self.url, str(self.key)))

    def read_bytes(self) -> bytes:
        with self._store() as store:
            return bytes(store.get(str(self.key)).bytes())

    def write(self, source: bytes | IO[bytes]) -> None:
        """Store an object. A large file goes in parts."""
        with self._store() as store:
            store.put(str(self.key), source, max_concurrency=4)

    def create(self, content: bytes) -> bytes:
        """Store an object unless there is one, and return what is there."""
        if not self.exists():
            with suppress(FileExistsError), self._store() as store:
                store.put(str(self.key), content, mode="create")
        return self.read_bytes()

    def unlink(self) -> None:
        self.check_term()
        with suppress(FileNotFoundError), self._store() as store:
            store.delete(str(self.key))

    def glob(self, pattern: Literal["*", "*/*"]) -> list[Self]:
        """Return what is directly below, or for `*/*` every object below."""
        if pattern != "*":
            return [path for path, _ in self.walk()]
        with self._store() as store:
            found = store.list_with_delimiter(str(self.key))
        names = [*found["common_prefixes"], *(each["path"] for each in found["objects"])]
        return [replace(self, key=PurePosixPath(name)) for name in names]

    def walk(self) -> Iterator[tuple[Self, Status]]:
        """Yield every object below."""
        with self._store() as store:
            for page in store.list(str(self.key), chunk_size=1000):
                for each in page:
                    yield replace(self, key=PurePosixPath(each["path"])), _status(each)

    def clear(self) -> None:
        """Delete every object below."""
        if keys := [str(path.key) for path, _ in self.walk()]:
            self.check_term()
            with self._store() as store:
                store.delete(keys)

    def check_term(self) -> None:
        """Raise `BucketError` if another hub has begun to lead."""
        leaders = BucketPath(self.url) / LEADERS
        if self.term and any(int(path.name) > self.term for path in leaders.glob("*")):
            raise BucketError("Another hub has taken over the bucket.")

    def _store(self) -> AbstractContextManager[Any]:
        from hushfind.hub.storage.s3 import using  # obstore is optional.

        return using(self.url)


Place = Path | BucketPath


def remove_tree(top: Place) -> None:
    """Delete all that is below a place."""
    if isinstance(top, BucketPath):
        top.clear()
    else:
        shutil.rmtree(top, ignore_errors=True)


def size_of(file: BinaryIO) -> int:
    """Return the size of what a place's `open` gave."""
    size: int | None = getattr(getattr(file, "raw", None), "size", None)
    return os.fstat(file.fileno()).st_size if size is None else size


def _status(meta: Any) -> Status:
    return Status(meta["size"], meta["last_modified"].timestamp())
