"""Blind tables in memory, and ring arithmetic done the slow and plain way."""

import numpy as np

from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot import pir_kernel
from hushfind.hub.snapshot.pir_preparation import prepare


class Prepared:
    """A table, given by page and byte position. Short pages are padded with zeros."""

    def __init__(self, pages):
        padded = np.pad(pages.astype(np.int8), ((0, -len(pages) % DEGREE), (0, 0)))
        self._blocks = padded.reshape(-1, DEGREE, pages.shape[1]).transpose(0, 2, 1).copy()
        matrices, hints = zip(*prepare(self._blocks), strict=True)
        self._matrices, self.hint = np.array(matrices), b"".join(hints)
        self._blocks.flags.writeable = self._matrices.flags.writeable = False  # As if mapped.
        self.page_bytes = len(matrices) * DEGREE

    def answer(self, body):
        """Return the answers to a round."""
        return pir_kernel.answer(self._blocks, self._matrices, body)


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
