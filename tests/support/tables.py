"""Blind tables in memory, and ring arithmetic done the slow and plain way."""

import numpy as np

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE, QUERY_STEPS
from hushfind.hub.snapshot.pir import kernel
from hushfind.hub.snapshot.pir.preparation import prepare
from hushfind.wire.snapshot import MAX_PAGES

# A table's pages and bytes, where the noise is greatest: the most pages for each width of query.
NOISIEST = [
    *((MAX_PAGES, values) for values in (range(-128, 128), [-128], [127], [-128, 127])),
    *((pages, [-128, 127]) for pages in QUERY_STEPS),
]


class Prepared:
    """A table, given by page and byte position. Short pages are padded with zeros."""

    def __init__(self, pages, place=0):
        padded = np.pad(pages.astype(np.int8), ((0, -len(pages) % DEGREE), (0, 0)))
        blocks = padded.reshape(-1, DEGREE, pages.shape[1]).transpose(0, 2, 1).copy()
        matrices, hints = zip(*prepare(blocks, place), strict=True)
        matrices, self.hint = np.array(matrices), b"".join(hints)
        blocks.flags.writeable = matrices.flags.writeable = False  # As if mapped.
        self.table = kernel.PreparedTable(len(pages), blocks, matrices)
        self.page_bytes = len(matrices) * DEGREE

    def answer(self, body):
        """Return the answers to a round."""
        return kernel.answer([self.table], body)


def assert_shares_no_polynomial(read):
    """Check a read of two of the longest tables: the top bytes of no two blocks are alike."""
    queries = pir.numbers(read[: -pir.KEY_BYTES], 28).reshape(-1, DEGREE) >> 20
    tops = np.vstack([queries, pir.numbers(read[-pir.KEY_BYTES :], 48) >> 40])
    assert len(tops) == 2 * MAX_PAGES // DEGREE + 1
    assert np.abs(np.corrcoef(tops) - np.eye(len(tops))).max() < 0.17


def schoolbook(left, right):
    """Multiply exactly, modulo x^n + 1."""
    full = np.append(np.convolve(left, right), 0)
    return full[: len(left)] - full[len(left) :]


def substituted(polynomial, power):
    """Return p(x^power), modulo x^n + 1."""
    size = len(polynomial)
    full = np.zeros(2 * size, polynomial.dtype)
    for exponent, coefficient in enumerate(polynomial):
        full[exponent * power % (2 * size)] += coefficient
    return full[:size] - full[size:]
