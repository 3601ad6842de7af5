"""Tells a site's endless parts from its large ones: an endless part stops saying anything new.

URLs that differ only in numbers and queries are a family. A page is barren if every line of it,
numbers and the words of its query aside, has been seen in its family, and the pages that it lists
have said nothing new either. That is known in memory only, so a restart forgives.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl

from hushfind.hub.storage.database import Record

MAX_SEGMENTS = 30
MAX_REPEATS = 2
MAX_FAMILIES = 500
MAX_LINES = 5000
FACETS_PER_LIMIT = 3

_WORD = re.compile(r"\w+")


@dataclass
class Family:
    """What the pages of one family have said."""

    lines: set[int] = field(default_factory=set)
    barren_queries: int = 0  # URLs with a query that only barren pages of the family led to.
    has_news: bool = False  # A page has said something new, and no list has had the credit.

    def is_barren(self, url: str, text: str) -> bool:
        """Take in a page, and say whether it added nothing."""
        query = " ".join(value for _, value in parse_qsl(url.partition("?")[2]))
        echoed = set(_WORD.findall(query.lower()))
        fresh = {
            hash(tuple(w for w in _WORD.findall(line) if not (w.isdigit() or w in echoed)))
            for line in text.lower().split("\n")
        } - self.lines
        self.has_news |= bool(fresh)
        if len(self.lines) > MAX_LINES:
            self.lines.clear()
        self.lines |= fresh
        return not fresh


class Traps:
    """The families that were met most recently."""

    def __init__(self) -> None:
        self._family = lru_cache(maxsize=MAX_FAMILIES)(lambda _site_id, _name: Family())

    def assess(
        self, site: Record, page: Record, text: str, fresh: list[str]
    ) -> tuple[int, set[str]]:
        """Return how many barren pages lead to a page's new links, and which of them to cap."""
        own, names = family_name(page.url), {url: family_name(url) for url in fresh}
        trapped = set(filter(is_growing, fresh))
        if not (page.barren or own in names.values()):
            return 0, trapped
        family = self._family(site.id, own)
        if not family.is_barren(page.url, text):
            return 0, trapped
        listed = (self._family(site.id, name) for name in set(names.values()) - {own})
        if fruitful := next((each for each in listed if each.has_news), None):
            fruitful.has_news, family.barren_queries = False, 0
            return 0, trapped
        queries = [url for url, name in names.items() if name == own and "?" in url]
        trapped.update(
            queries[max(0, FACETS_PER_LIMIT * site.trap_limit - family.barren_queries) :]
        )
        family.barren_queries += len(queries)
        return page.barren + 1, set(fresh) if page.barren + 1 >= site.trap_limit else trapped


def family_name(url: str) -> str:
    """Return what a URL shares with its family."""
    return re.sub(r"\d+", "N", "/" + url.split("/", 3)[3].partition("?")[0].partition(";")[0])


def is_growing(url: str) -> bool:
    """Say whether a path has grown by relative links that lead ever deeper."""
    segments = [each for each in url.partition("?")[0].split("/")[3:] if each]
    words = Counter(each for each in segments if not each.isdigit())
    return len(segments) > MAX_SEGMENTS or max(words.values(), default=0) > MAX_REPEATS
