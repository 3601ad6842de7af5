"""Sets of documents with a bit for each, which combine eight times as fast as flags."""

import numpy as np

from hushfind.index.postings import Bytes, Flags

Bits = Bytes  # The lowest bit comes first.


def packed(flags: Flags) -> Bits:
    """Return the set of the marked documents."""
    return np.packbits(flags, bitorder="little")


def unpacked(bits: Bits, size: int) -> Flags:
    """Mark the members among so many documents."""
    return np.unpackbits(bits, count=size, bitorder="little").view(bool)


def has(bits: Bits, document: int) -> bool:
    """Say whether a document is a member."""
    return bool(bits.item(document >> 3) >> (document & 7) & 1)
