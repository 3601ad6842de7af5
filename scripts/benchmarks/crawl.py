"""Pages a second from the Python manual on loopback to searchable, beside Scrapy's bare crawl.

Each clock starts when the site gets its first request, so neither side pays for starting up.
Hushfind's stops when `wait` returns, and Scrapy's when it has handled its last page. Each side is
credited with the HTML pages that it ended up with.
"""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing

from hushfind import Client
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError, run
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site


def measure(bench: Bench) -> Iterator[Figure]:
    if not PYTHON_DOCS.exists():
        raise BenchError(f"{PYTHON_DOCS} is missing. Install Debian's python3.11-doc.")
    for file in PYTHON_DOCS.rglob("*.html"):
        file.read_bytes()  # Or whoever goes first would wait for the disk.
    our_pages, our_seconds = crawl_with_hushfind(bench)
    their_pages, their_seconds = crawl_with_scrapy()
    ours, theirs = our_pages / our_seconds, their_pages / their_seconds
    yield Figure("Crawl, pages a second", ours, "Scrapy", theirs, decimals=1, at_least=theirs)
    yield Figure("Crawl, pages", our_pages, "Scrapy", their_pages)


def crawl_with_hushfind(bench: Bench) -> tuple[int, float]:
    with closing(Site(folder=PYTHON_DOCS)) as site, bench.hushfind() as hushfind:
        hushfind.run("site", "add", site.url("/index.html"))
        hushfind.run("wait")
        seconds = time.monotonic() - site.visits[0].time
        with Client(hushfind.url) as client:
            return client.search("type:html", mode="hashed").total, seconds


def crawl_with_scrapy() -> tuple[int, float]:
    with closing(Site(folder=PYTHON_DOCS)) as site:
        spider = [sys.executable, "-m", "scripts.benchmarks.spider", site.url("/index.html")]
        outcome = json.loads(run(spider))
        return outcome["pages"], outcome["finished"] - site.visits[0].time
