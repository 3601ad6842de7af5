"""Look-ups of a law's title or initials with a section's number, each one blind search.

A look-up is right if the first hit is that law, and its snippet has the section's number and first
words. The sections come from a plain pattern in the imported laws, and from the publisher's markup
in the crawled ones. Half are drawn by law and half by section. Shared names are left out.
"""

import html
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from scripts.benchmarks.amendments import LIST_PAGE, read_editions, serve, share
from scripts.benchmarks.blind_batch import search_blind
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, Hushfind, read_laws
from tests.support.site import Site

LOOK_UPS = 500
OPENING_LENGTH = 30  # In letters and digits.
LEAST_INITIALS = 3
FORMS = ("{name} s. {number}", "{name} section {number}", "section {number} of the {name}")
SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to"}

_END_OF_BODY = re.compile(r"^(?:SCHEDULE|RELATED PROVISIONS|AMENDMENTS NOT IN FORCE)", re.MULTILINE)
_NUMBERED = re.compile(r"^(\d{1,3}(?:\.\d+)?) (?:\(1\) )?[A-Z][a-z]* .{40}", re.MULTILINE)
_MARKED = re.compile(r'<span class="sectionLabel">([\d.]+)</span>.*?</p>')


class Law(NamedTuple):
    url: str
    title: str
    sections: list[tuple[str, str]]  # Each one's number, and how it opens.


def measure(bench: Bench) -> Iterator[Figure]:
    with bench.hushfind() as hushfind:
        hushfind.load(bench.sample(LAWS))
        yield from look_up("Imported", hushfind, imported_laws(bench))
    edition = read_editions(bench)[-1]
    with closing(Site()) as site, bench.hushfind() as hushfind:
        serve(site, edition)
        with hushfind.operator() as operator:
            operator.add_site(site.url(LIST_PAGE))
        hushfind.run("wait")
        laws = [crawled_law(site.url(path), page) for path, page in edition.items()]
        yield from look_up("Crawled", hushfind, laws)


def imported_laws(bench: Bench) -> list[Law]:
    return [
        Law(law["url"], law["title"], openings(_NUMBERED, _END_OF_BODY.split(law["text"])[0]))
        for law in read_laws(bench)
    ]


def crawled_law(url: str, page: str) -> Law:
    title = html.unescape(page.partition("<title>")[2].partition("</title>")[0])
    return Law(url, title, openings(_MARKED, page.partition('class="Schedule"')[0]))


def openings(pattern: re.Pattern[str], body: str) -> list[tuple[str, str]]:
    """Return the sections whose numbers stand once. The others may be quoted from another law."""
    found = [(match[1], re.sub("<[^>]*>", "", match[0])) for match in pattern.finditer(body)]
    counts = Counter(number for number, _ in found)
    return [
        (n, letters(html.unescape(text))[:OPENING_LENGTH]) for n, text in found if counts[n] == 1
    ]


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def initials(title: str) -> str:
    words = re.findall(r"\b[^\W\d]\w*", re.sub(r"['’]s\b", "", title))
    found = "".join(word[0] for word in words if word.lower() not in SMALL_WORDS).upper()
    return found if LEAST_INITIALS <= len(found) <= 10 else ""


def look_up(collection: str, hushfind: Hushfind, laws: list[Law]) -> Iterator[Figure]:
    ways: list[tuple[str, Callable[[str], str], int]] = [
        ("title", str, 95),
        ("initials", initials, 90),
    ]
    for way, name_of, target in ways:
        counts = Counter(name_of(law.title) for law in laws)
        named = [law for law in laws if law.sections and counts[name_of(law.title)] == 1]
        named = [law for law in named if name_of(law.title)]
        rng, right = random.Random(way), 0
        drawn = rng.choices(named, k=LOOK_UPS // 2)
        drawn += rng.choices(named, [len(law.sections) for law in named], k=LOOK_UPS // 2)
        queries, expected = [], []
        for law in drawn:
            number, opening = rng.choice(law.sections)
            queries.append(rng.choice(FORMS).format(name=name_of(law.title), number=number))
            expected.append(opening)
        found = search_blind(hushfind, queries, limit=1)
        for law, query, opening, hits in zip(drawn, queries, expected, found, strict=True):
            if hits and hits[0].url == law.url and opening in letters(hits[0].snippet):
                right += 1
            else:
                print(f"Missed: {query} ({law.url})", file=sys.stderr)
        yield share(
            f"{collection} laws, by {way}: the section is first, %", right, LOOK_UPS, target
        )
