"""How much of the log has been read."""

from collections.abc import Sequence
from typing import NamedTuple

from hushfind.wire.changes import Change, LogFile

MAX_KEYS = 10_000

Range = tuple[int, int]
"""The first and the last of some ids."""
Keys = dict[str, int]
"""The ids that the latest changes had, by their keys."""


class Progress(NamedTuple):
    """Every id up to the cursor, and later ranges while an earlier file is still to be had."""

    cursor: int
    done: Sequence[Range] = ()

    def has_read(self, first: int, last: int) -> bool:
        """Say whether every id from `first` to `last` has been read."""
        return last <= self.cursor or any(a <= first and last <= b for a, b in self.done)

    def including(self, *ranges: Range) -> "Progress":
        """Return the progress once these have been read too."""
        merged = [(0, self.cursor)]
        for first, last in sorted([*self.done, *ranges]):
            if first <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(merged[-1][1], last))
            else:
                merged.append((first, last))
        return Progress(merged[0][1], tuple(merged[1:]))

    def shared_with(self, other: "Progress") -> "Progress":
        """Return what both have read."""
        ours, theirs = [(0, self.cursor), *self.done], [(0, other.cursor), *other.done]
        overlaps = [(max(a, c), min(b, d)) for a, b in ours for c, d in theirs]
        return Progress(0).including(*((a, b) for a, b in overlaps if a <= b))

    def up_to(self, latest: int) -> "Progress":
        """Return the progress without the ids that a log has not reached."""
        done = tuple((first, min(last, latest)) for first, last in self.done if first <= latest)
        return Progress(min(self.cursor, latest), done)


def unread_files(files: list[LogFile], readers: list[Progress]) -> list[tuple[Range, LogFile]]:
    """Return the files that any reader needs, each with its ids and the purged ones before it."""
    return [
        ((before + 1, file.last), file)
        for before, file in zip([0, *(each.last for each in files)], files, strict=False)
        if not all(each.has_read(file.first, file.last) for each in readers)
    ]


def is_repeat(keys: Keys, change: Change) -> bool:
    """Say whether a hub that was restored from a backup has found a known change again."""
    return keys.get(change.key or "", change.id) != change.id


def remembering(keys: Keys, more: Keys) -> Keys:
    """Return the latest of both. A change that was found again keeps its first id."""
    return dict(sorted((more | keys).items(), key=lambda item: item[1])[-MAX_KEYS:])
