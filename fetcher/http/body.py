"""A file's bytes on their way to a converter: in memory while small, then in a temporary file."""

import hashlib
import tempfile
from pathlib import Path

from hushfind.fetcher.failures import FetchError

MAX_BYTES_IN_MEMORY = 2_000_000


class Body:
    """Close it to delete its files."""

    def __init__(self) -> None:
        self.size = 0
        self.digest = hashlib.sha256()
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._tail = bytearray()

    @staticmethod
    def expect(size: int, max_bytes: int) -> None:
        """Refuse a size that is over the limit."""
        if size > max_bytes:
            limit = f"{max_bytes / 1e6:g} MB"
            detail = f"It is over the limit of {limit}. Split it, or import its text."
            raise FetchError("too-large", detail)

    def add(self, chunk: bytes, max_bytes: int) -> None:
        """Append bytes, unless they take it over the limit."""
        self.size += len(chunk)
        self.expect(self.size, max_bytes)
        self.digest.update(chunk)
        self._tail += chunk
        if len(self._tail) > MAX_BYTES_IN_MEMORY:
            self._spill()

    def data(self) -> bytes | Path:
        """Return all of it, or its file. Whatever is put beside that is deleted with it."""
        return self._spill() if self._folder else bytes(self._tail)

    def clear(self) -> None:
        """Make it empty, for another download."""
        self.close()
        self.size, self.digest, self._folder, self._tail = 0, hashlib.sha256(), None, bytearray()

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def _spill(self) -> Path:
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="hushfind-")
            path = Path(self._folder.name, "body")
            with path.open("ab") as file:
                file.write(self._tail)
        except OSError as error:
            detail = f"The worker cannot write a temporary file ({error}). Free some disk space."
            raise FetchError("worker-disk", detail, retry=True) from error
        self._tail.clear()
        return path
