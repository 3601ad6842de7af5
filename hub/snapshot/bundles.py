"""A segment's cards as a table of bundles. Compressed together, they take a third less room.

A document that fits a page is not split between two.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from deflate import deflate_compress, deflate_decompress

from hushfind.hub.snapshot.files import best_page_bytes, write_table
from hushfind.hub.snapshot.packing import PageFiller
from hushfind.index.cards import MAX_BUNDLE_BYTES, MAX_INFLATED_BYTES
from hushfind.index.postings import Flags, Ints
from hushfind.snapshot.catalogue_file import Bundles
from hushfind.wire.snapshot import PAGE_STEP_BYTES, READS_PER_ROUND, BlindTable

BUNDLED_SHARE = 0.7  # About what cards take together, of what they take apart.
PAGES_IN_VIEW = 4  # Cards that take so many pages apart are more than one holds together.
MOST_CARD_PAGES = READS_PER_ROUND - 1  # Clients refuse a larger card.


def write_bundles(
    folder: Path, cards: Iterable[bytes], sizes: Ints, firsts: Ints, place: int
) -> tuple[BlindTable, Bundles]:
    """Write the deflated cards of passages from 1. Return the table and its bundles.

    `sizes` are theirs, from passage 0. `firsts` are the passages that start documents, 0 too.
    """
    page_bytes = best_page_bytes(int(BUNDLED_SHARE * sizes.sum()))
    largest = -(-int(sizes.max()) // (MOST_CARD_PAGES * PAGE_STEP_BYTES)) * PAGE_STEP_BYTES
    page_bytes = max(page_bytes, largest)
    rows: list[tuple[int, int]] = []

    def contents() -> Iterator[bytes]:
        for count, content in _bundles(iter(cards), sizes[1:], firsts[1:] - 1, page_bytes):
            rows.append((count, len(content)))
            yield content

    table = write_table(folder, contents(), page_bytes, place)
    return table, Bundles(*np.array(rows, np.int64).reshape(-1, 2).T)


def _bundles(
    cards: Iterator[bytes], sizes: Ints, firsts: Ints, page_bytes: int
) -> Iterator[tuple[int, bytes]]:
    """Yield how many cards each bundle has, and its bytes."""
    filler, estimates = PageFiller(page_bytes), np.append(0, np.cumsum(sizes, dtype=np.int64))
    may_end = _ends(estimates, firsts, page_bytes)
    lines: list[bytes] = []

    def fill(counts: Ints) -> tuple[int, bytes]:
        """Fill a page with one of these numbers of cards. The first is 0, for none that fits."""
        chosen, content = filler.fill(
            estimates[at + counts],
            lambda place: bytes(deflate_compress(b"\n".join(lines[: counts[place]]), 6)),
        )
        return int(counts[chosen]), content

    at = 0
    while at < len(sizes):
        reach = int(estimates.searchsorted(estimates[at] + PAGES_IN_VIEW * page_bytes))
        room = MAX_BUNDLE_BYTES - MAX_INFLATED_BYTES - sum(map(len, lines)) - len(lines)
        while at + len(lines) < min(reach, len(sizes)) and room > 0:
            lines.append(bytes(deflate_decompress(next(cards), MAX_INFLATED_BYTES)))
            room -= len(lines[-1]) + 1
        ends = 1 + np.flatnonzero(may_end[at : at + len(lines)])
        count, content = fill(np.append(0, ends if len(ends) else len(lines)))
        if not count:  # The first document does not fit after all.
            count, content = fill(np.arange(len(lines) + 1))
        yield (count := max(1, count)), content
        del lines[:count]
        at += count


def _ends(estimates: Ints, firsts: Ints, page_bytes: int) -> Flags:
    """Mark the cards that may end a bundle: a document's last, and any of a long document."""
    bounds = np.append(firsts, len(estimates) - 1)
    is_long = BUNDLED_SHARE * np.diff(estimates[bounds]) > page_bytes
    may_end = np.repeat(is_long, np.diff(bounds))
    may_end[bounds[1:] - 1] = True
    return may_end
