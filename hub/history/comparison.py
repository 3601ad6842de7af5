"""Every difference between two versions, as hunks that say where in the document they are.

A hunk is called minor here only for what the structure shows. `classification` reads its words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.history.alignment.differences import (
    REORDERED,
    Difference,
    Lines,
    by_section,
    differences,
    say_the_same,
    words,
)
from hushfind.hub.history.alignment.outline import (
    CLUTTER,
    IGNORED,
    MAX_NAME_LENGTH,
    Line,
    enclosing,
    outline,
    tidied,
)
from hushfind.hub.history.alignment.sequences import pairs, stretches
from hushfind.structure.digest import digest
from hushfind.system.garbage import collector_paused
from hushfind.wire.changes import EditKind, Hunk, Place
from hushfind.wire.documents import Document
from hushfind.wire.search import MAX_PHRASE_TERMS

CONTEXT_CHARACTERS = 400
MAX_VALUE_WORDS = 3
MAX_NAME_WORDS = 8
LINK_NOISE = "A link's session, tracking or generated part"
REWRAPPED = "Line breaks"

_GENERATED = re.compile(r"\d{5,}|(?=[a-f]{0,7}\d)[\da-f][\da-f-]{7,}|id-?\d+$", re.IGNORECASE)


@collector_paused()
def compare(old: Document | None, new: Document | None) -> list[Hunk]:
    """Return what differs, in order. None is a document that is not there."""
    if not (old and new):
        return _whole(new or old or Document(text=""), "added" if new else "removed")
    is_reread = old.structured != new.structured
    if is_reread and old.text.split() == new.text.split():
        return []
    before, after = outline(old, is_reread), outline(new, is_reread)
    found = located(before, after)
    if (hunks := [hunk for _, held in found for hunk in held]) or is_reread:
        return hunks
    if found:
        gone, come = found[0][0]
        return [_of_lines(gone, come, _place(come), minor=REWRAPPED)]
    if digest(old) == digest(new):
        return []
    return [_of_lines(before[:1], after[:1], Place(), "moved")]


def located(old: Lines, new: Lines) -> list[tuple[Difference, list[Hunk]]]:
    """Return each difference with its hunks. One that is only wrapped in another way has none."""
    found = [(each, list(_hunks(each, old, new))) for each in _rejoined(differences(old, new))]
    lone = [
        hunk
        for _, hunks in found
        for hunk in hunks
        if hunk.kind == "text" and not (hunk.minor or hunk.column or (hunk.removed and hunk.added))
    ]
    moved = {tuple(hunk.removed) for hunk in lone} & {tuple(hunk.added) for hunk in lone}
    for hunk in lone:
        if tuple(hunk.removed or hunk.added) in moved:
            hunk.kind = "moved"
    return found


def _rejoined(found: Iterable[Difference]) -> Iterator[Difference]:
    """Join differences that touch, if together they say the same.

    A new line break can put a number at the start of a line, which then seems to open a provision.
    """
    runs: list[list[Difference]] = []
    old_at = new_at = 0
    for each in found:
        gone, come = each
        same = come[0].at - new_at if come else gone[0].at - old_at
        if same or not runs or any(line.minor for line in (*gone[:1], *come[:1])):
            runs.append([])
        runs[-1].append(each)
        old_at, new_at = old_at + same + len(gone), new_at + same + len(come)
    for run in runs:
        whole = Difference(*([line for each in run for line in each[side]] for side in (0, 1)))
        is_plain = not any(line.columns is not None for side in whole for line in side)
        yield from [whole] if run[1:] and is_plain and say_the_same(*whole) else run


def _whole(document: Document, side: str) -> list[Hunk]:
    lines = [line for line in outline(document) if line.division is not CLUTTER]
    return [
        Hunk.model_validate(vars(_place(block)) | {side: [line.text for line in block]})
        for block in by_section(lines)
    ] or [Hunk()]


def _hunks(difference: Difference, old: Lines, new: Lines) -> Iterator[Hunk]:
    gone, come = difference
    lines, side = (come, new) if come else (gone, old)
    place, is_reworded = _place(lines), not say_the_same(gone, come)
    minor = _minor(gone, come)
    if is_reworded and gone and come and come[0].columns and not come[0].is_header:
        yield from _cells(gone[0], come[0], place, minor)
    elif is_reworded or _shapes(gone) != _shapes(come):
        kind: EditKind = "text" if is_reworded and minor != REORDERED else "moved"
        hunk = _of_lines(gone, come, place, kind, minor)
        first, end = lines[0].at, lines[-1].at + 1
        hunk.before, hunk.after = _context(_near(side, first - 1, -1), _near(side, end, 1))
        if gone and len(come) == 1 and first and _is_value_of(come[0], side[first - 1]):
            hunk.row = side[first - 1].text.rstrip(": ")
        yield hunk
    if gone and come:
        minor = minor if come[0].minor else None  # An ignored part excuses only its own text.
        yield from _strikes(gone, come, place, minor, is_reworded)
        yield from _links(gone, come, place, minor, is_reworded)


def _place(lines: Lines) -> Place:
    place = enclosing(lines[0], lines[-1])
    return (
        place.model_copy(update={"row": lines[0].row}) if lines[0].row and not lines[1:] else place
    )


def _minor(old: Lines, new: Lines) -> str | None:
    """Return the reason that all the lines give. Text that leaves the content is news."""
    lines = [*new, *old]
    if all(line.minor for line in lines):
        return lines[0].minor
    if words(old) == words(new) or all(line.unignored is None for line in lines):
        return None
    before, after = (
        "".join("".join((line.unignored or line.text).split()) for line in side)
        for side in (old, new)
    )
    return IGNORED if before == after else None


def _shapes(lines: Lines) -> list[tuple[object, str]]:
    return [(shape, line.text.partition(" ")[0]) for line in lines if (shape := line.shape())]


def _is_value_of(line: Line, above: Line) -> bool:
    """Say whether a line is a bare value, such as an amount, under a line that names it."""
    return (
        line.text.count(" ") < MAX_VALUE_WORDS
        and above.text.count(" ") < MAX_NAME_WORDS
        and len(above.text) <= MAX_NAME_LENGTH
        and line.division is above.division
        and not (
            line.division.place.label and above.text.rstrip(".").endswith(line.division.place.label)
        )
        and not (line.shape() or above.level or above.columns is not None)
        and (above.text.endswith(":") or (above.text[0].isupper() and not line.text[0].isupper()))
    )


def _of_lines(
    old: Lines, new: Lines, place: Place, kind: EditKind = "text", minor: str | None = None
) -> Hunk:
    removed, added = [line.text for line in old], [line.text for line in new]
    return Hunk(**vars(place), removed=removed, added=added, kind=kind, minor=minor)


def _of_part(
    old: str, new: str, around: tuple[str, str], place: Place, kind: EditKind, minor: str | None
) -> Hunk:
    """Return the hunk of a cell, a strike or a link, whose context is the rest of its line."""
    before, after = _context(*around)
    removed, added = [old] if old else [], [new] if new else []
    return Hunk(
        **vars(place),
        before=before,
        removed=removed,
        added=added,
        after=after,
        kind=kind,
        minor=minor,
    )


def _near(lines: Lines, at: int, step: int) -> str:
    texts, size = [], 0
    while 0 <= at < len(lines) and size < CONTEXT_CHARACTERS:
        text = lines[at].text
        texts.append(text[:CONTEXT_CHARACTERS] if step > 0 else text[-CONTEXT_CHARACTERS:])
        size, at = size + len(text) + 1, at + step
    return " ".join(texts[::step])


def _context(before: str, after: str) -> tuple[str, str]:
    return (
        " ".join(before[-CONTEXT_CHARACTERS:].rsplit(None, MAX_PHRASE_TERMS)[-MAX_PHRASE_TERMS:]),
        " ".join(after[:CONTEXT_CHARACTERS].split(None, MAX_PHRASE_TERMS)[:MAX_PHRASE_TERMS]),
    )


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT_CHARACTERS) : start], text[end : end + CONTEXT_CHARACTERS]


def _cells(old: Line, new: Line, place: Place, minor: str | None) -> Iterator[Hunk]:
    before, after = (
        list(zip_longest(line.columns or (), line.text.split("\t"), fillvalue=""))
        for line in (old, new)
    )
    # Columns are paired by their headings, unless that would hide a row that changed.
    paired = pairs(before, after, lambda cell: cell[0] or None)
    if sorted(old.columns or ()) == sorted(new.columns or ()):
        paired = []
    start = number = 0
    for gone, come, _ in stretches(before, after, paired):
        for (old_name, was), (name, now) in zip_longest(gone, come, fillvalue=("", "")):
            number += 1
            if was != now:
                # An old heading is earlier text, so it goes only with a value that has gone too.
                column = name or (not now and old_name) or f"Column {number}"
                cell = place.model_copy(update={"column": column})
                around = _around(new.text, start, start + len(now))
                yield _of_part(was, now, around, cell, "text", minor)
            start += len(now) + 1


def _strikes(
    old: Lines, new: Lines, place: Place, minor: str | None, is_reworded: bool
) -> Iterator[Hunk]:
    if not any(line.struck for line in (*old, *new)):
        return
    before, after, text = _struck(old, is_reworded), _struck(new, is_reworded), tidied(words(new))
    for _, part in (after - before).elements():
        start = max(0, text.find(part))
        yield _of_part(part, "", _around(text, start, start + len(part)), place, "struck", minor)
    for _, part in (before - after).elements():
        if (start := text.find(part)) >= 0:
            around = _around(text, start, start + len(part))
            yield _of_part("", part, around, place, "unstruck", minor)


def _struck(lines: Lines, is_reworded: bool) -> Counter[tuple[int, str]]:
    found, start = Counter[tuple[int, str]](), 0
    for line in lines:
        found.update((0 if is_reworded else start + at, part) for at, part in line.struck)
        start += len("".join(line.text.split()))
    return found


def _links(
    old: Lines, new: Lines, place: Place, minor: str | None, is_reworded: bool
) -> Iterator[Hunk]:
    before, after = ([link for line in side for link in line.links] for side in (old, new))
    if before == after:
        return
    text, paired = words(new), pairs(before, after, lambda link: link, lambda link: link[0])
    for gone, come, is_pair in stretches(before, after, paired):
        if is_reworded and not is_pair:  # The link came or went with its words.
            continue
        for (old_name, was), (name, now) in zip_longest(gone, come, fillvalue=("", "")):
            if was != now:
                end = max(0, text.find(name or old_name)) + len(name or old_name)
                reason = minor or (LINK_NOISE if _target(was) == _target(now) else None)
                yield _of_part(was, now, _around(text, end, end), place, "link", reason)


def _target(url: str) -> tuple[str, str]:
    page, _, fragment = url.partition("#")
    return duplicate_key(page), _GENERATED.sub("*", fragment)
