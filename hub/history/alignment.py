"""Lines up two sequences, of lines or of words, in little more than linear time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

MAX_CELLS = 400_000_000  # Of an exact comparison, which takes a bit of memory for each.


class Edit(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def edits(old: Sequence[str], new: Sequence[str]) -> list[Edit]:
    """Return what differs, in order. Between two edits there is always something unchanged."""
    numbers: dict[str, int] = {}
    left, right = ([numbers.setdefault(each, len(numbers)) for each in side] for side in (old, new))
    found, old_at, new_at = [], 0, 0
    for old_start, new_start, size in [*_common(left, right), (len(left), len(right), 0)]:
        if (old_start, new_start) != (old_at, new_at):
            found.append(Edit(old_at, old_start, new_at, new_start))
        old_at, new_at = old_start + size, new_start + size
    return found


def _common(old: list[int], new: list[int]) -> Iterator[tuple[int, int, int]]:
    """Yield stretches that are the same: anchors, and what an exact comparison finds between."""
    old_at = new_at = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        while old_at < old_end and new_at < new_end and old[old_at] == new[new_at]:
            yield old_at, new_at, 1
            old_at, new_at = old_at + 1, new_at + 1
        if 0 < (old_end - old_at) * (new_end - new_at) <= MAX_CELLS:
            for block in LCSseq.editops(
                old[old_at:old_end], new[new_at:new_end]
            ).as_matching_blocks():
                if block.size:
                    yield old_at + block.a, new_at + block.b, block.size
        if old_end < len(old):
            yield old_end, new_end, 1
        old_at, new_at = old_end + 1, new_end + 1


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Return the longest run, in order on both sides, of items that each side has just once."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if new_counts[item] == old_counts[item] == 1}
    pairs = [(at, places[item]) for at, item in enumerate(old) if item in places]
    ends: list[int] = []  # For each length, the pair that ends the best run of it.
    before = []
    for index, (_, place) in enumerate(pairs):
        length = bisect_left(ends, place, key=lambda each: pairs[each][1])
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    run, index = [], ends[-1] if ends else -1
    while index >= 0:
        run.append(pairs[index])
        index = before[index]
    return run[::-1]
