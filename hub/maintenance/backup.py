"""A backup: one tar file with the tables at one moment, and every file that they name.

It holds no index, snapshot or admin token. Files are written before the rows that name them, and
none is deleted while a backup runs, so listing them after the dump misses none. Every file is read
through first, so that damage is mended, or else named in the backup.
"""

import asyncio
import json
import os
import tarfile
import tempfile
from collections.abc import AsyncGenerator, Iterator
from itertools import chain
from pathlib import Path

from hushfind import __version__
from hushfind.hub.hub import Hub
from hushfind.hub.maintenance.check import check_files
from hushfind.hub.maintenance.dump import dump
from hushfind.hub.storage.bucket import BucketPath, Place, size_of
from hushfind.system.archives import DAMAGE_MEMBER, FIRST_MEMBER

FORMAT = 2
LAST_MEMBER = "end"
CHUNK_BYTES = 1 << 20


async def backup(hub: Hub) -> AsyncGenerator[bytes]:
    """Yield the file in pieces. The change log rests until the last is taken."""
    folder = hub.home.folder
    async with hub.purger.turn:  # Or the backup would hold what is being erased.
        await hub.purger.finish()
    _, faults = await check_files(hub)
    damage = [fault.detail for fault in faults if not fault.repaired]
    async with hub.change_detector.turn:
        with tempfile.TemporaryDirectory(dir=folder.scratch) as scratch:
            (tables := Path(scratch, "tables")).mkdir()
            await hub.database.read_at_once(dump, tables)
            about = json.dumps({"format": FORMAT, "release": __version__}).encode()
            pieces = chain(
                _note(FIRST_MEMBER, about),
                _note(DAMAGE_MEMBER, json.dumps(damage).encode()),
                *map(_files, (tables, hub.home.changes, hub.home.documents)),
                _note(LAST_MEMBER, b""),
                [bytes(2 * tarfile.BLOCKSIZE)],
            )
            while chunk := await asyncio.to_thread(_gather, pieces):
                yield chunk


def _gather(pieces: Iterator[bytes]) -> bytes:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK_BYTES:
            break
    return bytes(chunk)


def _files(top: Place) -> Iterator[bytes]:
    for name, path, modified in _listing(top):
        with path.open("rb") as file:
            yield _header(name, size := size_of(file), modified)
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")
            yield bytes(-size % tarfile.BLOCKSIZE)


def _listing(top: Place) -> Iterator[tuple[str, Place, float]]:
    if isinstance(top, BucketPath):
        yield from ((str(path.key), path, status.st_mtime) for path, status in top.walk())
        return
    for folder, _, names in os.walk(top, onerror=_unless_absent):
        for file in (Path(folder, name) for name in names if not name.endswith(".part")):
            yield file.relative_to(top.parent).as_posix(), file, file.stat().st_mtime


def _unless_absent(error: OSError) -> None:
    """A folder that cannot be listed must fail the backup, not be left out of it."""
    if not isinstance(error, FileNotFoundError):
        raise error


def _note(name: str, content: bytes) -> list[bytes]:
    return [_header(name, len(content), 0), content, bytes(-len(content) % tarfile.BLOCKSIZE)]


def _header(name: str, size: int, modified: float) -> bytes:
    member = tarfile.TarInfo(name)
    member.size, member.mtime, member.mode = size, int(modified), 0o600
    return member.tobuf(tarfile.GNU_FORMAT)
