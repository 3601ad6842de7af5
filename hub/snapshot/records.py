"""Cuts groups of lists into records that each nearly fill a page.

Small groups share a record. A large one has several, in the order that `tiers` gives.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from hushfind.hub.postings.codec import Lists
from hushfind.hub.snapshot.families import of_words
from hushfind.hub.snapshot.packing import PageFiller
from hushfind.hub.snapshot.postings import (
    NO_LISTS,
    Grouped,
    as_lists,
    end_to_end,
    gaps_of,
    list_columns,
    stretch,
)
from hushfind.hub.snapshot.tiers import Tiers
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import FIRST_PAIR, Ints, distinct, run_starts
from hushfind.snapshot.columns import pack_columns

SURELY_TOO_LARGE = 1.5  # Pages, by the estimate. Such a group is not tried as one record.


class Record(NamedTuple):
    """A row of the directory, and what it stands for."""

    group: int  # If it is shared, any number that parts its groups from the earlier ones.
    documents: int  # At least 1, or 0 if it is shared.
    content: bytes


class Cutter:
    """For one segment. A record has those of the `families`' pairs whose words it has."""

    def __init__(self, catalogue: Catalogue, families: Ints, page_bytes: int) -> None:
        self._families, self._page_bytes = np.asfortranarray(families), page_bytes
        self._tiers, self._filler = Tiers(catalogue), PageFiller(page_bytes)

    def records(self, batches: Iterable[Grouped]) -> Iterator[Record]:
        """Yield records in order of group. Groups that fill no page wait for the next batch."""
        groups, lists, last = NO_LISTS.keys, NO_LISTS, 0
        for batch in chain(batches, [None]):
            if batch:
                groups, lists = np.append(groups, batch.groups), end_to_end([lists, batch.lists])
            bounds, at = np.append(run_starts(groups), len(groups)), 0
            estimates = _estimates(lists)[bounds]
            least = 2 * self._page_bytes if batch else 0
            while estimates[-1] - estimates[at] > least:
                count, content = self._shared(lists, bounds[at:], estimates[at:])
                group = int(groups[bounds[at]])
                if count:
                    yield Record(_roundest(last, group), 0, content)
                else:
                    size = int(estimates[at + 1] - estimates[at])
                    yield from self._split(group, stretch(lists, *bounds[at : at + 2]), size)
                at += max(1, count)
                last = int(groups[bounds[at] - 1])
            groups, lists = groups[bounds[at] :], stretch(lists, bounds[at], len(groups))

    def _shared(self, lists: Lists, bounds: Ints, estimates: Ints) -> tuple[int, bytes]:
        """Return how many groups fit a page, and their record."""
        if estimates[1] - estimates[0] > SURELY_TOO_LARGE * self._page_bytes:
            return 0, b""
        return self._filler.fill(
            estimates, lambda count: self._content(stretch(lists, bounds[0], bounds[count]))
        )

    def _split(self, group: int, lists: Lists, size: int) -> Iterator[Record]:
        """Yield the records of a group that takes about `size` bytes."""
        keys, each = lists.keys.repeat(np.diff(lists.starts)), size / lists.starts[-1]
        places, bounds, counted = self._tiers.order(keys, lists.postings, self._page_bytes / each)
        filler, estimates, at = PageFiller(self._page_bytes), (bounds * each).astype(np.int64), 0

        def encode(count: int) -> bytes:
            own = np.sort(places[bounds[at] : bounds[at + count]])
            return self._content(as_lists(keys[own], lists.postings.part(own)))

        while at < len(counted):
            count, content = filler.fill(estimates[at:], encode)
            count = max(1, count)  # One long document may take several pages.
            yield Record(group, max(1, int(np.count_nonzero(counted[at : at + count]))), content)
            at += count

    def _content(self, lists: Lists) -> bytes:
        words = distinct(lists.keys[lists.keys >> 4 < FIRST_PAIR] >> 4)
        return pack_columns(list_columns(lists, of_words(self._families, words)))


def _estimates(lists: Lists) -> Ints:
    """Return about how many bytes the lists before each one take, and then all of them."""
    bits = np.log2(gaps_of(lists) + 1, dtype=np.float32)
    bits += (lists.postings.values > 1) * np.float32(2.5)
    sums = np.add.reduceat(bits, lists.starts[:-1]) + 2.5 * np.diff(lists.starts) + 28
    return np.append(0, np.cumsum(sums) / 8).astype(np.int64)


def _roundest(last: int, group: int) -> int:
    """Return the number above `last`, and up to `group`, that has the fewest bits to store."""
    spare = max(0, (last ^ group).bit_length() - 1)
    return group >> spare << spare
