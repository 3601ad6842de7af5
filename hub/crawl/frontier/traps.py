"""Detects crawler traps, such as endless calendars: unlike a large site, they say nothing new.

URLs that differ only in numbers and queries share a pattern. A page is barren if every line of it,
numbers and the words of its query aside, has been seen under its pattern, and the pages that it
lists have said nothing new either. That is kept in memory only, so a restart forgets it.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import parse_qsl

from hushfind.sql.tables import SiteRow, UrlRow

MAX_SEGMENTS = 30
MAX_REPEATS = 2
MAX_PATTERNS = 500
MAX_LINES = 5000
FACETS_PER_LIMIT = 3

_WORD = re.compile(r"\w+")


@dataclass
class UrlPattern:
    """What the pages of one pattern have said."""

    lines: set[int] = field(default_factory=set)
    barren_queries: int = 0  # URLs with a query that only barren pages of the pattern led to.
    has_news: bool = False  # A page has said something new, and no list has had the credit.

    def is_barren(self, url: str, text: str) -> bool:
        """Take in a page, and say whether it added nothing."""
        query = " ".join(value for _, value in parse_qsl(url.partition("?")[2]))
        is_echo = set(_WORD.findall(query.lower())).__contains__
        fresh = {
            hash(tuple(filterfalse(is_echo, filterfalse(str.isdigit, _WORD.findall(line)))))
            for line in text.lower().split("\n")
        } - self.lines
        self.has_news |= bool(fresh)
        if len(self.lines) > MAX_LINES:
            self.lines.clear()
        self.lines |= fresh
        return not fresh


class Traps:
    """The URL patterns that were met most recently."""

    def __init__(self) -> None:
        self._pattern = lru_cache(maxsize=MAX_PATTERNS)(lambda _site_id, _name: UrlPattern())

    def assess(
        self, site: SiteRow, page: UrlRow, text: str, fresh: list[str]
    ) -> tuple[int, set[str]]:
        """Return how many barren pages lead to a page's new links, and which of them to cap."""
        this, names = pattern_of(page.url), {url: pattern_of(url) for url in fresh}
        trapped = set(filter(is_growing, fresh))
        if not (page.barren or this in names.values()):
            return 0, trapped
        pattern = self._pattern(site.id, this)
        if not pattern.is_barren(page.url, text):
            return 0, trapped
        listed = (self._pattern(site.id, name) for name in set(names.values()) - {this})
        if fruitful := next((each for each in listed if each.has_news), None):
            fruitful.has_news, pattern.barren_queries = False, 0
            return 0, trapped
        queries = [url for url, name in names.items() if name == this and "?" in url]
        trapped.update(
            queries[max(0, FACETS_PER_LIMIT * site.trap_limit - pattern.barren_queries) :]
        )
        pattern.barren_queries += len(queries)
        return page.barren + 1, set(fresh) if page.barren + 1 >= site.trap_limit else trapped


def pattern_of(url: str) -> str:
    """Return a URL's path with each number replaced by N."""
    return re.sub(r"\d+", "N", "/" + url.split("/", 3)[3].partition("?")[0].partition(";")[0])


def is_growing(url: str) -> bool:
    """Say whether a path has grown by relative links that lead ever deeper."""
    segments = [each for each in url.partition("?")[0].split("/")[3:] if each]
    words = Counter(each for each in segments if not each.isdigit())
    return len(segments) > MAX_SEGMENTS or max(words.values(), default=0) > MAX_REPEATS
