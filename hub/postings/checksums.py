"""A checksum for each document over its postings and cards, so that a lost part can be noticed.

Postings are summed by passage, so they may be added in any order and in any number of steps.
"""

import zlib
from collections.abc import Iterable

import numpy as np

from hushfind.index.postings import Ints, Postings, is_expansion


def passage_sums(keys: Ints, postings: Postings, passage_count: int) -> Ints:
    """Sum postings by passage, those of expansions in a second row. `keys` names their lists."""
    mixed = keys % 1_000_003 + 1 + 257 * postings.values.astype(np.int64) + postings.masks
    cells = 2 * postings.passages + is_expansion(keys)
    sums = np.bincount(cells, mixed, 2 * passage_count)[: 2 * passage_count]
    return sums.astype(np.int64).reshape(-1, 2).T


def checksum(sums: Ints, cards: Iterable[bytes]) -> int:
    """Return the checksum of a document, given its passages' sums and cards."""
    return zlib.crc32(b"".join([sums.astype("<i8").tobytes(), *cards]))


def stamp(content: str, search_hash: int | None) -> int:
    """Return enough of a document's hash, or else its file's name, to tell what was indexed."""
    return search_hash % 2**32 if search_hash else int(content[:8], 16)
