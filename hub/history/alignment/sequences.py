"""Lines up two sequences, of lines or of words, in little more than linear time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import LCSseq

MAX_CELLS = 400_000_000  # Of an exact comparison, which takes a bit of memory for each.

Item = TypeVar("Item")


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


def pairs(
    old: Sequence[Item], new: Sequence[Item], *keys: Callable[[Item], Hashable]
) -> list[tuple[int, int]]:
    """Return the places of the items that correspond, in order.

    Items are paired by the first key, those that are left between two pairs by the second, and so
    on. An item whose key is None is not paired by it.
    """
    if not (old and new and keys):
        return []
    found, old_at, new_at = [], 0, 0
    equal = _equal(list(map(keys[0], old)), list(map(keys[0], new)))
    for old_end, new_end in [*equal, (len(old), len(new))]:
        if old_at < old_end and new_at < new_end:
            between = pairs(old[old_at:old_end], new[new_at:new_end], *keys[1:])
            found += [(old_at + left, new_at + right) for left, right in between]
        found.append((old_end, new_end))
        old_at, new_at = old_end + 1, new_end + 1
    return found[:-1]


def stretches(
    old: Sequence[Item], new: Sequence[Item], paired: list[tuple[int, int]]
) -> Iterator[tuple[Sequence[Item], Sequence[Item], bool]]:
    """Yield each pair, with True, and what lies between two pairs, with False."""
    old_at = new_at = 0
    for old_end, new_end in [*paired, (len(old), len(new))]:
        if old_at < old_end or new_at < new_end:
            yield old[old_at:old_end], new[new_at:new_end], False
        old_at, new_at = old_end + 1, new_end + 1
        if old_end < len(old):
            yield old[old_end:old_at], new[new_end:new_at], True


def _equal(old: list[Hashable], new: list[Hashable]) -> list[tuple[int, int]]:
    numbers = {key: at for at, key in enumerate(old) if key is not None}
    shared = {key: numbers[key] for key in new if key in numbers}
    if not shared:
        return []
    left, right = ([at for at, key in enumerate(side) if key in shared] for side in (old, new))
    in_place = [(at, at) for at in left if old[at] == new[at]] if len(old) == len(new) else []
    if len(in_place) == min(len(left), len(right)):
        return in_place
    common = _common([shared[old[at]] for at in left], [shared[new[at]] for at in right])
    found = [(left[a + step], right[b + step]) for a, b, size in common for step in range(size)]
    # When two values swap, it is they that changed, and not the names between them that moved.
    return found if len(found) > len(in_place) else in_place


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
    unique = [(at, places[item]) for at, item in enumerate(old) if item in places]
    ends: list[int] = []  # For each length, the pair that ends the best run of it.
    before = []
    for index, (_, place) in enumerate(unique):
        length = bisect_left(ends, place, key=lambda each: unique[each][1])
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    run, index = [], ends[-1] if ends else -1
    while index >= 0:
        run.append(unique[index])
        index = before[index]
    return run[::-1]
