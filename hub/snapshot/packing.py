"""Lays cards out in equal pages, wasting little, so that one read gets a whole card."""

from bisect import bisect_left, insort
from collections import defaultdict

import numpy as np

from hushfind.index.postings import Ints

# With so many cards to a page, keeping their order wastes little and makes offsets cost nothing.
ORDERED_CARDS_PER_PAGE = 5


def pack(sizes: Ints, page_bytes: int) -> Ints:
    """Return each card's offset in the table. Only a card that is larger than a page spans two."""
    is_roomy = page_bytes >= ORDERED_CARDS_PER_PAGE * sizes.mean()
    return (_in_order if is_roomy else _best_fit)(sizes, page_bytes)


def _in_order(sizes: Ints, page_bytes: int) -> Ints:
    offsets, end = np.empty(len(sizes), np.int64), 0
    for card, size in enumerate(sizes.data):
        room = -end % page_bytes
        offsets[card] = start = end + room if size > room else end
        end = start + size
    return offsets


def _best_fit(sizes: Ints, page_bytes: int) -> Ints:
    """The largest go first, each where it fits best."""
    offsets = np.zeros(len(sizes), np.int64)
    gaps: defaultdict[int, list[int]] = defaultdict(list)  # By size, where they start.
    gap_sizes: list[int] = []
    end = 0
    for card in np.argsort(-sizes, kind="stable").tolist():
        size = int(sizes[card])
        if (at := bisect_left(gap_sizes, size)) < len(gap_sizes):
            room = gap_sizes[at]
            start = gaps[room].pop()
            if not gaps[room]:
                del gap_sizes[at]
        else:
            start, room = end, -(-size // page_bytes) * page_bytes
            end += room
        offsets[card] = start
        if not gaps[room - size]:
            insort(gap_sizes, room - size)
        gaps[room - size].append(start + size)
    return offsets
