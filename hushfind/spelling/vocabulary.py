"""A snapshot's words and key phrases, each with a rough frequency.

`hub/snapshot/vocabulary.py` writes the files, and docs/snapshots.md gives their layout.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable

from hushfind.analysis.terms import ALPHABETIC_WORD, fold
from hushfind.spelling.entries import read_entries
from hushfind.wire.snapshot import File, Segment


class Vocabulary:
    """The segments' files as one. A key is an entry as it is searched: folded."""

    def __init__(self, segments: list[Segment], fetch: Callable[[File], bytes]) -> None:
        self.files = [segment.vocabulary for segment in segments]
        self.whole = True  # No word was left out for lack of time or room.
        self.levels: dict[str, int] = {}  # By key. One level more is twice as common.
        self._written: dict[str, str] = {}
        self._companions: defaultdict[str, set[str]] = defaultdict(set)
        for file in self.files:
            whole, entries, levels, pairs = read_entries(file, fetch(file))
            self.whole &= whole
            for entry, level in zip(entries, levels, strict=True):
                if level > self.levels.get(key := fold(entry), 0):
                    self.levels[key], self._written[key] = level, entry
            for pair in pairs:
                one, other = (fold(entries[place]) for place in pair)
                self._companions[one].add(other)
                self._companions[other].add(one)
        self._keys = sorted(self.levels)
        self._by_length: defaultdict[int, list[str]] = defaultdict(list)
        for key in filter(is_spellable, self._keys):
            self._by_length[len(key)].append(key)

    def written(self, key: str) -> str:
        """Return a key with its accents."""
        return self._written[key]

    def companions(self, key: str) -> set[str]:
        """Return the keys that often stand beside this one."""
        return self._companions.get(key, set())

    def of_length(self, length: int) -> list[str]:
        """Return the keys of this length that are plain words."""
        return self._by_length.get(length, [])

    def starting(self, prefix: str) -> list[str]:
        """Return the keys that start so, the commonest first."""
        start, end = (bisect_left(self._keys, each) for each in (prefix, f"{prefix}\uffff"))
        return sorted(self._keys[start:end], key=self.levels.__getitem__, reverse=True)


def is_spellable(key: str) -> bool:
    """Say whether it is a word of letters alone: no number, citation, name or phrase."""
    return (key.isalpha() or bool(ALPHABETIC_WORD.fullmatch(key))) and is_narrow(key)


def is_narrow(text: str) -> bool:
    """Say whether JavaScript counts and sorts its characters as Python does."""
    return text.isascii() or max(text) < "\uffff"
