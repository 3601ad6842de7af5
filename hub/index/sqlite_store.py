"""A generation of the index in an SQLite file."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.index.store import COMMITS, LIVE, Store
from hushfind.index.postings import Ints

RECENT_ROWS = 600_000  # About ten full batches.

# One statement, so that no row moves meanwhile. Its text never changes, so it is prepared once.
_READ = """
SELECT value, 0, blocks.id, data FROM json_each(:keys)
CROSS JOIN places ON places.key = value CROSS JOIN blocks ON blocks.id = places.id
UNION ALL SELECT value, 1, recent.rowid, data FROM json_each(:keys)
CROSS JOIN recent ON recent.key = value
"""


class SqliteStore(Store):
    """Keeps each addition as a row, so that an append never rewrites a long list.

    A commit touches nearly every page of an index by key. So additions go to a small table first,
    and move to the large one many commits at a time, joined into one row for each key. The large
    one has its keys only in `places`, as an index would store each twice.
    """

    def __init__(self, file: Path, recent_rows: int = RECENT_ROWS) -> None:
        self._file, self._recent_rows = file, recent_rows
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
        return {key: b"".join(parts) for key, parts in blocks.items()}

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        count = int(self.read([COMMITS]).get(COMMITS, 0)) + 1
        with self._connection() as connection, connection:
            connection.execute("DELETE FROM recent WHERE key IN (?, ?)", (LIVE, COMMITS))
            connection.executemany("INSERT INTO recent VALUES (?, ?)", additions.items())
            (last,) = connection.execute("SELECT max(rowid) FROM recent").fetchone()
            if is_full := last and last > self._recent_rows:
                _merge_recent(connection)
            rows = [(LIVE, live), (COMMITS, b"%d" % count)]
            connection.executemany("INSERT INTO recent VALUES (?, ?)", rows)
        if is_full:  # Or the write-ahead log would keep its size until the next commit.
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


def _merge_recent(connection: sqlite3.Connection) -> None:
    (first,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM blocks").fetchone()
    keys = connection.execute("SELECT DISTINCT key FROM recent ORDER BY key")
    places = ((key, number) for number, (key,) in enumerate(keys, first))
    connection.executemany("INSERT INTO places VALUES (?, ?)", places)
    rows = groupby(connection.execute("SELECT * FROM recent ORDER BY key, rowid"), itemgetter(0))
    joined = (b"".join([data for _, data in parts]) for _, parts in rows)
    connection.executemany("INSERT INTO blocks VALUES (?, ?)", enumerate(joined, first))
    connection.execute("DELETE FROM recent")
