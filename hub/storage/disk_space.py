"""Stops the crawl while the disk is full, and keeps the room that the hub needs to start.

SQLite cannot even read without some free space. So the hub holds a reserve, a file of random bytes,
which it gives up for a start on a full disk and then takes back.
"""

import asyncio
import os
import shutil
from contextlib import suppress

from hushfind.errors import UnavailableError
from hushfind.system.data_folder import DataFolder

RESERVE_FILE = "reserve"
RESERVE_BYTES = 2_000_000
SPARE_BYTES = 500_000  # The reserve leaves this much for the rest of a start.
MIN_FREE_BYTES = 4_000_000  # With less, the disk counts as full.


def release_reserve(folder: DataFolder) -> None:
    """Make room for a start, if the disk is full."""
    if shutil.disk_usage(folder.path).free < MIN_FREE_BYTES:
        (folder.path / RESERVE_FILE).unlink(missing_ok=True)


class Disk:
    """The disk of the data folder, and that of the documents if they are linked to another."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self.is_full = False  # The last check failed.

    async def check(self) -> None:
        """Refill the reserve, and raise `UnavailableError` if the disk is full."""
        try:
            await asyncio.to_thread(self._check)
        except Exception:
            self.is_full = True
            raise
        self.is_full = False

    def _check(self) -> None:
        with suppress(OSError):  # Another program may have taken the room first.
            self._fill_reserve()
        for path in (self._folder.path, self._folder.documents):
            if path.exists() and shutil.disk_usage(path).free < MIN_FREE_BYTES:
                raise UnavailableError(
                    f"The disk of {path} is full. Make room on it, and the crawl goes on by itself."
                )

    def _fill_reserve(self) -> None:
        file = self._folder.path / RESERVE_FILE
        lacking = RESERVE_BYTES - (file.stat().st_size if file.exists() else 0)
        if (size := min(lacking, shutil.disk_usage(self._folder.path).free - SPARE_BYTES)) > 0:
            file.touch(0o600)
            with file.open("ab") as out:
                out.write(os.urandom(size))  # Zeros take no room on a disk that compresses.
