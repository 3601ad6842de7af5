"""Where one generation of the index lives: in an SQLite file, or under a prefix in Redis.

A store maps numbers to byte strings. It is rebuildable, so all it must promise is that a loss can
be noticed: it counts its commits, and SQL knows what the count should be. Every method blocks, and
may be called from any thread.
"""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from hushfind.errors import DamagedError, UnavailableError

# Keys from 0 up are lists of postings.
COMMITS, LIVE, CATALOGUE = -1, -2, -3
_STEPS = -4  # In Redis: counts the requests of the latest commit, from a random start.
_NAMES = {COMMITS: "commits", LIVE: "live", CATALOGUE: "catalogue", _STEPS: "steps"}
_STEP = 2000


class Store(Protocol):
    """One generation."""

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return the values of those keys that exist."""

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        """Append to values, then replace the live bits, then count one commit and return the count.

        A failure may leave some additions in place, but never part of one.
        """

    def keys(self) -> list[int]:
        """Return the keys of all lists, in order."""

    def close(self) -> None:
        """Let go of connections."""


@dataclass(frozen=True)
class Stores:
    """All generations of one hub. It can be sent to a child process."""

    folder: Path
    identity: int
    redis_url: str | None = field(repr=False)

    def open(self, generation: int) -> Store:
        """Return a generation's store, which is empty if it never existed."""
        self.folder.mkdir(exist_ok=True)
        if self.redis_url:
            return _RedisStore(self.redis_url, f"{self._prefix}{generation}:")
        return _SqliteStore(self.folder / f"{generation}.sqlite3")

    def cards_file(self, generation: int) -> Path:
        """Return the file of a generation's cards, which are too large to keep in Redis."""
        return self.folder / f"{generation}.cards"

    def keep_only(self, *generations: int) -> None:
        """Delete every other generation."""
        for file in self.folder.iterdir():
            if not file.name.startswith(tuple(f"{each}." for each in generations)):
                with suppress(PermissionError):  # On Windows, while a search has it open.
                    file.unlink(missing_ok=True)
        if self.redis_url:
            store = _RedisStore(self.redis_url, self._prefix)
            store.delete_all_but(tuple(f"{self._prefix}{each}:".encode() for each in generations))
            store.close()

    @property
    def _prefix(self) -> str:
        return f"hf:{self.identity:x}:"


class _SqliteStore:
    """Keeps each addition as a row, so that an append never rewrites a long list."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        with self._connection() as connection:
            connection.executescript(
                "PRAGMA journal_mode=WAL;"
                "CREATE TABLE IF NOT EXISTS blocks (key INTEGER NOT NULL, data BLOB NOT NULL);"
                "CREATE INDEX IF NOT EXISTS blocks_by_key ON blocks (key);"
            )

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        marks = ",".join("?" * len(keys))
        query = f"SELECT key, data FROM blocks WHERE key IN ({marks}) ORDER BY key, rowid"
        blocks: dict[int, list[bytes]] = {}
        with self._connection() as connection:
            for key, data in connection.execute(query, keys).fetchall():
                blocks.setdefault(key, []).append(data)
        return {key: b"".join(parts) for key, parts in blocks.items()}

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        count = int(self.read([COMMITS]).get(COMMITS, 0)) + 1
        with self._connection() as connection, connection:
            connection.execute("DELETE FROM blocks WHERE key IN (?, ?)", (LIVE, COMMITS))
            rows = [*additions.items(), (LIVE, live), (COMMITS, b"%d" % count)]
            connection.executemany("INSERT INTO blocks VALUES (?, ?)", rows)
        return count

    def keys(self) -> list[int]:
        with self._connection() as connection:
            query = "SELECT DISTINCT key FROM blocks WHERE key >= 0 ORDER BY key"
            return [key for (key,) in connection.execute(query)]

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = sqlite3.connect(self._file, timeout=30, check_same_thread=False)
                connection.execute("PRAGMA mmap_size=2000000000")
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()
        except sqlite3.OperationalError as error:
            raise UnavailableError(
                f"Cannot use {self._file}: {error}. Check the disk's free space and permissions."
            ) from error
        except sqlite3.DatabaseError as error:
            raise DamagedError(f"{self._file} is damaged: {error}.") from error


class _RedisStore:
    """No step needs two keys in one transaction."""

    def __init__(self, url: str, prefix: str) -> None:
        # Slow to import, and the embedded deployment never needs it.
        from redis import Redis, RedisError
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        self._prefix, self._failure = prefix, RedisError
        # A pipeline that was sent twice would append twice.
        self._client: Any = Redis.from_url(
            url, retry=Retry(NoBackoff(), 0), socket_connect_timeout=5, socket_timeout=60
        )

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        with self._errors():
            values = self._client.mget([self._name(key) for key in keys])
        return {key: value for key, value in zip(keys, values, strict=True) if value is not None}

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        with self._errors(), self._client.pipeline(transaction=False) as pipeline:
            # The count of commits cannot show a loss within one, so its steps are counted too.
            name, steps = self._name(_STEPS), secrets.randbits(60)
            pipeline.set(name, steps)
            for key, data in additions.items():
                if len(pipeline.append(self._name(key), data)) >= _STEP:
                    steps += 1
                    pipeline.incr(name).execute()
            if pipeline.incr(name).execute()[-1] == steps + 1:
                pipeline.set(self._name(LIVE), live).incr(self._name(COMMITS)).get(name)
                *_, count, seen = pipeline.execute()
                if seen == b"%d" % (steps + 1):
                    return int(count)
        raise DamagedError("The index has lost writes.")

    def keys(self) -> list[int]:
        with self._errors():
            names = self._client.scan_iter(self._prefix + "[0-9a-f]" * 13, count=_STEP)
            return sorted({int(name[-13:], 16) for name in names})

    def delete_all_but(self, prefixes: tuple[bytes, ...]) -> None:
        with self._errors(), self._client.pipeline(transaction=False) as pipeline:
            # The counts go first, so that whoever is still reading notices.
            for ending in (_NAMES[COMMITS], ""):
                for name in self._client.scan_iter(f"{self._prefix}*{ending}", count=_STEP):
                    if not name.startswith(prefixes) and len(pipeline.unlink(name)) >= _STEP:
                        pipeline.execute()
                pipeline.execute()

    def close(self) -> None:
        self._client.close()

    def _name(self, key: int) -> str:
        return self._prefix + (_NAMES[key] if key < 0 else f"{key:013x}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except self._failure as error:
            # A pipeline's error quotes the command first, and with it a term hash.
            cause = str(error).rpartition("caused error: ")[2].rstrip(".")
            raise UnavailableError(
                f"Cannot use Redis: {cause}. Start it, or correct HUSHFIND_REDIS_URL."
            ) from None
