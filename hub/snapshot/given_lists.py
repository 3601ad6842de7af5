"""Chooses the lists that a small collection's directory gives visitors in advance.

A round has fewer reads than a long question has words. With the commonest words at hand, the reads
go to the others. In a larger collection so few bytes would hold only a handful of words.
"""

import numpy as np

from hushfind.hub.snapshot.families import BYTES_PER_LIST, BYTES_PER_POSTING, Placement
from hushfind.hub.snapshot.postings import IndexLists
from hushfind.index.postings import Flags

GIVEN_BYTES = 700_000  # As estimated. They then take about 430 kB, which is less than a round.
LEAST_SHARE = 0.2  # Of all the words' lists.


def mark_given(source: IndexLists, placed: Placement, most_bytes: int) -> Flags:
    """Mark those of the placed lists that are given: the largest groups that are no copies."""
    if LEAST_SHARE * BYTES_PER_POSTING * source.sizes.sum() > most_bytes:
        return np.zeros(len(placed.groups), bool)
    groups, owners = np.unique(placed.groups, return_inverse=True)
    sizes = np.bincount(owners, BYTES_PER_POSTING * source.sizes[placed.places] + BYTES_PER_LIST)
    order = np.argsort(-sizes, kind="stable")
    order = order[~np.isin(groups[order], placed.copied)]
    return np.isin(owners, order[np.cumsum(sizes[order]) <= most_bytes])
