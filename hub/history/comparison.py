"""What really changed between two texts: the hunks that are left once noise is taken out."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hushfind.hub.documents.store import fingerprint
from hushfind.hub.history.alignment import Edit, edits
from hushfind.hub.history.noise import plain, unordered
from hushfind.wire.changes import Hunk
from hushfind.wire.documents import Document
from hushfind.wire.search import MAX_PHRASE_TERMS

CONTEXT_CHARACTERS = 400
FIGURE_REACH_LINES = 20

_FIGURE = re.compile(r"[\W\d]+|[^:]{1,40}: .{0,8}\d.{0,20}")  # Bare, or `Fee: $100`.


class Found(NamedTuple):
    """A hunk, and a hash (sign) of each line's edit, the same on whatever page it is made."""

    hunk: Hunk
    signs: list[int]


class Side:
    """One version's title and lines, as they were seen at some time."""

    def __init__(self, document: Document | None, seen_at: float) -> None:
        self.lines = lines_of(document)
        self._seen_at = seen_at

    def key(self, at: int) -> str:
        """Return what a line says. A figure says it of the text that it stands under."""
        line = plain(self.lines[at], self._seen_at)
        if not _FIGURE.fullmatch(line):
            return unordered(line)
        above = range(at - 1, max(-1, at - FIGURE_REACH_LINES), -1)
        heading = next((each for each in above if not _FIGURE.fullmatch(self.lines[each])), at)
        place = "" if ":" in line else at - heading  # With no name, its place says what it is.
        return f"{plain(self.lines[heading], self._seen_at)[-100:]}\n{place}\n{line}"

    def words(self, start: int, end: int) -> list[str]:
        """Return the words of some lines, however they were wrapped."""
        return " ".join(plain(line, self._seen_at) for line in self.lines[start:end]).split()


def lines_of(document: Document | None) -> list[str]:
    """Return what is compared: the title, unless the text opens with it, and the text."""
    if document is None:
        return []
    lines = [" ".join(words) for line in document.text.split("\n") if (words := line.split())]
    return lines if document.title in ("", *lines[:1]) else [document.title, *lines]


def compare(old: Side, new: Side) -> list[Found]:
    """Return the hunks that say something. A line that was only moved is in none."""
    changed = [
        edit
        for edit in edits(old.lines, new.lines)
        if old.words(edit.old_start, edit.old_end) != new.words(edit.new_start, edit.new_end)
    ]
    old_keys = {at: old.key(at) for edit in changed for at in range(edit.old_start, edit.old_end)}
    new_keys = {at: new.key(at) for edit in changed for at in range(edit.new_start, edit.new_end)}
    moved = Counter(old_keys.values()) & Counter(new_keys.values())
    removed, added = _unmoved(old_keys, moved), _unmoved(new_keys, moved)
    return [found for edit in changed for found in _hunks(old, new, edit, removed, added)]


def _unmoved(keys: dict[int, str], moved: Counter[str]) -> dict[int, str]:
    left, kept = moved.copy(), {}
    for at, key in keys.items():
        if left[key]:
            left[key] -= 1
        elif key:
            kept[at] = key
    return kept


def _hunks(
    old: Side, new: Side, edit: Edit, removed: dict[int, str], added: dict[int, str]
) -> Iterator[Found]:
    gone = [at for at in range(edit.old_start, edit.old_end) if at in removed]
    come = [at for at in range(edit.new_start, edit.new_end) if at in added]
    if not (gone or come):
        return
    side, places = (new, come) if come else (old, gone)
    before = " ".join(side.lines[max(0, places[0] - MAX_PHRASE_TERMS) : places[0]])
    after = " ".join(side.lines[places[-1] + 1 : places[-1] + 1 + MAX_PHRASE_TERMS])
    hunk = Hunk(
        before=" ".join(before[-CONTEXT_CHARACTERS:].split()[-MAX_PHRASE_TERMS:]),
        removed=[old.lines[at] for at in gone],
        added=[new.lines[at] for at in come],
        after=" ".join(after[:CONTEXT_CHARACTERS].split()[:MAX_PHRASE_TERMS]),
    )
    signs = [f"-{removed[at]}" for at in gone] + [f"+{added[at]}" for at in come]
    yield Found(hunk, list(map(fingerprint, signs)))
