"""Sets of documents with a bit for each, which combine eight times as fast as flags."""

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint8]  # The lowest bit comes first.


def packed(flags: NDArray[np.bool_]) -> Bits:
    """Return the set of the marked documents."""
    return np.packbits(flags, bitorder="little")


def unpacked(bits: Bits, size: int) -> NDArray[np.bool_]:
    """Mark the members among so many documents."""
    return np.unpackbits(bits, count=size, bitorder="little").view(bool)


def has(bits: Bits, document: int) -> bool:
    """Say whether a document is a member."""
    return bool(bits.item(document >> 3) >> (document & 7) & 1)
