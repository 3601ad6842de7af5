"""Lines up two versions: first their sections, then the lines of each, then what is left over.

As lines are only ever paired within one section, text that moves to another has changed.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.hub.history.alignment.dates import undated
from hushfind.hub.history.alignment.outline import CLUTTER, TITLE, Line
from hushfind.hub.history.alignment.sequences import pairs, stretches

REORDERED = "A list in another order"
LEAST_SHARE_ALIKE = 0.4

Lines = Sequence[Line]

# A line may break where there is no space, and then leaves one.
_SPACE_AT_BREAK = re.compile(r"(?<=[)/—\u3001-\u9fff，；：]) ")
_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_NUMBER = re.compile(r"^(?:[^\W\d]+\.? |§ ?)?(?:\(?(?:\d[\w.]*|\w{1,4}[\d.]*[.)])\)? )+")


class Difference(NamedTuple):
    """Neighbouring lines of one section that became others. Either side may be empty."""

    old: Lines
    new: Lines


def differences(old: Lines, new: Lines) -> Iterator[Difference]:
    """Yield what differs, in order. The lines that are in none are the same on both sides."""
    old_end, new_end = (sum(line.division is not CLUTTER for line in side) for side in (old, new))
    foot = _foot_length(old[:old_end], new[:new_end])
    old_body, new_body = old[: old_end - foot], new[: new_end - foot]
    before, after = _blocks(old_body, new_body), _blocks(new_body, old_body)
    keys = (_whole, _renumbered, _path, _name, _body)
    for gone, come, _ in stretches(before, after, pairs(before, after, *keys)):
        if len(gone) == len(come) and all(map(_are_one_section, gone, come)):
            for left, right in zip(gone, come, strict=True):
                yield from _within(left, right)
        else:
            yield from (Difference(part, []) for block in gone for part in _parts(block))
            yield from (Difference([], part) for block in come for part in _parts(block))
    yield from _within(old[old_end - foot : old_end], new[new_end - foot : new_end])
    yield from _within(old[old_end:], new[new_end:])


def words(lines: Lines) -> str:
    """Return what some lines say, however they are wrapped."""
    return " ".join([line.text for line in lines])


def say_the_same(old: Lines, new: Lines) -> bool:
    """Say whether lines differ only in where they break, be it within a word."""
    before, after = words(old), words(new)
    if LINE_END_HYPHEN in before or LINE_END_HYPHEN in after:
        before, after = (
            _HYPHEN.sub("", text.replace(LINE_END_HYPHEN, "-")) for text in (before, after)
        )
    return before == after or _SPACE_AT_BREAK.sub("", before) == _SPACE_AT_BREAK.sub("", after)


def by_section(lines: Lines) -> list[Lines]:
    """Divide lines where a section starts."""
    return [list(group) for _, group in groupby(lines, lambda line: line.division.block)]


def _foot_length(old: Lines, new: Lines) -> int:
    """Count the lines that close both versions, if a provision came or went just above them.

    They are the foot of the page, and have not moved from one provision to another.
    """

    def last_label(lines: Lines) -> str | None:
        return next(filter(None, (line.division.place.label for line in reversed(lines))), None)

    def closing(lines: Lines) -> Iterator[str]:
        for line, above in pairwise(reversed(lines)):
            opens_provision = line.division.place.label and line.division is not above.division
            if line.level or line.item or opens_provision:
                return
            yield undated(line.text)

    if last_label(old) == last_label(new):
        return 0
    return sum(takewhile(bool, map(str.__eq__, closing(old), closing(new))))


def _blocks(lines: Lines, others: Lines) -> list[Lines]:
    """Return the lines of each section. One that only this version tells apart is not divided off.

    Whether a number opens a provision depends on its neighbours, which may be all that changed.
    """
    texts = {line.text for line in others}
    labels = {None, *(line.division.place.label for line in others)}
    blocks: list[list[Line]] = []
    for block in by_section(lines):
        first = block[0]
        is_new = not first.level and first.division.place.label not in labels
        if blocks and is_new and first.text in texts and _NUMBER.match(first.text):
            blocks[-1] += block
        else:
            blocks.append(list(block))
    return list(blocks)


def _whole(block: Lines) -> Hashable:
    return _path(block), words(block)


def _renumbered(block: Lines) -> Hashable:
    """Return what a numbered provision says without its number."""
    if not block[0].division.place.label:
        return None
    return tuple(_NUMBER.sub("", line.text) for line in block)


def _path(block: Lines) -> Hashable:
    place = block[0].division.place
    return place.label or (_name(block), *place.headings)


def _name(block: Lines) -> Hashable:
    return block[0].division.place.section or block[0].division.block


def _body(block: Lines) -> Hashable:
    return words(block[1:]) or None


def _are_one_section(old: Lines, new: Lines) -> bool:
    """Say whether two sections in the same position are worth comparing line by line."""
    labels = {block[0].division.place.label for block in (old, new)} - {None}
    return len(labels) < 2 or _are_alike(old, new)


def _are_alike(old: Lines, new: Lines) -> bool:
    before, after = set(words(old).split()), set(words(new).split())
    return 2 * len(before & after) >= LEAST_SHARE_ALIKE * (len(before) + len(after))


def _within(old: Lines, new: Lines) -> Iterator[Difference]:
    if len(old) == len(new) and all(a.key() == b.key() for a, b in zip(old, new, strict=True)):
        return
    _mark_reordered(old, new)
    paired = pairs(old, new, _frame, _settled, _text)
    for gone, come, is_pair in stretches(old, new, paired):
        if is_pair and gone[0].key() == come[0].key():
            continue
        if say_the_same(gone, come):
            yield Difference(gone, come)
        else:
            yield from _divided(gone, come)


def _frame(line: Line) -> Hashable:
    """Pair first the lines that lists and tables stand under, so that it is items that move."""
    is_content = line.item or (line.columns is not None and not line.is_header)
    return None if is_content else line.key()


def _settled(line: Line) -> Hashable:
    return None if line.minor == REORDERED else line.key()


def _text(line: Line) -> Hashable:
    return None if line.minor == REORDERED else line.text


def _mark_reordered(old: Lines, new: Lines) -> None:
    """Mark the items that only moved within their unordered list."""
    earlier = _lists(old)
    for name, after in _lists(new).items():
        before = earlier.get(name, [])
        kept = pairs(before, after, _item)
        moved: list[list[Lines]] = [[], []]
        for gone, come, is_pair in stretches(before, after, kept):
            if not is_pair:
                moved[0] += gone
                moved[1] += come
        both = Counter(map(_item, moved[0])) & Counter(map(_item, moved[1]))
        for items in moved:
            left = both.copy()
            for item in items:
                if left[key := _item(item)]:
                    left[key] -= 1
                    for line in item:
                        line.minor = REORDERED


def _lists(block: Lines) -> dict[Hashable, Sequence[Lines]]:
    """Return a section's unordered lists, each known by the line that it stands under."""
    found: dict[Hashable, Sequence[Lines]] = {}
    seen = Counter[str]()
    for at, line in enumerate(block):
        if line.items and line.items[-1][-1].at <= block[-1].at:
            above = block[at - 1].text if at and line.division is block[at - 1].division else ""
            seen[above] += 1
            found[above, seen[above]] = line.items
    return found


