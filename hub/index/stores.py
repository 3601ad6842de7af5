"""Where one generation of the index lives: in an SQLite file, or under a prefix in Redis.

A store maps numbers to byte strings. It is rebuildable, so all it must promise is that a loss can
be noticed: it counts its commits, and SQL knows what the count should be. Every method blocks, and
may be called from any thread.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.index.card_replication import CardsCopy
from hushfind.hub.storage.bucket import S3Store
from hushfind.index.postings import Ints

if TYPE_CHECKING:
    from hushfind.hub.index.redis_store import RedisStore

# Keys from 0 up are lists of postings.
COMMITS, LIVE, CATALOGUE = -1, -2, -3
RECENT_ROWS = 600_000  # In SQLite: those of some ten full batches.

# One statement, so that no row moves meanwhile. Its text never changes, so it is prepared once.
_READ = """
SELECT value, 0, blocks.id, data FROM json_each(:keys)
CROSS JOIN places ON places.key = value CROSS JOIN blocks ON blocks.id = places.id
UNION ALL SELECT value, 1, recent.rowid, data FROM json_each(:keys)
CROSS JOIN recent ON recent.key = value
"""


class Store(Protocol):
    """One generation."""

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return the values of those keys that exist."""

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        """Append to values, then replace the live bits, then count one commit and return the count.

        A failure may leave some additions in place, but never part of one.
        """

    def keys(self) -> Ints:
        """Return the keys of all lists, in order."""

    def close(self) -> None:
        """Let go of connections."""


@dataclass(frozen=True)
class Stores:
    """All generations of one hub. It can be sent to a child process."""

    folder: Path
    identity: int
    redis_url: str | None = field(repr=False)
    bucket: S3Store | None = None  # If hubs on other machines need the cards.

    def open(self, generation: int) -> Store:
        """Return a generation's store, which is empty if it never existed."""
        self.folder.mkdir(exist_ok=True)
        if self.redis_url:
            return self._redis(str(generation))
        return _SqliteStore(self.folder / f"{generation}.sqlite3")

    def cards_file(self, generation: int) -> Path:
        """Return the file of a generation's cards, which are too large to keep in Redis."""
        return self.folder / f"{generation}.cards"

    def cards_copy(self, generation: int) -> CardsCopy | None:
        """Return what carries a generation's cards between hubs, if there may be several."""
        if not self.bucket:
            return None
        return CardsCopy(self.cards_file(generation), self.bucket / "cards" / str(generation))

    def keep_only(self, *generations: int) -> None:
        """Delete every other generation. Later ones may be those of a hub that has taken over."""

        def is_wanted(number: int) -> bool:
            return number in generations or bool(self.bucket and number > max(generations))

        self.keep_files(*generations)
        if self.redis_url:
            with closing(self._redis("")) as store:
                store.delete_generations(is_wanted)
        if cards := self.bucket and self.bucket / "cards":
            for name in cards.children():
                if not is_wanted(int(name)):
                    (cards / name).clear()

    def keep_files(self, *generations: int) -> None:
        """Delete this machine's files of every other generation."""
        for file in self.folder.iterdir():
            if not file.name.startswith(tuple(f"{each}." for each in generations)):
                with suppress(PermissionError):  # On Windows, while a search has it open.
                    file.unlink(missing_ok=True)

    def fence(self, generation: int) -> None:
        """Shut the hubs of earlier terms out of a generation."""
        with closing(self._redis(str(generation))) as store:
            store.fence()

    def _redis(self, generation: str) -> "RedisStore":
        # Slow to import, and the embedded deployment never needs it.
        from hushfind.hub.index.redis_store import RedisStore

        term = self.bucket.term if self.bucket else 0
        return RedisStore(str(self.redis_url), f"hf:{self.identity:x}:{generation}", term)


class _SqliteStore:
    """Keeps each addition as a row, so that an append never rewrites a long list.

    A commit touches nearly every page of an index by key. So additions go to a small table first,
    and move to the large one many commits at a time, joined into one row for each key. The large
    one has its keys only in `places`, as an index would store each twice.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        with self._connection() as connection:
            connection.executescript(
                "PRAGMA journal_mode=WAL;"
                "CREATE TABLE IF NOT EXISTS blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL);"
                "CREATE TABLE IF NOT EXISTS places"
                " (key INTEGER, id INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;"
                "CREATE TABLE IF NOT EXISTS recent (key INTEGER NOT NULL, data BLOB NOT NULL);"
                "CREATE INDEX IF NOT EXISTS recent_by_key ON recent (key);"
            )

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        blocks: dict[int, list[bytes]] = {}
        with self._connection() as connection:
            rows = connection.execute(_READ, {"keys": json.dumps(list(set(keys)))}).fetchall()
        for key, _, _, data in sorted(rows):
            blocks.setdefault(key, []).append(data)
        return {key: b"".join(own) for key, own in blocks.items()}

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        count = int(self.read([COMMITS]).get(COMMITS, 0)) + 1
        with self._connection() as connection, connection:
            connection.execute("DELETE FROM recent WHERE key IN (?, ?)", (LIVE, COMMITS))
            connection.executemany("INSERT INTO recent VALUES (?, ?)", additions.items())
            (last,) = connection.execute("SELECT max(rowid) FROM recent").fetchone()
            if is_full := last and last > RECENT_ROWS:
                _settle(connection)
            rows = [(LIVE, live), (COMMITS, b"%d" % count)]
            connection.executemany("INSERT INTO recent VALUES (?, ?)", rows)
        if is_full:  # Or the log would keep its size until the next commit.
            with self._connection() as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        return count

    def keys(self) -> Ints:
        with self._connection() as connection:
            query = (
                "SELECT key FROM places WHERE key >= 0 "
                "UNION SELECT key FROM recent WHERE key >= 0 ORDER BY key"
            )
            return np.fromiter((key for (key,) in connection.execute(query)), np.int64)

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
                connection.execute("PRAGMA journal_size_limit=8000000")
                connection.execute("PRAGMA secure_delete=OFF")  # Lists are moved, never deleted.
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


def _settle(connection: sqlite3.Connection) -> None:
    (first,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM blocks").fetchone()
    keys = connection.execute("SELECT DISTINCT key FROM recent ORDER BY key")
    places = ((key, number) for number, (key,) in enumerate(keys, first))
    connection.executemany("INSERT INTO places VALUES (?, ?)", places)
    rows = groupby(connection.execute("SELECT * FROM recent ORDER BY key, rowid"), itemgetter(0))
    joined = (b"".join([data for _, data in own]) for _, own in rows)
    connection.executemany("INSERT INTO blocks VALUES (?, ?)", enumerate(joined, first))
    connection.execute("DELETE FROM recent")
