"""A seeded site that is published three times over, and all that a hub makes of it.

Pages link across the tree, so the order of a crawl decides by which way each is first found.
"""

import random
from itertools import product

EDITIONS = 3
LASTING = "perennial"  # Only on the pages that are in every edition.
WORDS = [
    stem + ending
    for stem, ending in product(
        map("".join, product("bdfgklmpt", "aeiou", ["nd", "rk", "st"])), ["", "s", "ing"]
    )
]

IDS_AND_TIMES = {"id", "key", "group", "version", "previous", "seen", "previous_seen"}


class Editions:
    """Each later one edits a third of the pages, takes some edits back, and adds pages.

    The second removes pages. A hub believes that when the third says the same.
    """

    def __init__(self, site, pages):
        self.site, self._pages = site, pages
        rng = random.Random(pages)
        self._removed = set(range(pages - pages // 10, pages))
        self.lasting = pages - len(self._removed)
        self.queries = [
            *rng.sample(WORDS, 4),
            *(" ".join(rng.sample(WORDS, 3)) for _ in range(4)),
            f"{LASTING} -{WORDS[0]}",
            '"{} {}"'.format(*_sentence(1, 0).split()),
            *(f"edition{n}" for n in range(1, EDITIONS)),
            LASTING,
        ]

    def publish(self, edition):
        count = self._pages + edition * (self._pages // 6)
        self.site.routes = {}
        for number in set(range(count)) - (self._removed if edition else set()):
            self.site.serve(_path(number), self._page(number, edition, count))
        self.site.redirect("/moved", _path(2))
        self.site.serve("/print", self._page(3, edition, count))

    def _page(self, number, edition, count):
        lines = [_sentence(number, line) for line in range(60 if number % 9 == 4 else 8)]
        if edition and (number % 3 == 1 or (number % 6 == 2 and edition == 1)):
            lines[2] = f"{_sentence(number, -edition)} edition{edition}"
        lines.append(LASTING if number < self.lasting else "")
        links = "".join(f'<a href="{to}"></a>' for to in self._links(number, count))
        head = f"<title>{_sentence(number, 99, 3)}</title>"
        head += f'<link rel="canonical" href="{_path(number)}">'
        body = "".join(f"<p>{line}</p>" for line in lines)
        return f'<html lang="en"><head>{head}</head><body><main>{body}</main>{links}</body></html>'

    def _links(self, number, count):
        if number >= self.lasting:
            return []
        children = range(3 * number + 1, min(3 * number + 4, self._pages))
        added = (n for n in range(self._pages, count) if n % self.lasting == number)
        across = random.Random(number).sample(range(self._pages), 2)
        return [*map(_path, [*children, *added, *across]), *["/moved", "/print"] * (number == 1)]

    def outcome(self, client):
        """Return all that must not depend on faults. Ids and times do, and are left out."""
        documents = {entry.url: entry.content for entry in client.documents()}
        urls = sorted({*documents, *(self.site.url(_path(n)) for n in self._removed)})
        changes = [change.model_dump(exclude=IDS_AND_TIMES) for change in client.changes()]
        return {
            "documents": documents,
            "versions": {
                url: [(v.content, v.original) for v in client.history(url).versions] for url in urls
            },
            "changes": {url: [c for c in changes if c["url"] == url] for url in urls},
            "reasons": {each.reason: each.count for each in client.report(1).reasons},
            **{
                mode: {q: client.search(q, mode, limit=100).model_dump() for q in self.queries}
                for mode in ("hashed", "blind")
            },
        }


def differences(expected, got, place=""):
    """Yield a line for each place where two outcomes differ."""
    if isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        expected, got = dict(enumerate(expected)), dict(enumerate(got))
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in expected | got:
            yield from differences(expected.get(key), got.get(key), f"{place}[{key!r}]")
    elif expected != got:
        yield f"{place} should be {expected!r:.200}, and is {got!r:.200}"


def _path(number):
    return f"/{WORDS[number % len(WORDS)]}-{number}" if number else "/"


def _sentence(number, line, words=12):
    return " ".join(random.Random(f"{number} {line}").choices(WORDS, k=words))