def _item(item: Lines) -> Hashable:
    return tuple(line.key() for line in item)


def _divided(old: Lines, new: Lines) -> Iterator[Difference]:
    """Divide a stretch that changed, so that each provision and row meets its counterpart."""
    before, after = _provisions(old), _provisions(new)
    if len(before) == len(after) == 1 and _kind(old[0]) == _kind(new[0]):
        yield Difference(old, new)
        return
    paired = [
        (left, right)
        for left, right in pairs(before, after, _unnumbered, _known_as)
        if before[left][0].columns is not None or _are_alike(before[left], after[right])
    ]
    for gone, come, _ in stretches(before, after, paired):
        left, right = (_parts([line for each in side for line in each]) for side in (gone, come))
        for removed, added, _ in stretches(left, right, pairs(left, right, _pairable)):
            if len(removed) == len(added) == 1 and _pairable(removed[0]) == _pairable(added[0]):
                yield Difference(removed[0], added[0])
            else:
                yield from (Difference(part, []) for part in removed)
                yield from (Difference([], part) for part in added)


def _kind(line: Line) -> Hashable:
    return line.minor, line.columns is not None, line.division is TITLE


def _pairable(part: Lines) -> Hashable:
    return _kind(part[0])


def _provisions(lines: Lines) -> list[Lines]:
    def provision(line: Line) -> Hashable:
        return id(line.division), line.minor, line.columns is not None and line.at + 1

    return [list(group) for _, group in groupby(lines, provision)]


def _parts(lines: Lines) -> list[Lines]:
    """Divide lines into what may be one hunk: a row, or lines of one section and of one kind."""

    def part(line: Line) -> Hashable:
        return line.division.block, _kind(line), line.columns is not None and line.at + 1

    return [list(group) for _, group in groupby(lines, part)]


def _unnumbered(provision: Lines) -> Hashable:
    if provision[0].minor == REORDERED:
        return None
    return _kind(provision[0]), _NUMBER.sub("", words(provision))


def _known_as(provision: Lines) -> Hashable:
    first = provision[0]
    name = first.division.place.label if first.columns is None else first.text.partition("\t")[0]
    return _kind(first), name
