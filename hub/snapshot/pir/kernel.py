"""Answers blind reads: every query times the table, modulo 2^32, in one pass over it,
less its key times the matrices that `preparation` made.

Processors multiply 16-bit numbers much faster than 32-bit ones. So each query number is split as
low + high * 2^16: the low products are summed in 32 bits, and the high ones need only 16.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from hushfind.blind import pir
from hushfind.blind.pir import ANSWER_BITS, DEGREE, KEY_BITS
from hushfind.hub.compilation.jit import njit
from hushfind.wire.snapshot import READS_PER_ROUND

LANES = 32 if binding.get_host_cpu_features().get("avx512bw") else 16
READS_AT_ONCE = 4  # As many as the registers hold sums for.
CACHE_LINE_BYTES = 64  # The scan is a sixth faster if no load of a query crosses one.
ROWS_AT_ONCE = 128  # They stay in the cache until every read has had them.
COLUMNS_AT_ONCE = 8  # Of a matrix, between a load and a store of the sums.

Halves = tuple[NDArray[np.int16], NDArray[np.int16]]  # Low and high, by block, read and page.


class PreparedTable(NamedTuple):
    """A table, as the kernel reads it."""

    pages: int
    blocks: NDArray[np.int8]  # By block, byte position and page.
    matrices: NDArray[np.int32]  # One for each 2048 byte positions.


def answer(
    tables: Sequence[PreparedTable], body: bytes, share: Callable[..., Iterable[Any]] = map
) -> bytes:
    """Return a round's answers. `share` is a `map`, which may spread the work over threads."""
    reads = np.frombuffer(body, np.uint8).reshape(READS_PER_ROUND, -1)
    *sent, keys = np.hsplit(reads, np.cumsum([pir.query_bytes(table.pages) for table in tables]))
    fractions = pir.numbers(keys.tobytes(), KEY_BITS).reshape(len(keys), -1) / 2**KEY_BITS

    def part(queries: Halves, blocks: Any, matrix: Any) -> NDArray[np.uint8]:
        answers = -_times_keys(matrix, fractions)
        answers[:, : blocks.shape[1]] += scan(blocks, queries) / 2**32
        data = pir.packed(np.rint(answers * 2**ANSWER_BITS), ANSWER_BITS)
        return np.frombuffer(data, np.uint8).reshape(READS_PER_ROUND, -1)

    parts = [
        (queries, table.blocks[:, index * DEGREE : (index + 1) * DEGREE], matrix)
        for table, queries in zip(tables, map(_queries, tables, sent), strict=True)
        for index, matrix in enumerate(table.matrices)
    ]
    return np.hstack(list(share(part, *zip(*parts, strict=True)))).tobytes()


def _queries(table: PreparedTable, sent: NDArray[np.uint8]) -> Halves:
    bits = pir.query_bits(table.pages)
    queries = np.zeros((READS_PER_ROUND, len(table.blocks) * DEGREE), np.int32)
    for query, data in zip(queries, sent, strict=True):
        query[: table.pages] = pir.numbers(data.tobytes(), bits) << 32 - bits
    return halves(queries)


def halves(queries: NDArray[np.int32]) -> Halves:
    """Split a round's queries for `scan`."""
    by_block = queries.reshape(READS_PER_ROUND, -1, DEGREE).transpose(1, 0, 2)
    room = np.empty(4 * by_block.size + CACHE_LINE_BYTES, np.uint8)
    aligned = room[-room.ctypes.data % CACHE_LINE_BYTES :][: 4 * by_block.size]
    low, high = aligned.view(np.int16).reshape(2, *by_block.shape)
    low[:] = by_block
    high[:] = (by_block - low) >> 16
    return low, high


def scan(blocks: NDArray[np.int8], queries: Halves) -> NDArray[np.int32]:
    """Return each query times the blocks, modulo 2^32."""
    sums = np.zeros((READS_PER_ROUND, blocks.shape[1]), np.int32)
    for block, low, high in zip(blocks, *queries, strict=True):
        _add_block(np.ascontiguousarray(block), low, high, sums)
    return sums


