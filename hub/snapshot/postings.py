"""Encodes a snapshot segment's postings as columns, reading the index a few lists at a time."""

import mmap
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from hushfind.hub.postings import codec
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import (
    NO_POSTINGS,
    Ints,
    Postings,
    distinct,
    is_expansion,
    run_starts,
    runs,
)

KEYS_AT_ONCE = 500  # While their sizes are not known.
POSTINGS_AT_ONCE = 500_000
POSTINGS_PER_KEY = 50  # A list takes about as much memory as so many postings.

NO_LISTS = Lists(
    np.empty(0, np.int64),
    np.zeros(1, np.int64),
    NO_POSTINGS._replace(passages=np.empty(0, np.int32)),
)
NO_FAMILIES = np.empty((0, 2), np.int64)

Read = Callable[[Sequence[int]], dict[int, bytes]]


class Grouped(NamedTuple):
    """Whole groups, in order. A group is the lists that one search is likely to need together."""

    groups: Ints  # For each list.
    lists: Lists


class IndexLists:
    """Those of the index's lists that a segment has.

    Each is needed twice or more, so it is copied to a file in `folder`, which is quicker to read.
    `renumbered` has each passage's number in the segment, or 0 if it is not there. It ends in a 0,
    for passages that are newer than it. Its second row is for the lists of expansions.
    """

    def __init__(self, keys: Ints, read: Read, renumbered: Ints, folder: Path) -> None:
        self._renumbered = renumbered
        sizes, lengths = np.zeros((2, len(keys)), np.int32)
        with TemporaryFile(dir=folder) as file:
            for start in range(0, len(keys), KEYS_AT_ONCE):
                some = slice(start, start + KEYS_AT_ONCE)
                stored = read(wanted := keys[some].tolist())
                encoded = [stored.get(key, b"") for key in wanted]
                owners, postings = self._decoded(keys[some], encoded)
                sizes[some] = np.bincount(owners[postings.passages > 0], minlength=len(wanted))
                lengths[some] = list(map(len, encoded))
                file.writelines(compress(encoded, sizes[some].tolist()))
            file.write(b"\0")  # An empty file cannot be mapped.
            file.flush()
            self._copies = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.keys, self.sizes = keys[sizes > 0], sizes[sizes > 0]
        self._bounds = np.cumsum(np.insert(lengths[sizes > 0], 0, 0), dtype=np.int64)

    def lists(self, keys: Ints) -> Lists:
        """Return some of the lists."""
        places = self.keys.searchsorted(keys)
        spans = map(slice, self._bounds[places].tolist(), self._bounds[places + 1].tolist())
        owners, (passages, values, _) = self._decoded(keys, [self._copies[at] for at in spans])
        # The segment's order is not the index's. Each posting is sorted as one number.
        numbers = owners << 32 | passages.astype(np.int64) << 8 | values
        numbers = numbers if passages.all() else numbers[passages > 0]
        numbers.sort()
        starts = numbers.searchsorted(np.arange(len(keys) + 1) << 32)
        return Lists(keys, starts, unmasked(numbers >> 8 & 0xFFFFFF, numbers))

    def batches(self, groups: Ints, places: Ints) -> Iterator[Grouped]:
        """Yield the lists at these places of `keys`. `groups` has the group of each, in order."""
        cuts = run_starts(np.cumsum(self.sizes[places] + POSTINGS_PER_KEY) // POSTINGS_AT_ONCE)
        for start, end in pairwise([*np.unique(groups.searchsorted(groups[cuts])), len(groups)]):
            yield Grouped(groups[start:end], self.lists(self.keys[places[start:end]]))

    def _decoded(self, keys: Ints, encoded: list[bytes]) -> tuple[Ints, Postings]:
        owners, postings = codec.decode_many(encoded)
        passages = self._renumbered[0].take(postings.passages, mode="clip")
        if (expansions := is_expansion(keys)).any():
            own = expansions[owners]
            passages[own] = self._renumbered[1].take(postings.passages[own], mode="clip")
        return owners, postings._replace(passages=passages)


def unmasked(passages: Ints, values: Ints) -> Postings:
    """Return postings without masks, as a snapshot's are. A value is its number's lowest byte."""
    return Postings(
        passages.astype(np.int32), values.astype(np.uint8), np.zeros(len(values), np.uint16)
    )


def as_lists(keys: Ints, postings: Postings) -> Lists:
    """Return lists that lie end to end, given the key of each posting."""
    starts = run_starts(keys)
    return Lists(keys[starts], np.append(starts, len(keys)), postings)


def stretch(lists: Lists, start: int, end: int) -> Lists:
    """Return consecutive lists, without copying their postings."""
    starts = lists.starts[start : end + 1]
    postings = lists.postings.part(slice(starts[0], starts[-1]))
    return Lists(lists.keys[start:end], starts - starts[0], postings)


def picked(lists: Lists, places: Ints) -> Lists:
    """Return the lists at these places."""
    counts = np.diff(lists.starts)[places]
    postings = lists.postings.part(runs(lists.starts[places], counts))
    return Lists(lists.keys[places], np.append(0, np.cumsum(counts)), postings)


def end_to_end(parts: list[Lists]) -> Lists:
    """Return the lists of all the parts."""
    counts = np.concatenate([np.diff(part.starts) for part in parts])
    postings = Postings(*map(np.concatenate, zip(*(p.postings for p in parts), strict=True)))
    keys = np.concatenate([part.keys for part in parts])
    return Lists(keys, np.append(0, np.cumsum(counts)), postings)


def gaps_of(lists: Lists) -> Ints:
    """Return each posting's passage, less its list's previous passage or 0, less 1."""
    passages, firsts = lists.postings.passages, lists.starts[:-1]
    gaps = passages - 1
    gaps[1:] -= passages[:-1]
    gaps[firsts] = passages[firsts] - 1
    return gaps


def list_columns(lists: Lists, families: Ints) -> dict[str, Ints]:
    """Return the columns of some lists, and of (word, stem) pairs in order of word.

    A list that is given twice is stored once.
    """
    if (lists.keys[1:] <= lists.keys[:-1]).any():
        lists = picked(lists, np.unique(lists.keys, return_index=True)[1])
    keys, counts, named = lists.keys, np.diff(lists.starts), {}
    if len(families):
        # A pair names its terms by the places of their keys, so some need an empty list.
        empty = np.setdiff1d(distinct(families), distinct(keys >> 4), assume_unique=True) << 4
        at = keys.searchsorted(empty)
        keys, counts = np.insert(keys, at, empty), np.insert(counts, at, 0)
        words, stems = keys.searchsorted(families.T << 4)
        named = {"word_steps": np.diff(words, prepend=0), "stems": stems}
    postings = {"gaps": gaps_of(lists), "values": lists.postings.values}
    return {"key_steps": np.diff(keys, prepend=0), "counts": counts, **postings, **named}
