"""What a blind visitor in Chromium pays at any running site: bytes, time and memory.

Bytes are the headers and bodies that pass a proxy, in both directions. A first visit is counted
until the proxy falls quiet, so it includes whatever the page fetches in the background. Only the
vocabulary is counted apart. `link.py` describes the slow link.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page

from hushfind.transport import Transport
from hushfind.wire.snapshot import FORMAT, Manifest
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.harness import BenchError
from scripts.benchmarks.link import Link

READY = "main[aria-busy=false]"
PATIENCE_MILLISECONDS = 120_000
# Notes the milliseconds from the start of the navigation until the first result is in the page.
TIME_RESULTS = """new MutationObserver(() => {
    if (document.querySelector(".hit")) window.resultsAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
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


class FirstVisit(NamedTuple):
    megabytes: float  # All but the vocabulary.
    vocabulary_megabytes: float
    own_kilobytes: float  # The page's markup, styles and scripts.
    own_requests: int


class Search(NamedTuple):
    megabytes: float
    milliseconds: float  # From Enter until the results are in the page.
    seconds_to_round: float  # From Enter until the first round reaches the proxy.


class Visitor:
    """A browser with an empty profile, which has opened the search page."""

    def __init__(self, url: str, link: Link, page: Page) -> None:
        self.link, self.page = link, page
        page.goto(link.proxy.url)
        page.wait_for_selector(READY, state="attached", timeout=PATIENCE_MILLISECONDS)
        link.wait_until_quiet()
        names = _vocabulary_names(url)
        words = sum(each.bytes for each in link.crossings if each.path.endswith(names)) / 1e6
        own = [each.bytes for each in link.crossings if "/api/" not in each.path]
        self.first_visit = FirstVisit(link.megabytes() - words, words, sum(own) / 1e3, len(own))

    def search(self, query: str) -> Search:
        self.link.crossings.clear()
        self.link.proxy.exchanges.clear()
        pressed, milliseconds = self.page.evaluate(TIMED_SEARCH, query)
        if not self.link.proxy.posts:
            raise BenchError("a blind search sent no round.")
        arrived = self.link.proxy.posts[0].time + time.time() - time.monotonic()
        return Search(self.link.megabytes(), milliseconds, arrived - pressed / 1000)

    def tab_megabytes(self) -> float:
        """Return the proportional set size of the largest renderer, which holds the workers too."""
        children = psutil.Process().children(recursive=True)
        tabs = [each for each in children if "--type=renderer" in " ".join(each.cmdline())]
        return max(each.memory_full_info().pss for each in tabs) / 1e6


@contextmanager
def visiting(url: str) -> Iterator[Visitor]:
    with closing(Link(url)) as link, chromium_page() as page:
        yield Visitor(url, link, page)


def link_to_results(url: str, query: str) -> float:
    """Return the milliseconds until a new browser on the slow link shows a link's results."""
    with closing(Link(url, is_slow=True)) as link, chromium_page() as page:
        page.add_init_script(TIME_RESULTS)
        page.goto(f"{link.proxy.url}#{urlencode({'q': query})}")
        page.wait_for_selector(".hit", timeout=PATIENCE_MILLISECONDS)
        return float(page.evaluate("resultsAt"))


def _vocabulary_names(url: str) -> tuple[str, ...]:
    with closing(Transport(url, None)) as transport:
        manifest = transport.call(Manifest, "GET snapshot", format=FORMAT)
    return tuple(segment.vocabulary.name for segment in manifest.segments)