def warm_up() -> None:
    """Load the compiled code."""
    blocks = np.frombuffer(bytes(DEGREE), np.int8).reshape(1, 1, DEGREE)
    matrices = np.frombuffer(bytes(4 * DEGREE * 8), np.int32).reshape(1, DEGREE, 8)
    answer([PreparedTable(1, blocks, matrices)], bytes(READS_PER_ROUND * pir.read_bytes([1])))


@njit(nogil=True, fastmath={"contract"})
def _times_keys(columns: Any, keys: Any) -> Any:
    """Return a matrix times each key. BLAS would want a copy in floats, and start threads."""
    sums = np.zeros((len(keys), columns.shape[1]))
    for first in range(0, len(columns), COLUMNS_AT_ONCE):
        some = columns[first:]
        for read in range(len(keys)):
            factors, own = keys[read, first:], sums[read]
            for row in range(len(own)):
                total = own[row]
                for step in range(COLUMNS_AT_ONCE):
                    total += factors[step] * some[step, row]
                own[row] = total
    return sums


@njit(nogil=True)
def _add_block(block: Any, low: Any, high: Any, sums: Any) -> None:
    for start in range(0, len(block), ROWS_AT_ONCE):
        for first in range(0, READS_PER_ROUND, READS_AT_ONCE):
            lows, highs = low[first:], high[first:]
            for row in range(start, min(start + ROWS_AT_ONCE, len(block))):
                for step, product in enumerate(_products(block[row], lows, highs)):
                    sums[first + step, row] += product


def _type_products(_: Any, row: Any, lows: Any, highs: Any) -> Any:
    return types.UniTuple(types.int32, READS_AT_ONCE)(row, lows, highs), _emit_products


def _emit_products(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
    """Emit a row's dot product with four queries, as portable vector operations.

    Numba's own vectoriser widens the numbers first, which halves the speed.
    """
    i8, i16, i32, i64 = map(ir.IntType, (8, 16, 32, 64))
    arrays = zip(signature.args, arguments, strict=True)
    row, lows, highs = (context.make_array(kind)(context, code, each).data for kind, each in arrays)
    narrow, wide = ir.VectorType(i16, LANES), ir.VectorType(i32, LANES)
    pairs = ir.VectorType(i32, LANES // 2)

    def load(array: Any, at: Any, kind: Any) -> Any:
        return code.load(code.bitcast(code.gep(array, [at]), kind.as_pointer()), align=1)

    def add_to(total: Any, vector: Any) -> None:
        code.store(code.add(code.load(total), vector), total)

    def sum_of(total: Any) -> Any:
        vector = code.load(total)
        lanes = (code.extract_element(vector, i32(lane)) for lane in range(vector.type.count))
        return reduce(code.add, lanes)

    totals = [
        [cgutils.alloca_once_value(code, kind(None)) for kind in (pairs, narrow)]
        for _ in range(READS_AT_ONCE)
    ]
    with cgutils.for_range(code, i64(DEGREE // LANES)) as loop:
        page = code.mul(loop.index, i64(LANES))
        entries = code.sext(load(row, page, ir.VectorType(i8, LANES)), narrow)
        for read, (low_total, high_total) in enumerate(totals):
            at = code.add(page, i64(read * DEGREE))
            full = code.mul(code.sext(entries, wide), code.sext(load(lows, at, narrow), wide))
            halves = (pairs(list(range(start, LANES, 2))) for start in (0, 1))
            add_to(low_total, code.add(*(code.shuffle_vector(full, full, h) for h in halves)))
            add_to(high_total, code.mul(entries, load(highs, at, narrow)))
    products = [
        code.add(sum_of(low), code.shl(code.zext(sum_of(high), i32), i32(16)))
        for low, high in totals
    ]
    return context.make_tuple(code, signature.return_type, products)


_products: Any = intrinsic(_type_products)
