"""Encodes a snapshot segment's postings as columns, reading the index a few lists at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hushfind.hub.postings import codec
from hushfind.index.postings import VALUE_BITS, Ints, Postings, run_starts
from hushfind.snapshot.columns import ColumnWriter, pack_columns

KEYS_AT_ONCE = 500

Batch = tuple[Ints, Postings]  # Whole lists end to end, after the key of each posting.


class IndexLists(NamedTuple):
    """The index's lists, and each passage's number in the segment, or 0 if it is not there."""

    keys: Ints
    read: Callable[[Sequence[int]], dict[int, bytes]]
    renumbered: Ints  # It ends in a 0, for passages that are newer than it.

    def postings(self, keys: Ints) -> Batch:
        """Return the segment's postings of these lists, and the key of each."""
        stored = self.read(wanted := keys.tolist())
        owners, postings = codec.decode_many([stored.get(key, b"") for key in wanted])
        passages = self.renumbered.take(postings.passages, mode="clip")
        # The segment's order is not the index's. Each posting is sorted as one number.
        numbers = owners << 32 | passages.astype(np.int64) << 8 | postings.values
        numbers = numbers if passages.all() else numbers[passages > 0]
        numbers.sort()
        masks = np.zeros(len(numbers), np.uint16)  # A snapshot has none.
        postings = Postings(numbers >> 8 & 0xFFFFFF, numbers.astype(np.uint8), masks)
        return keys.take(numbers >> 32), postings

    def batches(self) -> Iterator[Batch]:
        """Yield all the lists, a few at a time."""
        for start in range(0, len(self.keys), KEYS_AT_ONCE):
            yield self.postings(self.keys[start : start + KEYS_AT_ONCE])

    def without_dead_lists(self) -> "IndexLists":
        """Leave out the keys that only other documents have."""
        kept = [keys[run_starts(keys)] for keys, _ in self.batches()]
        return self._replace(keys=np.concatenate([self.keys[:0], *kept]))


def list_columns(keys: Ints, postings: Postings) -> tuple[Ints, Ints, Ints]:
    """Return each list's key and length, and each posting's gap. `keys` names each one's list."""
    starts = run_starts(keys)
    gaps = postings.passages - 1
    gaps[1:] -= postings.passages[:-1]
    gaps[starts] = postings.passages[starts] - 1
    return keys[starts], np.diff(starts, append=len(keys)), gaps


def packed(batches: Iterable[Batch], passage_count: int) -> bytes:
    """Return the file of lists that come in order of key."""
    gaps, values = ColumnWriter(passage_count), ColumnWriter((1 << VALUE_BITS) - 1)
    lists = [np.empty((2, 0), np.int64)]
    for owners, postings in batches:
        part_keys, part_counts, part_gaps = list_columns(owners, postings)
        lists.append(np.array([part_keys, part_counts]))
        gaps.extend(part_gaps)
        values.extend(postings.values)
    keys, counts = np.hstack(lists)
    return pack_columns(
        {"key_steps": np.diff(keys, prepend=0), "counts": counts, "gaps": gaps, "values": values}
    )
