"""Splits a text into chunks, and remembers a number for each, several times faster than a dict.

No chunk is kept, only 64 bits of hash, so a million of them take some 25 MB.
"""

import secrets
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from hushfind.postings import Ints

_SPACE, _STOP = 1, 2
_SPACES = np.array([chr(point).isspace() for point in range(0x3001)])  # U+3000 is the last.
_FIRST_ROOM = 1 << 12


class Chunks(NamedTuple):
    """What `text.split()` would give."""

    text: str
    bounds: Ints  # Where each starts and ends.

    def at(self, places: Ints) -> list[str]:
        """Return some of them."""
        return [self.text[start:end] for start, end in self.bounds.take(places, 0).tolist()]


class ChunkMemory:
    """For one thread at a time. Any `stops` at the end of a chunk are left out of it."""

    def __init__(self, stops: str = "") -> None:
        self._roles = _SPACES.astype(np.uint8)
        self._roles[list(map(ord, stops))] = _STOP
        self._seed = secrets.randbits(62)  # So that no page can be written to collide.
        self.clear()

    def __len__(self) -> int:
        return self._count

    def clear(self) -> None:
        """Forget every chunk."""
        self._count = 0
        self._entries = np.empty((_FIRST_ROOM, 2), np.int64)  # Hash and number.
        self._slots = np.zeros(2 * _FIRST_ROOM, np.int32)  # An entry, counted from 1.

    def look_up(self, text: str, read: Callable[[str], int], kind: str = "") -> tuple[Chunks, Ints]:
        """Return a text's chunks and their numbers. `read` gives that of one not seen before.

        Chunks of different kinds are remembered apart.
        """
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        hashes, bounds = _split(points, self._roles, self._seed ^ hash(kind))
        if self._count + len(hashes) > len(self._entries):
            self._grow(self._count + len(hashes))
        chunks, before = Chunks(text, bounds), self._count
        own, firsts = _enter(hashes, self._slots, self._entries, before)
        if len(firsts):
            self._count += len(firsts)
            try:
                self._entries[before : self._count, 1] = list(map(read, chunks.at(firsts)))
            except BaseException:
                self.clear()
                raise
        return chunks, self._entries[:, 1][own]

    def _grow(self, count: int) -> None:
        kept, room = self._entries[: self._count], 1 << count.bit_length()
        self._entries, self._slots = np.empty((room, 2), np.int64), np.zeros(2 * room, np.int32)
        self._entries[: len(kept)] = kept
        _enter(kept[:, 0].copy(), self._slots, self._entries, 0)


@njit(cache=True)
def _split(points: Any, roles: Any, seed: int) -> Any:
    """Return each chunk's hash and bounds."""
    most = len(points) // 2 + 1
    hashes, bounds = np.empty(most, np.int64), np.empty((most, 2), np.int64)
    count, start, end, mixed, kept = 0, 0, 0, seed, seed
    for at in range(len(points) + 1):
        point: Any = np.int64(points[at]) if at < len(points) else 32
        role = roles[point] if point < len(roles) else 0
        if role != _SPACE:
            mixed = (mixed ^ mixed >> 29 & (1 << 35) - 1 ^ point) * 0x2545F4914F6CDD1D
            if role != _STOP:
                end, kept = at + 1, mixed
            continue
        hashes[count], bounds[count, 0], bounds[count, 1] = kept, start, end
        count += at > start
        start, end, mixed, kept = at + 1, at + 1, seed, seed
    return hashes[:count], bounds[:count]


@njit(cache=True)
def _enter(hashes: Any, slots: Any, entries: Any, count: int) -> Any:
    """Return the entry of each hash, and the places of those that were given a new one."""
    own, firsts, added = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64), 0
    for at in range(len(hashes)):
        slot = hashes[at] >> 32 & len(slots) - 1
        while slots[slot] and entries[slots[slot] - 1, 0] != hashes[at]:
            slot = slot + 1 & len(slots) - 1
        if not slots[slot]:
            entries[count + added, 0], firsts[added] = hashes[at], at
            added += 1
            slots[slot] = count + added
        own[at] = slots[slot] - 1
    return own, firsts[:added]
