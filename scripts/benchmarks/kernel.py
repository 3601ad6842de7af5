"""The kernel that answers blind reads, beside the same product by numpy's float64 BLAS.

Both get one core and the same table of bytes, the size of the laws' cards. BLAS is given its best
of several ways to widen the bytes as it goes. It is also timed on a table that is widened
beforehand, which takes eight times the memory. Then come the times to prepare the table and to
answer a whole round.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from hushfind.blind.pir import DEGREE, read_bytes
from hushfind.hub.snapshot.pir import kernel, preparation
from hushfind.wire.snapshot import READS_PER_ROUND
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench

BLOCKS, PAGE_BYTES = 3, 5 * DEGREE
TARGET_RATIO = 2.5


def measure(_: Bench) -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    table = rng.integers(-128, 128, (BLOCKS, PAGE_BYTES, DEGREE), np.int8)
    queries = rng.integers(-(2**31), 2**31, (READS_PER_ROUND, BLOCKS * DEGREE), np.int32)
    numbers = queries.astype(float)
    widened = table.transpose(0, 2, 1).reshape(-1, PAGE_BYTES).astype(float)

    def rate(work: Callable[[], object]) -> float:
        return READS_PER_ROUND * table.size / min(seconds(work) for _ in range(9)) / 1e9

    with threadpool_limits(1):
        ours = rate(lambda: kernel.scan(table, kernel.halves(queries)))
        theirs = max(rate(partial(blas, table, numbers, rows)) for rows in (24, 192, PAGE_BYTES))
        ready = rate(lambda: numbers @ widened)
    name = "Kernel, G multiply-adds a second"
    yield Figure(name, ours, "BLAS", theirs, 1, at_least=TARGET_RATIO * theirs)
    yield Figure(name, ours, "BLAS, widened", ready, 1)
    preparation.warm_up()
    matrices: list[NDArray[np.int32]] = []
    spent = seconds(lambda: matrices.extend(each for each, _ in preparation.prepare(table, 0)))
    yield Figure("Preparing, ms for 2048 bytes of page", 1000 * spent / len(matrices))
    body = rng.bytes(READS_PER_ROUND * read_bytes([BLOCKS * DEGREE]))
    prepared = kernel.PreparedTable(BLOCKS * DEGREE, table, np.array(matrices))
    answer = partial(kernel.answer, [prepared], body)
    yield Figure("A round with packing, ms", 1000 * min(seconds(answer) for _ in range(9)))


def blas(table: NDArray[np.int8], queries: NDArray[np.float64], rows: int) -> None:
    sums = np.zeros((PAGE_BYTES, READS_PER_ROUND))
    for index, block in enumerate(table):
        own = queries[:, index * DEGREE : (index + 1) * DEGREE].T.copy()
        for row in range(0, PAGE_BYTES, rows):
            sums[row : row + rows] += block[row : row + rows].astype(float) @ own


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
