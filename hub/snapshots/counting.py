"""Counts what stands between spaces in a long text, several times faster than `Counter` does."""

import secrets
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numba import njit

LEAST_COMPILED_BYTES = 2_000_000  # So that a small site's first snapshot waits for no compiler.


def count_chunks(text: bytes) -> Iterable[tuple[str, int]]:
    """Return how often each occurs. The text is UTF-8, and ends with a space."""
    if len(text) < LEAST_COMPILED_BYTES:
        return Counter(text.decode().split()).items()
    # The seed is there so that no page can be written to collide.
    distinct, counts = _count(np.frombuffer(text, np.uint8), secrets.randbits(62))
    return zip(distinct.tobytes().decode().split(" ")[:-1], counts.tolist(), strict=True)


@njit(cache=True)
def _count(data: Any, seed: int) -> Any:
    """Return the distinct chunks, each with a space after it, and their counts."""
    # Only the parts of these that are used take memory.
    distinct, rows = np.empty(len(data), np.uint8), np.empty((len(data) // 2 + 2, 2), np.int64)
    slots = np.zeros(1 << int(np.log2(len(rows)) + 1), np.int32)
    used, length, start, fingerprint = 1, 0, 0, seed
    for at in range(len(data)):
        if data[at] != 32 and data[at] != 10:
            fingerprint = (fingerprint ^ fingerprint >> 29 ^ data[at]) * 0x2545F4914F6CDD1D
            continue
        if at > start:
            slot = fingerprint >> 32 & len(slots) - 1
            while slots[slot] and rows[slots[slot], 0] != fingerprint:
                slot = slot + 1 & len(slots) - 1
            if not slots[slot]:
                slots[slot], rows[used, 0], rows[used, 1] = used, fingerprint, 0
                for each in range(start, at + 1):
                    distinct[length] = data[each] if each < at else 32
                    length += 1
                used += 1
            rows[slots[slot], 1] += 1
        start, fingerprint = at + 1, seed
    return distinct[:length], rows[1:used, 1]
