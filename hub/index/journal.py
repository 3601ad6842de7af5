"""What each commit gave a generation's store, a file each.

The latest let a recent segment be built without a scan. All of them together can give Redis back
what it has lost. Nothing is synced here: a loss only costs a new base, or a rebuild.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import zstandard

from hushfind.errors import DamagedError
from hushfind.hub.index.store import CATALOGUE, LIVE, Checkpoint
from hushfind.index.postings import Flags, Ints

KEPT_SHARE = 1 / 8  # Of the passages. No recent segment grows so large.
REPLAYED_BYTES = 32_000_000  # Blocks are joined up to this, as a store's cost is mostly per key.

Choice = Callable[[Ints], Flags]  # Marks the keys that are wanted.


class _Entry(NamedTuple):
    commit: int
    start: int  # Of its passages.
    stop: int
    path: Path


class Journal:
    """The journal of one generation. Unless it `keeps_all`, it has only the latest commits."""

    def __init__(self, folder: Path, generation: int, keeps_all: bool) -> None:
        self._folder, self._generation, self._keeps_all = folder, generation, keeps_all

    def add(self, commit: int, passages: range, values: dict[int, bytes]) -> None:
        """Keep a commit that is about to be made, and drop those that have grown old."""
        self.take_back(commit)
        self.drop_before(int(passages.stop * (1 - KEPT_SHARE)))
        if passages or self._keeps_all:
            listing = np.array([len(values), *values, *map(len, values.values())], "<i8")
            content = b"".join([listing.tobytes(), *values.values()])
            packed = zstandard.ZstdCompressor(1, write_checksum=True).compress(content)
            name = f"{self._generation}.{commit}.{passages.start}.{passages.stop}.batch"
            (self._folder / name).write_bytes(packed)

    def take_back(self, commit: int) -> None:
        """Drop a commit that was not made."""
        for entry in self._entries():
            if entry.commit >= commit:
                entry.path.unlink(missing_ok=True)

    def drop_before(self, passage: int) -> None:
        """Drop the commits that have only earlier passages."""
        for entry in () if self._keeps_all else self._entries():
            if entry.stop <= passage:
                entry.path.unlink(missing_ok=True)

    def lists(self, passages: Ints) -> dict[int, bytes] | None:
        """Return the lists of the commits that hold these passages, unless one of those is gone."""
        lists: dict[int, bytearray] = {}
        for _, start, stop, path in self._entries():
            if inside := np.ptp(passages.searchsorted([start, stop])):
                if passages[0] < start:
                    return None
                passages = passages[inside:]
                try:
                    _extend(lists, _values(_read(path), lambda keys: keys >= 0))
                except DamagedError:
                    return None
        return None if len(passages) else {key: bytes(lists[key]) for key in sorted(lists)}

    def reaches(self, checkpoint: Checkpoint) -> bool:
        """Say whether it has a file for every commit up to a checkpoint, and for none after."""
        numbers = [entry.commit for entry in self._entries()]
        return self._keeps_all and numbers == list(range(1, checkpoint.commits + 1))

    def replay(self, checkpoint: Checkpoint, choice: Choice) -> Iterator[dict[int, bytes]]:
        """Yield what must be appended to some keys, from empty, to bring them to a checkpoint.

        Raises `DamagedError`, at the latest at the end, if the journal tells of other commits.
        """
        joined, size, catalogue_sum = dict[int, bytearray](), 0, 0
        for commit, _, _, path in self._entries():
            content, is_last = _read(path), commit == checkpoint.commits
            for _, added in _values(content, lambda keys: keys == CATALOGUE):
                catalogue_sum = crc32(added, catalogue_sum)
            joined.pop(LIVE, None)
            size += _extend(joined, _values(content, choice))
            if is_last or size > REPLAYED_BYTES:
                yield {key: bytes(each) for key, each in joined.items() if is_last or key != LIVE}
                joined, size = {}, 0
        if catalogue_sum != checkpoint.catalogue_sum:
            raise DamagedError("The index's journal does not match it.")

    def _entries(self) -> list[_Entry]:
        paths = self._folder.glob(f"{self._generation}.*.*.*.batch")
        named = ((path.name.split("."), path) for path in paths)
        return sorted(_Entry(int(n[1]), int(n[2]), int(n[3]), path) for n, path in named)


def _read(path: Path) -> bytes:
    try:
        return zstandard.decompress(path.read_bytes())
    except (FileNotFoundError, zstandard.ZstdError) as error:
        raise DamagedError(f"{path} is damaged.") from error


def _values(content: bytes, choice: Choice) -> Iterator[tuple[int, bytes]]:
    count = int.from_bytes(content[:8], "little")
    keys, sizes = np.frombuffer(content, "<i8", 2 * count, 8).reshape(2, count)
    ends = 8 + 16 * count + np.cumsum(sizes)
    chosen = np.array([keys, ends - sizes, ends])[:, choice(keys)].tolist()
    return ((key, content[start:end]) for key, start, end in zip(*chosen, strict=True))


def _extend(lists: dict[int, bytearray], values: Iterator[tuple[int, bytes]]) -> int:
    """Append values to their lists, and return about how much more memory those take."""
    size, before = 0, len(lists)
    for key, value in values:
        lists.setdefault(key, bytearray()).extend(value)
        size += len(value)
    return size + 100 * (len(lists) - before)
