"""A segment's cards as a table of bundles. Compressed together, they take a third less room."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from deflate import deflate_compress, deflate_decompress

from hushfind.hub.snapshot.files import best_page_bytes, write_table
from hushfind.hub.snapshot.packing import PageFiller
from hushfind.index.cards import MAX_BUNDLE_BYTES, MAX_INFLATED_BYTES
from hushfind.index.postings import Ints
from hushfind.snapshot.catalogue_file import Bundles
from hushfind.wire.snapshot import BlindTable

BUNDLED_SHARE = 0.7  # About what cards take together, of what they take apart.
PAGES_IN_VIEW = 4  # Cards that take so many pages apart are more than one holds together.


def write_bundles(
    folder: Path, cards: Iterable[bytes], sizes: Ints, place: int
) -> tuple[BlindTable, Bundles]:
    """Write the deflated cards of passages from 1. Return the table and its bundles.

    `sizes` are theirs, from passage 0.
    """
    page_bytes = best_page_bytes(int(BUNDLED_SHARE * sizes.sum()))
    rows: list[tuple[int, int]] = []

    def contents() -> Iterator[bytes]:
        for count, content in _bundles(iter(cards), sizes[1:], page_bytes):
            rows.append((count, len(content)))
            yield content

    table = write_table(folder, contents(), page_bytes, place)
    return table, Bundles(*np.array(rows, np.int64).reshape(-1, 2).T)


def _bundles(cards: Iterator[bytes], sizes: Ints, page_bytes: int) -> Iterator[tuple[int, bytes]]:
    """Yield how many cards each bundle has, and its bytes."""
    filler, estimates = PageFiller(page_bytes), np.append(0, np.cumsum(sizes, dtype=np.int64))
    lines: list[bytes] = []

    def encode(count: int) -> bytes:
        return bytes(deflate_compress(b"\n".join(lines[:count]), 6))

    at = 0
    while at < len(sizes):
        reach = int(estimates.searchsorted(estimates[at] + PAGES_IN_VIEW * page_bytes))
        room = MAX_BUNDLE_BYTES - MAX_INFLATED_BYTES - sum(map(len, lines)) - len(lines)
        while at + len(lines) < min(reach, len(sizes)) and room > 0:
            lines.append(bytes(deflate_decompress(next(cards), MAX_INFLATED_BYTES)))
            room -= len(lines[-1]) + 1
        count, content = filler.fill(estimates[at : at + len(lines) + 1], encode)
        yield (count := max(1, count)), content
        del lines[:count]
        at += count
