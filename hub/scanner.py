"""Locates terms in text as `matches.find` does, but compiled: most of a search's time goes here.

Chunks are read in Python once, and their terms kept in arrays under a fingerprint of the chunk.
"""

import secrets
import threading
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numba import njit

from hushfind.chunks import HashedTerm, read_chunk
from hushfind.postings import Ints

SLOTS = 1 << 19
ROWS = 1 << 19


class Scanner:
    """Safe to share between threads. It forgets everything when it is full."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seed = secrets.randbits(62)  # So that no page can be written to collide.
        self._slots = np.full((SLOTS, 3), 0)  # Fingerprint, first row, last row.
        self._rows = np.zeros((ROWS, 2), np.int64)  # Hash; position, width, start and end.
        self._used = self._row_count = 0

    def find(self, text: str, wanted: frozenset[int]) -> list[HashedTerm]:
        """Return the wanted terms of the text, in order."""
        characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        with self._lock:
            if max(self._used, self._row_count) > ROWS // 2:
                self._slots[:] = self._used = self._row_count = 0
            while True:
                found, unknown = _scan(
                    characters, _array(wanted), self._seed, self._slots, self._rows
                )
                if not unknown:
                    return cast(list[HashedTerm], found)
                self._learn({fingerprint: text[start:end] for fingerprint, start, end in unknown})

    def _learn(self, chunks: dict[int, str]) -> None:
        first = self._row_count
        slots: list[int] = []
        rows: list[int] = []
        for fingerprint, chunk in chunks.items():
            terms = read_chunk(chunk)
            slots += (fingerprint, self._row_count, self._row_count + len(terms))
            self._row_count += len(terms)
            for term, position, width, start, end in terms:
                rows += (term, position << 40 | width << 32 | start << 16 | end)
        self._rows.ravel()[2 * first : 2 * self._row_count] = rows
        _insert(self._slots, np.array(slots))
        self._used += len(chunks)


@lru_cache(maxsize=8)
def _array(wanted: frozenset[int]) -> Ints:
    return np.fromiter(wanted, np.int64, len(wanted))


@njit(cache=True, inline="always")
def _slot(slots: Any, fingerprint: int) -> int:
    """Return the slot that holds a fingerprint, or the empty one where it belongs."""
    slot = fingerprint >> 40 & SLOTS - 1
    while slots[slot, 0] != 0 and slots[slot, 0] != fingerprint:
        slot = slot + 1 & SLOTS - 1
    return slot


@njit(cache=True)
def _insert(slots: Any, news: Any) -> None:
    for at in range(0, len(news), 3):
        slot = _slot(slots, news[at])
        slots[slot, 0], slots[slot, 1], slots[slot, 2] = news[at], news[at + 1], news[at + 2]


@njit(cache=True)
def _scan(characters: Any, wanted: Any, seed: int, slots: Any, rows: Any) -> Any:
    """Return the wanted terms, and the fingerprint, start and end of each unknown chunk."""
    # Apart from the look-ups, so that the processor can wait for many of those at once.
    chunks = np.empty((len(characters) + 1, 3), np.int64)
    count, start, end, running, fingerprint = 0, 0, 0, seed, seed
    for at in range(len(characters) + 1):
        character = characters[at] if at < len(characters) else 32
        if character == 32 or character == 10:
            chunks[count, 0], chunks[count, 1], chunks[count, 2] = fingerprint | 1, start, end
            count, start, end, running, fingerprint = count + 1, at + 1, at + 1, seed, seed
            continue
        running = (running ^ running >> 29 ^ character) * 0x2545F4914F6CDD1D
        if not (character == 44 or character == 46 or character == 59):  # A final , . or ;
            end, fingerprint = at + 1, running
    sieve = np.zeros(1024, np.bool_)
    for term in wanted:
        sieve[term & 1023] = True
    found, unknown = [(0, 0, 0, 0, 0)][:0], [(0, 0, 0)][:0]
    words = 0
    for chunk in range(count):
        slot, start, position = _slot(slots, chunks[chunk, 0]), chunks[chunk, 1], -1
        if slots[slot, 0] == 0:
            unknown.append((chunks[chunk, 0], start, chunks[chunk, 2]))
        for row in range(slots[slot, 1], slots[slot, 2]):
            term, packed = rows[row, 0], rows[row, 1]
            position = packed >> 40
            if sieve[term & 1023] and term in wanted:
                first, last = start + (packed >> 16 & 0xFFFF), start + (packed & 0xFFFF)
                found.append((term, words + position, packed >> 32 & 0xFF, first, last))
        words += position + 1
    return found, unknown
