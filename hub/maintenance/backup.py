"""A backup: one tar file with the tables at one moment, and every file that they name.

It holds no index, snapshot or admin token. Files are written before the rows that name them, and
none is deleted while a backup runs, so listing them after the dump misses none. Every file is read
through first, so that damage is mended, or else named in the backup.
"""

import asyncio
import json
import tarfile
import tempfile
from collections.abc import AsyncGenerator, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from hushfind import __version__
from hushfind.hub.maintenance.dump import dump
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.database import Database
from hushfind.hub.storage.home import Home
from hushfind.hub.storage.local_store import LocalStore
from hushfind.system.archives import DAMAGE_MEMBER, FIRST_MEMBER

FORMAT = 2
LAST_MEMBER = "end"
CHUNK_BYTES = 1 << 20


async def backup(
    home: Home, database: Database, turn: asyncio.Lock, damage: list[str]
) -> AsyncGenerator[bytes]:
    """Yield the file in pieces. `turn` stops deletions, and is held until the last is taken."""
    async with turn:
        with tempfile.TemporaryDirectory(dir=home.folder.scratch) as scratch:
            (tables := Path(scratch, "tables")).mkdir()
            await database.read_at_once(dump, tables)
            about = json.dumps({"format": FORMAT, "release": __version__}).encode()
            pieces = chain(
                _note(FIRST_MEMBER, about),
                _note(DAMAGE_MEMBER, json.dumps(damage).encode()),
                _files("tables", LocalStore(tables)),
                _files("changes", home.changes),
                _files("documents", home.documents),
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


def _files(top: str, store: BlobStore) -> Iterator[bytes]:
    for name in store.list():
        if name.endswith(".part"):  # An unfinished write.
            continue
        file, (size, modified_at) = store.open(name)
        with file:
            yield _header(f"{top}/{name}", size, modified_at)
            yield from iter(partial(file.read, CHUNK_BYTES), b"")
            yield bytes(-size % tarfile.BLOCKSIZE)


def _note(name: str, content: bytes) -> list[bytes]:
    return [_header(name, len(content), 0), content, bytes(-len(content) % tarfile.BLOCKSIZE)]


def _header(name: str, size: int, modified: float) -> bytes:
    member = tarfile.TarInfo(name)
    member.size, member.mtime, member.mode = size, int(modified), 0o600
    return member.tobuf(tarfile.GNU_FORMAT)
