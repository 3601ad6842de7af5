"""What blind search costs a visitor in Chromium: bytes, and time from Enter to results.

Bytes are the bodies that pass a proxy on loopback. For the slow link the proxy holds each answer
for 40 ms plus its bytes at 10 Mbit/s up and 50 down. A round has overrun its tick if it reaches
the proxy two ticks or more after Enter.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from statistics import median

from playwright.sync_api import Page

from hushfind.blind.rounds import TICK_SECONDS
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, BenchError, Hushfind, plain_words
from tests.support.browser import SNAPSHOT_FILES
from tests.support.needs import PYTHON_DOCS
from tests.support.proxy import Exchange, Proxy
from tests.support.site import Site

SEARCHES = 200
SLOW_SEARCHES = 10
READING_SECONDS = 0.25  # Between searches, as nobody types the next at once.
PREFIXES = ("re*", "a*", "co*", "s*", "in* pro*", "t* de* e*", "co* re* pr* de*")
# Returns the wall-clock time of Enter, and the milliseconds until the results are in the page.
TIMED_SEARCH = """(query) => new Promise((resolve) => {
    const box = document.querySelector("input[type=search]"), main = document.querySelector("main");
    box.value = query;
    const pressed = Date.now(), started = performance.now();
    new MutationObserver((_, observer) => {
        if (main.ariaBusy !== "false") return;
        observer.disconnect();
        resolve([pressed, performance.now() - started]);
    }).observe(main, { attributeFilter: ["aria-busy"] });
    box.form.requestSubmit();
})"""


def measure(bench: Bench) -> Iterator[Figure]:
    lines = bench.sample("laws/queries.txt").read_text(encoding="utf-8").splitlines()
    queries = list(dict.fromkeys(map(plain_words, lines)))
    with bench.hushfind() as hushfind:
        hushfind.load(bench.sample(LAWS))
        yield Figure(
            "Laws, seconds to cut a snapshot", time_a_snapshot(hushfind), decimals=1, at_most=60
        )
        yield from visit_laws(hushfind, queries)
    with closing(Site(folder=PYTHON_DOCS)) as site, bench.hushfind() as hushfind:
        hushfind.run("site", "add", site.url("/index.html"))
        hushfind.run("wait")
        with closing(Proxy(hushfind.url)) as proxy, chromium_page() as page:
            first_visit(page, proxy)
            yield Figure(
                "Python docs, MB in all", megabytes(proxy.exchanges), decimals=2, at_most=8
            )
            proxy.exchanges.clear()
            for query in queries[:10]:
                page.evaluate(TIMED_SEARCH, query)
            yield Figure("Python docs, requests in ten searches", len(proxy.exchanges), at_most=0)


def time_a_snapshot(hushfind: Hushfind) -> float:
    """A new label changes no posting, but has the whole snapshot cut again."""
    started = time.monotonic()
    hushfind.run("site", "set", "laws.example", "--label", "Laws")
    hushfind.run("wait")
    return time.monotonic() - started


def visit_laws(hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    with closing(Proxy(hushfind.url)) as proxy, chromium_page() as page:
        masks = first_visit(page, proxy)
        everything = megabytes(e for e in proxy.exchanges if e.method == "GET")
        yield Figure("Laws, MB before the first search", everything - masks, decimals=2, at_most=17)
        yield Figure("Laws, MB in all", everything, decimals=2, at_most=24)
        times, late = [], 0
        for query in map(varied, range(SEARCHES), queries):
            time.sleep(READING_SECONDS)
            pressed, milliseconds = page.evaluate(TIMED_SEARCH, query)
            arrived = proxy.posts[-1].time + time.time() - time.monotonic()
            late += arrived - pressed / 1000 >= 2 * TICK_SECONDS
            times.append(milliseconds)
        yield Figure("Laws, MB a search", megabytes(proxy.posts[-1:]), decimals=2, at_most=2)
        yield Figure("Enter to results, median ms", median(times), at_most=300)
        yield Figure(
            "Rounds that overran their tick, %", 100 * late / SEARCHES, decimals=1, at_most=0.99
        )
        proxy.before_answer = lambda e: time.sleep(
            0.04 + len(e.body) / 1.25e6 + e.answer_bytes / 6.25e6
        )
        slow = [page.evaluate(TIMED_SEARCH, query)[1] for query in queries[-SLOW_SEARCHES:]]
        yield Figure("The same on the slow link, median ms", median(slow))


def varied(number: int, query: str) -> str:
    """One query in five gets a typo, broad prefixes, or a request for a definition."""
    prefixes = PREFIXES[number // 15 % len(PREFIXES)]
    forms = {0: f"{query[:2]}q{query[2:]}", 5: f"{query} {prefixes}", 10: f"define {query}"}
    return forms.get(number % 15, query)


def first_visit(page: Page, proxy: Proxy) -> float:
    """Load the page and all of the snapshot. Return the megabytes of its last file, the masks."""
    page.goto(proxy.url)
    page.evaluate(TIMED_SEARCH, "first")
    deadline = time.monotonic() + 60
    while (
        len(files := [e for e in proxy.exchanges if "/files/" in e.path and e.answer_bytes])
        < SNAPSHOT_FILES
    ):
        if time.monotonic() > deadline:
            raise BenchError("the page did not download the whole snapshot.")
        time.sleep(0.1)
    time.sleep(2)
    return megabytes(files[-1:])


def megabytes(exchanges: Iterable[Exchange]) -> float:
    return sum(len(each.body) + (each.answer_bytes or 0) for each in exchanges) / 1e6
