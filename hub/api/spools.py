"""Holds bodies that visitors send or read slowly, so that they cost their bytes and nothing else.

A spool is in memory while there is room, and otherwise in a temporary file that has no name. When
all room is used, the address that holds the most loses the spool that has been idle for longest.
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


class Room:
    """The bytes that spools may hold: so many in all, and so many of those in memory."""

    def __init__(self, most_bytes: int, most_memory_bytes: int) -> None:
        self.most_bytes, self.most_memory_bytes = most_bytes, most_memory_bytes
        self.bytes = self.memory_bytes = 0
        self.spools: WeakSet[Spool] = WeakSet()

    def make_way(self, size: int) -> None:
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

    def __init__(self, room: Room) -> None:
        self._room, self.owner = room, visitor.get()
        self._file: IO[bytes] = BytesIO()
        self.size, self.used_at = 0, time.monotonic()
        room.spools.add(self)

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
        """Give the room back."""
        if not self.is_closed:
            self._room.bytes -= self.size
            self._room.memory_bytes -= self.size if isinstance(self._file, BytesIO) else 0
            self._room.spools.discard(self)
            with suppress(OSError):  # A full disk refuses the last bytes, which nobody needs.
                self._file.close()

    __del__ = close

    def _use(self) -> IO[bytes]:
        if self.is_closed:
            raise BusyError
        self.used_at = time.monotonic()
        return self._file

    def _append(self, piece: bytes) -> None:
        room = self._room
        self._use()
        room.make_way(len(piece))
        file = self._use()
        if isinstance(file, BytesIO) and room.memory_bytes + len(piece) > room.most_memory_bytes:
            self._file = TemporaryFile()  # noqa: SIM115
            room.memory_bytes -= self.size
            self._file.write(file.getvalue())
        self._file.write(piece)
        self.size += len(piece)
        room.bytes += len(piece)
        room.memory_bytes += len(piece) if isinstance(self._file, BytesIO) else 0


# Memory and the temporary folder belong to the process, so these do too.
UPLOADS = Room(2_000_000_000, 64_000_000)
DOWNLOADS = Room(2_000_000_000, 64_000_000)
SEARCHES = Room(64_000_000, 64_000_000)  # Hashed searches and their answers never reach a disk.
