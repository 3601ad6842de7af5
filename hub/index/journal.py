"""The blocks of the latest batches, a file each, so that a recent segment is built without a scan.

The store has the same blocks, so nothing is synced here: a loss only costs building a new base.
"""

from itertools import accumulate
from pathlib import Path

import numpy as np
import zstandard

from hushfind.index.postings import Ints

KEPT_SHARE = 1 / 8  # Of the passages. No recent segment grows so large.


class Journal:
    """The journal of one generation."""

    def __init__(self, folder: Path, generation: int) -> None:
        self._folder, self._generation = folder, generation

    def add(self, passages: range, blocks: dict[int, bytes]) -> None:
        """Keep a batch, and drop those that have grown old."""
        self.drop_before(int(passages.stop * (1 - KEPT_SHARE)))
        if passages:
            listing = np.array([len(blocks), *blocks, *map(len, blocks.values())], "<i8")
            content = b"".join([listing.tobytes(), *blocks.values()])
            packed = zstandard.ZstdCompressor(-1, write_checksum=True).compress(content)
            name = f"{self._generation}.{passages.start}.{passages.stop}.batch"
            (self._folder / name).write_bytes(packed)

    def drop_before(self, passage: int) -> None:
        """Drop the batches that have only earlier passages."""
        for span, path in self._files():
            if span.stop <= passage:
                path.unlink(missing_ok=True)

    def lists(self, passages: Ints) -> dict[int, bytes] | None:
        """Return the lists of the batches that hold these passages, unless one of those is gone."""
        lists: dict[int, bytearray] = {}
        for span, path in self._files():
            if inside := np.ptp(passages.searchsorted([span.start, span.stop])):
                if passages[0] < span.start:
                    return None
                passages = passages[inside:]
                try:
                    _extend(lists, zstandard.decompress(path.read_bytes()))
                except (FileNotFoundError, zstandard.ZstdError):
                    return None
        return None if len(passages) else {key: bytes(lists[key]) for key in sorted(lists)}

    def _files(self) -> list[tuple[range, Path]]:
        paths = self._folder.glob(f"{self._generation}.*.batch")
        found = [(range(*map(int, path.name.split(".")[1:3])), path) for path in paths]
        return sorted(found, key=lambda each: each[0].start)


def _extend(lists: dict[int, bytearray], content: bytes) -> None:
    count = int.from_bytes(content[:8], "little")
    keys, sizes = np.frombuffer(content, "<i8", 2 * count, 8).reshape(2, count).tolist()
    starts = accumulate(sizes, initial=8 + 16 * count)
    for key, start, size in zip(keys, starts, sizes, strict=False):
        lists.setdefault(key, bytearray()).extend(content[start : start + size])
