"""A checksum for each document over its postings and cards, so that a lost part can be noticed.

Postings are summed by passage, so they may be added in any order and in any number of steps.
"""

import zlib
from collections.abc import Iterable

import numpy as np

from hushfind.index.postings import Ints, Postings


def passage_sums(keys: Ints, postings: Postings, passage_count: int) -> Ints:
    """Sum postings by passage. `keys` names each posting's list."""
    mixed = keys % 1_000_003 + 1 + 257 * postings.values.astype(np.int64) + postings.masks
    return np.bincount(postings.passages, mixed, passage_count)[:passage_count].astype(np.int64)


def checksum(sums: Ints, cards: Iterable[bytes]) -> int:
    """Return the checksum of a document, given its passages' sums and cards."""
    return zlib.crc32(b"".join([sums.astype("<i8").tobytes(), *cards]))


def stamp(content: str, search_hash: int | None) -> int:
    """Return enough of a document's hash, or else its file's name, to tell what was indexed."""
    return search_hash % 2**32 if search_hash else int(content[:8], 16)
