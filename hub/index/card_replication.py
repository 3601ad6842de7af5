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
from hushfind.hub.storage.bucket import BucketPath
from hushfind.hub.storage.durable import write_durably
from hushfind.index.postings import Ints


class CardsCopy:
    """The processes of one machine share the file, and take turns to fill it."""

    def __init__(self, file: Path, parts: BucketPath) -> None:
        self._file, self._parts = file, parts
        self._record, self._turn = file.with_suffix(".upto"), FileLock(file.with_suffix(".lock"))

    def send(self, first_passage: int, cards: list[bytes]) -> None:
        """Copy a batch that has just been added to the file."""
        if cards:
            (self._parts / str(first_passage)).write(b"".join(cards))
            with self._turn:
                self._note(first_passage + len(cards))

    def fetch(self, offsets: Ints, sizes: Ints) -> None:
        """Fill in what the file lacks of the cards that have these places, by passage."""
        with self._turn:
            self._file.touch()
            start, ends = self._noted(), offsets + sizes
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
                        raise DamagedError(f"{self._parts.key}/{first} in the bucket is damaged.")
                    file.seek(offsets[first])
                    file.write(part)
                    at = last + 1
                file.flush()
                os.fsync(file.fileno())
            self._note(len(sizes))

    def _part(self, first_passage: int) -> bytes:
        with suppress(FileNotFoundError):
            return (self._parts / str(first_passage)).read_bytes()
        return b""

    def _noted(self) -> int:
        with suppress(FileNotFoundError, ValueError):
            return int(self._record.read_bytes())
        return 0

    def _note(self, end: int) -> None:
        write_durably(self._record, b"%d" % end)
