"""A disk that loses power: it tells what would be left of a folder at every moment of a run.

It keeps apart what POSIX does. Syncing a file keeps its content but not its name. Syncing a folder
keeps the names in it, but not their content or the folder's own name. `syncfs` keeps everything.
SQLite syncs from C, so it is taken at its word: a commit is kept if `synchronous` is FULL or more.
"""

import os
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path

from hushfind.hub.storage import durable
from hushfind.hub.storage.database import Database

SYNCHRONOUS_FULL = 2

# A system writes some things out unasked. Each of these gives the names that a folder is left with.
OUTCOMES = {
    "only what was synced": lambda synced, now: synced,
    "names without their content": lambda synced, now: now,
    "deletions but no new names": lambda synced, now: {n: synced[n] for n in synced if n in now},
}


class PowerCuts:
    """Notes a cut before every sync and commit under `root`, and whenever `cut` is called.

    `cuts` maps what is left, a set of paths with their content, to the last value that
    `acknowledged` had while a cut would have left that.
    """

    def __init__(self, patch, root, database):
        self.cuts, self.acknowledged = {}, None
        self._root, self._database = root, database
        self._synced, self._tables = {}, b""  # By inode: a file's bytes, or a folder's entries.
        self._handles = {}  # Held open, so that no inode's number is used again.
        self._lock = threading.RLock()
        self._sync_all()
        patch.setattr(os, "fsync", self._fsync)
        patch.setattr(durable._LIBC, "syncfs", self._syncfs)
        self._watch_commits(patch)

    def close(self):
        for handle in self._handles.values():
            os.close(handle)

    def cut(self):
        """Note what a power cut would leave now."""
        with self._lock:
            for outcome in OUTCOMES.values():
                left = dict(self._left(self._hold(self._root), Path(), outcome))
                if self._database in left:
                    left[self._database] = self._tables
                journals = (f"{self._database}-wal", f"{self._database}-shm")
                kept = (each for each in left.items() if str(each[0]) not in journals)
                self.cuts[frozenset(kept)] = self.acknowledged

    def _fsync(self, handle):
        with self._lock:
            self.cut()
            self._sync(self._hold(f"/proc/self/fd/{handle}"))

    def _syncfs(self, handle):
        with self._lock:
            self.cut()
            self._sync_all()
        return 0

    def _watch_commits(self, patch):
        write = Database.write

        async def watched(database, work, *arguments, **options):
            def asking(connection):
                level = connection.exec_driver_sql("PRAGMA synchronous").scalar()
                return level, work(connection, *arguments, **options)

            self.cut()
            level, result = await write(database, asking)
            if level >= SYNCHRONOUS_FULL:
                self._keep_tables()
            return result

        patch.setattr(Database, "write", watched)

    def _keep_tables(self):
        file = self._root / self._database
        with self._lock, closing(sqlite3.connect(file)) as connection:
            self._tables = connection.serialize()
            # SQLite syncs the folder too, but the product may rely on that for no other name.
            self._synced.setdefault(self._hold(file.parent), {})[file.name] = self._hold(file)

    def _hold(self, path):
        """Return a path's inode. O_PATH, since closing another handle would drop SQLite's locks."""
        handle = os.open(path, os.O_PATH)
        inode = os.fstat(handle).st_ino
        if self._handles.setdefault(inode, handle) != handle:
            os.close(handle)
        return inode

    def _path(self, inode):
        return Path(f"/proc/self/fd/{self._handles[inode]}")

    def _is_folder(self, inode):
        return stat.S_ISDIR(os.fstat(self._handles[inode]).st_mode)

    def _entries(self, inode):
        entries = {}
        for path in self._path(inode).iterdir():
            try:
                entries[path.name] = self._hold(path)
            except FileNotFoundError:  # Another thread has just renamed or deleted it.
                continue
        return entries

    def _sync(self, inode):
        is_folder = self._is_folder(inode)
        self._synced[inode] = self._entries(inode) if is_folder else self._path(inode).read_bytes()

    def _sync_all(self, inode=None):
        self._sync(inode := inode or self._hold(self._root))
        if self._is_folder(inode):
            for name, entry in self._synced[inode].items():
                if ".sqlite3" not in name:
                    self._sync_all(entry)

    def _left(self, inode, path, outcome):
        if not self._is_folder(inode):
            if path.suffix != ".part":  # Never read, and it would make equal cuts differ.
                yield path, self._synced.get(inode, b"")
            return
        for name, entry in outcome(self._synced.get(inode, {}), self._entries(inode)).items():
            yield from self._left(entry, path / name, outcome)


def put_back(left, folder):
    """Write out what a cut left."""
    for path, content in left:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
