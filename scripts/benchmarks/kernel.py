"""The kernel that answers blind reads, beside the same product by numpy's float64 BLAS.

Both get one core and the same table of bytes, the size of the laws' cards. BLAS is given its best
of several ways to widen the bytes as it goes. It is also timed on a table that is widened
beforehand, which takes eight times the memory.
"""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot import pir_kernel
from hushfind.index.cards import CARD_BYTES
from hushfind.wire.snapshot import READS_PER_ROUND
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench

BLOCKS = 17
TARGET_RATIO = 2.5


def measure(_: Bench) -> Iterator[Figure]:
    table = np.random.default_rng(1).integers(-128, 128, (BLOCKS, CARD_BYTES, DEGREE), np.int8)
    queries = os.urandom(4 * READS_PER_ROUND * BLOCKS * DEGREE)
    numbers = np.frombuffer(queries, "<i4").reshape(READS_PER_ROUND, -1).astype(float)
    widened = table.transpose(0, 2, 1).reshape(-1, CARD_BYTES).astype(float)

    def rate(work: Callable[[], object]) -> float:
        return READS_PER_ROUND * table.size / min(seconds(work) for _ in range(9)) / 1e9

    with threadpool_limits(1):
        ours = rate(lambda: pir_kernel.answer(table, queries))
        theirs = max(rate(partial(blas, table, numbers, rows)) for rows in (24, 192, CARD_BYTES))
        ready = rate(lambda: numbers @ widened)
    name = "Kernel, G multiply-adds a second"
    yield Figure(name, ours, "BLAS", theirs, 1, at_least=TARGET_RATIO * theirs)
    yield Figure(name, ours, "BLAS, widened", ready, 1)


def blas(table: NDArray[np.int8], queries: NDArray[np.float64], rows: int) -> None:
    sums = np.zeros((CARD_BYTES, READS_PER_ROUND))
    for index, block in enumerate(table):
        own = queries[:, index * DEGREE : (index + 1) * DEGREE].T.copy()
        for row in range(0, CARD_BYTES, rows):
            sums[row : row + rows] += block[row : row + rows].astype(float) @ own


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
