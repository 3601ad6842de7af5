"""Carries a generation's cards from the hub that indexes to those that follow it.

Each batch's cards are one object, named by its first passage, and go to the bucket before the batch
is committed. Passage numbers are never reused, so neither is a name. A file beside the cards says
up to which passage they are here. Every method blocks.
"""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from hushfind.errors import DamagedError
from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.durable import write_durably
from hushfind.index.postings import Ints


class CardsCopy:
    """Replicates one cards file. The processes of a machine share it, and lock it to fill it."""

    def __init__(self, file: Path, parts: S3Store) -> None:
        self._file, self._parts = file, parts
        self._progress, self._lock = file.with_suffix(".upto"), FileLock(file.with_suffix(".lock"))

    def send(self, first_passage: int, cards: list[bytes]) -> None:
        """Copy a batch that has just been added to the file."""
        if cards:
            self._parts.write(str(first_passage), b"".join(cards))
            with self._lock:
                write_durably(self._progress, b"%d" % (first_passage + len(cards)))

    def fetch(self, offsets: Ints, sizes: Ints) -> None:
        """Download the cards that the file lacks, given each passage's offset and size in it."""
        with self._lock:
            self._file.touch()
            start, ends = self._read_progress(), offsets + sizes
            if ends[:start].max(initial=0) > self._file.stat().st_size:
                start = 0
            wanted = start + np.flatnonzero(sizes[start:])
            if not len(wanted):
                return
            with self._file.open("r+b") as file:
                at, totals = 0, np.cumsum(sizes[wanted])
                while at < len(wanted):
                    part = self._part(first := int(wanted[at]))
                    last = int(totals.searchsorted(total := totals[at] - sizes[first] + len(part)))
                    if not (at <= last < len(wanted) and totals[last] == total):
                        raise DamagedError(f"{self._parts.prefix}{first} in the bucket is damaged.")
                    file.seek(offsets[first])
                    file.write(part)
                    at = last + 1
                file.flush()
                os.fsync(file.fileno())
            write_durably(self._progress, b"%d" % len(sizes))

    def _part(self, first_passage: int) -> bytes:
        with suppress(FileNotFoundError):
            return self._parts.read(str(first_passage))
        return b""

    def _read_progress(self) -> int:
        with suppress(FileNotFoundError, ValueError):
            return int(self._progress.read_bytes())
        return 0
