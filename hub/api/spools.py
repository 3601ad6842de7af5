"""Holds bodies that visitors send or read slowly, so that they cost their bytes and nothing else.

A spool is in memory while there is room, and otherwise in a temporary file that has no name. When
the quota is used, the address that holds the most loses the spool that has been idle for longest.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO
from weakref import WeakSet

from hushfind.errors import BusyError
from hushfind.hub.api.fair_queue import visitor

PIECE_BYTES = 1 << 16


class Quota:
    """The bytes that spools may hold: so many in all, and so many of those in memory."""

    def __init__(self, most_bytes: int, most_memory_bytes: int) -> None:
        self.most_bytes, self.most_memory_bytes = most_bytes, most_memory_bytes
        self.bytes = self.memory_bytes = 0
        self.spools: WeakSet[Spool] = WeakSet()

    def evict_for(self, size: int) -> None:
        """Close spools until there is room for so many more bytes."""
        while self.bytes + size > self.most_bytes:
            if not (spools := [spool for spool in self.spools if spool.size]):
                raise BusyError
            held: Counter[str] = Counter()
            for spool in spools:
                held[spool.owner] += spool.size
            min(spools, key=lambda spool: (-held[spool.owner], spool.used_at)).close()


class Spool:
    """Bytes that are written once and read by any number. It closes when nothing refers to it.

    Once it has been closed, using it raises `BusyError`.
    """

    def __init__(self, quota: Quota) -> None:
        self._quota, self.owner = quota, visitor.get()
        self._file: IO[bytes] = BytesIO()
        self.size, self.used_at = 0, time.monotonic()
        quota.spools.add(self)

    @property
    def is_closed(self) -> bool:
        """Its bytes are gone."""
        return self._file.closed

    async def write(self, content: bytes) -> None:
        """Append content. Other requests go on between the pieces of a large one."""
        step = 16 * PIECE_BYTES
        for start in range(0, len(content), step):
            if start:
                await asyncio.sleep(0)
            self._append(content[start : start + step])

    def read(self, start: int = 0, size: int = -1) -> bytes:
        """Return some of the bytes, or all."""
        self._use().seek(start)
        return self._file.read(size)

    async def pieces(self) -> AsyncGenerator[bytes]:
        """Yield the bytes a little at a time, so that a slow reader holds no copy of the whole."""
        self._use()
        for start in range(0, self.size, PIECE_BYTES):
            yield self.read(start, PIECE_BYTES)
            await asyncio.sleep(0)  # Sending does not wait for a reader who is fast, or has gone.

    def close(self) -> None:
        """Free the bytes."""
        if not self.is_closed:
            self._quota.bytes -= self.size
            self._quota.memory_bytes -= self.size if isinstance(self._file, BytesIO) else 0
            self._quota.spools.discard(self)
            with suppress(OSError):  # A full disk refuses the last bytes, which nobody needs.
                self._file.close()

    __del__ = close

    def _use(self) -> IO[bytes]:
        if self.is_closed:
            raise BusyError
        self.used_at = time.monotonic()
        return self._file

    def _append(self, piece: bytes) -> None:
        quota = self._quota
        self._use()
        quota.evict_for(len(piece))
        file = self._use()
        if isinstance(file, BytesIO) and quota.memory_bytes + len(piece) > quota.most_memory_bytes:
            self._file = TemporaryFile()  # noqa: SIM115
            quota.memory_bytes -= self.size
            self._file.write(file.getvalue())
        self._file.write(piece)
        self.size += len(piece)
        quota.bytes += len(piece)
        quota.memory_bytes += len(piece) if isinstance(self._file, BytesIO) else 0


# Memory and the temporary folder belong to the process, so these do too.
UPLOADS = Quota(2_000_000_000, 64_000_000)
DOWNLOADS = Quota(2_000_000_000, 64_000_000)
SEARCHES = Quota(64_000_000, 64_000_000)  # Hashed searches and their answers never reach a disk.
