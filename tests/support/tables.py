"""Blind tables in memory."""

import numpy as np

from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot import pir_kernel
from hushfind.hub.snapshot.pir_preparation import prepare


class Prepared:
    """A table, given by page and byte position. Short pages are answered as if padded with zeros."""

    def __init__(self, pages):
        padded = np.pad(pages.astype(np.int8), ((0, -len(pages) % DEGREE), (0, 0)))
        self._blocks = padded.reshape(-1, DEGREE, pages.shape[1]).transpose(0, 2, 1).copy()
        matrices, hints = zip(*prepare(self._blocks), strict=True)
        self._matrices, self.hint = np.array(matrices), b"".join(hints)
        self._blocks.flags.writeable = self._matrices.flags.writeable = (
            False  # As mapped files are.
        )
        self.page_bytes = len(matrices) * DEGREE

    def answer(self, body):
        """Return the answers to a round."""
        return pir_kernel.answer(self._blocks, self._matrices, body)
