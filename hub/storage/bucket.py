"""A `BlobStore` in an S3-compatible bucket, which several hubs may share."""

import io
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from hushfind.errors import BucketError
from hushfind.hub.storage.blob_store import BlobInfo, BlobStore
from hushfind.hub.storage.durable import in_threads
from hushfind.hub.storage.local_store import LocalStore

LEADERS = "leaders"  # Holds the address of the hub that leads, under the number of its term.


@dataclass(frozen=True)
class S3Store(BlobStore):
    """A store that has a leader's `term` deletes nothing once a later term has begun."""

    url: str = field(repr=False)
    prefix: str = ""  # Empty, or ends with a slash.
    term: int = 0
    path = None

    def __truediv__(self, prefix: str) -> Self:
        return replace(self, prefix=f"{self.prefix}{prefix}/")

    def stat(self, name: str) -> BlobInfo:
        with self._client() as client:
            return _info(client.head(self.prefix + name))

    def list(self) -> Iterator[str]:
        return (meta["path"].removeprefix(self.prefix) for meta in self._objects())

    def size(self) -> int:
        return sum(meta["size"] for meta in self._objects())

    def children(self) -> set[str]:
        with self._client() as client:
            found = client.list_with_delimiter(self.prefix)
        keys = [*found["common_prefixes"], *(each["path"] for each in found["objects"])]
        return {key.removeprefix(self.prefix) for key in keys}

    def read(self, name: str) -> bytes:
        with self._client() as client:
            return bytes(client.get(self.prefix + name).bytes())

    def open(self, name: str) -> tuple[BinaryIO, BlobInfo]:
        from hushfind.hub.storage.s3 import Download

        download = Download(self.url, self.prefix + name)
        return io.BufferedReader(download), _info(download.meta)

    def write(self, name: str, source: bytes | IO[bytes]) -> None:
        with self._client() as client:
            client.put(self.prefix + name, source, max_concurrency=4)  # Parts of a large file.

    def write_all(self, blobs: Mapping[str, bytes | IO[bytes]]) -> None:
        in_threads(self.write, blobs, blobs.values())

    def delete(self, name: str) -> None:
        self.check_term()
        with suppress(FileNotFoundError), self._client() as client:
            client.delete(self.prefix + name)

    def clear(self) -> None:
        if keys := [self.prefix + name for name in self.list()]:
            self.check_term()
            with self._client() as client:
                client.delete(keys)

    def fill_from(self, folder: Path) -> None:
        def upload(name: str) -> None:
            with (folder / name).open("rb") as file:
                self.write(name, file)

        in_threads(upload, LocalStore(folder).list())

    def create(self, name: str, content: bytes) -> bytes:
        """Store a blob unless some hub has done so already, and return what is there."""
        if not self.exists(name):
            with suppress(FileExistsError), self._client() as client:
                client.put(self.prefix + name, content, mode="create")
        return self.read(name)

    def check_term(self) -> None:
        """Raise `BucketError` if another hub has begun to lead."""
        leaders = S3Store(self.url) / LEADERS
        if self.term and any(int(name) > self.term for name in leaders.children()):
            raise BucketError("Another hub has taken over the bucket.")

    def _objects(self) -> Iterator[Any]:
        with self._client() as client:
            for page in client.list(self.prefix, chunk_size=1000):
                yield from page

    def _client(self) -> AbstractContextManager[Any]:
        from hushfind.hub.storage.s3 import using  # obstore is optional.

        return using(self.url)


def _info(meta: Any) -> BlobInfo:
    return BlobInfo(meta["size"], meta["last_modified"].timestamp())
