"""What blind search of the laws costs a visitor in Chromium, and the hub: bytes and time.

`visitor.py` says how they are counted. A round has overrun its tick if it reaches the proxy two
ticks or more after Enter.
"""

import time
from collections.abc import Iterator
from statistics import mean, median

import psutil
from playwright.sync_api import Page

from hushfind.blind.rounds import TICK_SECONDS
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, Hushfind, plain_words
from scripts.benchmarks.visitor import TIMED_SEARCH, Visitor, link_to_results, visiting

SEARCHES = 45
SLOW_SEARCHES = 5
COLD_VISITS = 3
READING_SECONDS = 0.25  # Between searches, as nobody types the next at once.
SHOWN = "links => links.map((link) => link.href)"
PREFIXES = ("re*", "a*", "co*", "s*", "in* pro*", "t* de* e*", "co* re* pr* de*")


def measure(bench: Bench) -> Iterator[Figure]:
    queries = read_queries(bench)
    with bench.hushfind() as hushfind:
        hushfind.load(bench.sample(LAWS))
        seconds = time_a_snapshot(hushfind)
        yield Figure("Laws, seconds to cut a snapshot", seconds, decimals=1, at_most=60)
        with visiting(hushfind.url) as visitor:
            first = visitor.first_visit
            yield Figure("Laws, MB before the first search", first.megabytes, decimals=2, at_most=1)
            yield Figure("Of those, the page's own kB", first.own_kilobytes, at_most=200)
            yield Figure("The page's own requests", first.own_requests)
            words = first.vocabulary_megabytes
            yield Figure("The vocabulary, in the background, MB", words, decimals=2, at_most=1)
            yield from search_laws(hushfind, visitor, queries)
            yield Figure("The tab's PSS MB", visitor.tab_megabytes(), at_most=200)
            yield from compare_modes(visitor.page, queries[:10])
        times = [link_to_results(hushfind.url, query) for query in queries[:COLD_VISITS]]
        yield Figure("Link to results, cold and slow, median ms", median(times), at_most=1500)


def read_queries(bench: Bench) -> list[str]:
    lines = bench.sample("laws/queries.txt").read_text(encoding="utf-8").splitlines()
    return list(dict.fromkeys(map(plain_words, lines)))


def time_a_snapshot(hushfind: Hushfind) -> float:
    """A new label changes no posting, but has the whole snapshot cut again."""
    started = time.monotonic()
    hushfind.run("site", "set", "laws.example", "--label", "Laws")
    hushfind.run("wait")
    return time.monotonic() - started


def search_laws(hushfind: Hushfind, visitor: Visitor, queries: list[str]) -> Iterator[Figure]:
    searches = []
    before = core_seconds(hushfind)
    for query in map(varied, range(SEARCHES), queries):
        time.sleep(READING_SECONDS)
        searches.append(visitor.search(query))
    spent = (core_seconds(hushfind) - before) / SEARCHES
    sizes, times, waits = zip(*searches, strict=True)
    yield Figure("Laws, MB a search, at most", max(sizes), decimals=2, at_most=1)
    yield Figure("The hub's core-seconds a search", spent, decimals=3, at_most=0.1)
    yield Figure("Enter to results, median ms", median(times), at_most=300)
    late = sum(seconds >= 2 * TICK_SECONDS for seconds in waits)
    yield Figure("Searches that overran their tick", late, at_most=0)
    visitor.link.is_slow = True
    slow = [visitor.search(query).milliseconds for query in queries[-SLOW_SEARCHES:]]
    visitor.link.is_slow = False
    yield Figure("Enter to results on the slow link, median ms", median(slow))


def core_seconds(hushfind: Hushfind) -> float:
    """Return what all its processes have used, ended ones too, whether on searches or not."""
    first = psutil.Process(hushfind.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (first, *first.children(recursive=True)))


def compare_modes(page: Page, queries: list[str]) -> Iterator[Figure]:
    def top_ten(query: str) -> set[str]:
        page.evaluate(TIMED_SEARCH, query)
        return {url.partition("#")[0] for url in page.locator(".hit h2 a").evaluate_all(SHOWN)}

    blind = list(map(top_ten, queries))
    page.locator("#mode-name").click()
    page.locator("[name=mode][value=hashed]").check()
    hashed = map(top_ten, queries)
    shared = [10 * len(b & h) / len(h) for b, h in zip(blind, hashed, strict=True) if h]
    yield Figure("Of hashed mode's top ten, in one search", mean(shared), decimals=1, at_least=10)


def varied(number: int, query: str) -> str:
    """One query in five gets a typo, broad prefixes, or a request for a definition."""
    prefixes = PREFIXES[number // 15 % len(PREFIXES)]
    forms = {0: f"{query[:2]}q{query[2:]}", 5: f"{query} {prefixes}", 10: f"define {query}"}
    return forms.get(number % 15, query)
