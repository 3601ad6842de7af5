"""What a collection that is downloaded whole costs a visitor in Chromium: the Python manual."""

from collections.abc import Iterator
from contextlib import closing

from scripts.benchmarks.blind import read_queries
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench
from scripts.benchmarks.visitor import TIMED_SEARCH, visiting
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site


def measure(bench: Bench) -> Iterator[Figure]:
    with closing(Site(folder=PYTHON_DOCS)) as site, bench.hushfind() as hushfind:
        hushfind.run("site", "add", site.url("/index.html"))
        hushfind.run("wait")
        with visiting(hushfind.url) as visitor:
            link, page = visitor.link, visitor.page
            yield Figure("Python docs, MB in all", link.megabytes(), decimals=2, at_most=8)
            link.crossings.clear()
            for query in read_queries(bench)[:10]:
                page.evaluate(TIMED_SEARCH, query)
            yield Figure("Python docs, requests in ten searches", len(link.crossings), at_most=0)
