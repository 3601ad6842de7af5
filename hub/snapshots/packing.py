"""Lays cards out in equal pages, wasting little, so that one read gets a whole card."""

from bisect import bisect_left, insort
from collections import defaultdict

import numpy as np

from hushfind.postings import Ints


def pack(sizes: Ints, page_bytes: int) -> Ints:
    """Return each card's offset in the table. The largest go first, each where it fits best.

    Only a card that is larger than a page spans two.
    """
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
