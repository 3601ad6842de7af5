"""Counts all that a hub in this process writes, and makes one chosen write fail."""

import errno
import io
import os
from contextlib import contextmanager
from pathlib import Path

import redis

from hushfind.errors import UnavailableError
from hushfind.hub.index.sqlite_store import SqliteStore
from hushfind.hub.storage.database import Database
from hushfind.system.processes import ProcessPool


def _disk_error():
    return OSError(errno.EIO, os.strerror(errno.EIO))


class Writes:
    """The work of child processes is done in this one, so that their writes are seen too."""

    def __init__(self, patch):
        self.seen, self._failing, self._after = [], None, False
        patch.setattr(os, "fsync", lambda file: None)  # No power is lost, so it changes nothing.
        self._watch(patch, os, "fsync", "file sync", _disk_error)
        self._watch(patch, Path, "replace", "file rename", _disk_error)
        self._watch(patch, SqliteStore, "commit", "index", UnavailableError)
        self._watch(patch, redis.client.Pipeline, "execute", "index", redis.ConnectionError)
        self._watch_files(patch)
        self._watch_sql(patch)
        patch.setattr(ProcessPool, "run", in_this_process)

    def start(self, failing=None, after=False):
        """Count afresh. The write with this number fails, `after` it took effect or before."""
        self.seen, self._failing, self._after = [], failing, after

    @contextmanager
    def _write(self, kind, error):
        """Yield a function to call at the last moment before the write takes effect."""
        fails = len(self.seen) == self._failing
        self.seen.append(kind)

        def check():
            if fails and not self._after:
                raise error()

        yield check
        if fails:
            raise error()

    def _watch(self, patch, owner, name, kind, error):
        real = getattr(owner, name)

        def watched(*arguments, **options):
            with self._write(kind, error) as check:
                check()
                return real(*arguments, **options)

        patch.setattr(owner, name, watched)

    def _watch_files(self, patch):
        real, write = io.open, self._write

        class Watched(io.FileIO):
            def write(self, data):
                with write("file write", _disk_error) as check:
                    half = super().write(data[: len(data) // 2])
                    check()
                    return half + super().write(data[half:])

        def opened(file, mode="r", *arguments, **options):
            if mode in ("wb", "ab"):
                return Watched(file, mode)
            return real(file, mode, *arguments, **options)

        patch.setattr(io, "open", opened)

    def _watch_sql(self, patch):
        real = Database.write

        async def watched(database, work, *arguments, **options):
            with self._write("SQL commit", UnavailableError) as check:

                def checked(connection):
                    result = work(connection, *arguments, **options)
                    check()
                    return result

                return await real(database, checked)

        patch.setattr(Database, "write", watched)


async def in_this_process(pool, function, *arguments):
    return function(*arguments)
