"""Tells a site's endless parts from its large ones: an endless part stops saying anything new.

URLs that differ only in numbers and queries are a family. A page is barren if every line of it,
numbers aside, has been seen in its family. That is known in memory only, so a restart forgives.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

MAX_SEGMENTS = 30
MAX_REPEATS = 2
MAX_FAMILIES = 500
MAX_LINES = 5000
FACETS_PER_LIMIT = 3

_NUMBER = re.compile(r"\b\d+\b")


@dataclass
class Family:
    """What the pages of one family have said."""

    lines: set[int] = field(default_factory=set)
    barren_queries: int = 0  # URLs with a query that only barren pages of the family led to.

    def is_barren(self, text: str) -> bool:
        """Take in a page, and say whether it added nothing."""
        fresh = set(map(hash, _NUMBER.sub("", text).split("\n"))) - self.lines
        if len(self.lines) > MAX_LINES:
            self.lines.clear()
        self.lines |= fresh
        return not fresh


class Traps:
    """The families that were met most recently."""

    def __init__(self) -> None:
        self.family = lru_cache(maxsize=MAX_FAMILIES)(lambda _: Family())


def family_name(url: str) -> str:
    """Return what a URL shares with its family."""
    return re.sub(r"\d+", "N", "/" + url.split("/", 3)[3].partition("?")[0].partition(";")[0])


def is_growing(url: str) -> bool:
    """Say whether a path has grown by relative links that lead ever deeper."""
    segments = [each for each in url.partition("?")[0].split("/")[3:] if each]
    words = Counter(each for each in segments if not each.isdigit())
    return len(segments) > MAX_SEGMENTS or max(words.values(), default=0) > MAX_REPEATS
