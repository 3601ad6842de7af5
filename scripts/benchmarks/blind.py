"""What blind search of the laws costs a visitor in Chromium, and the hub: bytes and time.

Bytes are the headers and bodies that pass a proxy, in both directions. A first visit is counted
until the proxy falls quiet, so it includes whatever the page fetches in the background. `link.py`
describes the slow link. A round has overrun its tick if it reaches the proxy two ticks or more
after Enter.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from statistics import mean, median
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page

from hushfind.blind.rounds import TICK_SECONDS
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, BenchError, Hushfind, plain_words
from scripts.benchmarks.link import Link

SEARCHES = 45
SLOW_SEARCHES = 5
COLD_VISITS = 3
READING_SECONDS = 0.25  # Between searches, as nobody types the next at once.
READY = "main[aria-busy=false]"
# Notes the milliseconds from the start of the navigation until the first result is in the page.
TIME_RESULTS = """new MutationObserver(() => {
    if (document.querySelector(".hit")) window.resultsAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
SHOWN = "links => links.map((link) => link.href)"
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
    queries = read_queries(bench)
    with bench.hushfind() as hushfind:
        hushfind.load(bench.sample(LAWS))
        seconds = time_a_snapshot(hushfind)
        yield Figure("Laws, seconds to cut a snapshot", seconds, decimals=1, at_most=60)
        with closing(Link(hushfind.url)) as link, chromium_page() as page:
            first_visit(page, link)
            yield Figure(
                "Laws, MB before the first search", link.megabytes(), decimals=2, at_most=1
            )
            own = [each for each in link.crossings if "/api/" not in each.path]
            yield Figure(
                "Of those, the page's own kB", sum(e.bytes for e in own) / 1e3, at_most=200
            )
            yield Figure("The page's own requests", len(own))
            yield from search_laws(hushfind, page, link, queries)
            yield from compare_modes(page, queries[:10])
        times = [open_a_link(hushfind, query) for query in queries[:COLD_VISITS]]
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


def first_visit(page: Page, link: Link) -> None:
    page.goto(link.proxy.url)
    page.wait_for_selector(READY, state="attached")
    link.wait_until_quiet()


def search_laws(hushfind: Hushfind, page: Page, link: Link, queries: list[str]) -> Iterator[Figure]:
    times, sizes, late = [], [], 0
    before = core_seconds(hushfind)
    for query in map(varied, range(SEARCHES), queries):
        time.sleep(READING_SECONDS)
        link.crossings.clear()
        link.proxy.exchanges.clear()
        pressed, milliseconds = page.evaluate(TIMED_SEARCH, query)
        if not link.proxy.posts:
            raise BenchError("a search of the laws sent no round.")
        arrived = link.proxy.posts[0].time + time.time() - time.monotonic()
        late += arrived - pressed / 1000 >= 2 * TICK_SECONDS
        times.append(milliseconds)
        sizes.append(link.megabytes())
    spent = (core_seconds(hushfind) - before) / SEARCHES
    yield Figure("Laws, MB a search, at most", max(sizes), decimals=2, at_most=1)
    yield Figure("The hub's core-seconds a search", spent, decimals=3, at_most=0.1)
    yield Figure("Enter to results, median ms", median(times), at_most=300)
    yield Figure("Searches that overran their tick", late, at_most=0)
    link.is_slow = True
    slow = [page.evaluate(TIMED_SEARCH, query)[1] for query in queries[-SLOW_SEARCHES:]]
    link.is_slow = False
    yield Figure("Enter to results on the slow link, median ms", median(slow))


def core_seconds(hushfind: Hushfind) -> float:
    """Return what all its processes have used, whether on searches or not."""
    first = psutil.Process(hushfind.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (first, *first.children(recursive=True)))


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


def open_a_link(hushfind: Hushfind, query: str) -> float:
    """Return the milliseconds until a new browser shows results."""
    with closing(Link(hushfind.url, is_slow=True)) as link, chromium_page() as page:
        page.add_init_script(TIME_RESULTS)
        page.goto(f"{link.proxy.url}#{urlencode({'q': query})}")
        page.wait_for_selector(".hit")
        return float(page.evaluate("resultsAt"))


def varied(number: int, query: str) -> str:
    """One query in five gets a typo, broad prefixes, or a request for a definition."""
    prefixes = PREFIXES[number // 15 % len(PREFIXES)]
    forms = {0: f"{query[:2]}q{query[2:]}", 5: f"{query} {prefixes}", 10: f"define {query}"}
    return forms.get(number % 15, query)
