"""Answers blind reads: every query times the table, modulo 2^32, in one pass over it."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hushfind.blind.pir import DEGREE, READS_PER_ROUND, top_bits


def answer(table: NDArray[np.int8], queries: bytes) -> bytes:
    """Return a round's answers. The table is by block, byte position and page."""
    by_read = np.frombuffer(queries, "<i4").reshape(READS_PER_ROUND, len(table), DEGREE)
    sums = np.zeros((READS_PER_ROUND, table.shape[1]), np.int32)
    for index, block in enumerate(table):
        _add_block(np.asarray(block), by_read[:, index].copy(), sums)
    return top_bits(sums).astype("<u2").tobytes()


def warm_up() -> None:
    """Load the compiled code."""
    answer(
        np.frombuffer(bytes(2 * DEGREE), np.int8).reshape(1, 2, -1),
        bytes(4 * READS_PER_ROUND * DEGREE),
    )


@njit(cache=True, nogil=True)
def _add_block(block: Any, queries: Any, sums: Any) -> None:
    """Work on two byte positions and four reads at a time, which is what the registers hold."""
    i32 = np.int32  # Numba widens every result; narrowing it again gives eight lanes, not four.
    for read in range(0, READS_PER_ROUND, 4):
        q0, q1, q2, q3 = queries[read], queries[read + 1], queries[read + 2], queries[read + 3]
        for row in range(0, len(block), 2):
            upper, lower = block[row], block[row + 1]
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = i32(0)
            for page in range(DEGREE):
                a, b = i32(upper[page]), i32(lower[page])
                a0, b0 = i32(a0 + a * q0[page]), i32(b0 + b * q0[page])
                a1, b1 = i32(a1 + a * q1[page]), i32(b1 + b * q1[page])
                a2, b2 = i32(a2 + a * q2[page]), i32(b2 + b * q2[page])
                a3, b3 = i32(a3 + a * q3[page]), i32(b3 + b * q3[page])
            for step, (first, second) in enumerate(((a0, b0), (a1, b1), (a2, b2), (a3, b3))):
                sums[read + step, row] += first
                sums[read + step, row + 1] += second
