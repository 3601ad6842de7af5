"""Pages a second from a site on loopback to searchable, beside Scrapy's bare crawl.

The sites are the Python manual, and 5,000 pages of 15 kB that are made from the laws' text.

Each clock starts when the site gets its first request, so neither side pays for starting up.
Hushfind's stops when `wait` returns, and Scrapy's when it has handled its last page. Each side is
credited with the HTML pages that it ended up with.
"""

import html
import json
import random
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from hushfind import Client
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError, read_laws, run
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site

PAGES, PAGE_BYTES = 5000, 15_000


def measure(bench: Bench) -> Iterator[Figure]:
    if not PYTHON_DOCS.exists():
        raise BenchError(f"{PYTHON_DOCS} is missing. Install Debian's python3.11-doc.")
    for file in PYTHON_DOCS.rglob("*.html"):
        file.read_bytes()  # Or whoever goes first would wait for the disk.
    yield from compared(bench, "Crawl", PYTHON_DOCS, least=1.5)
    yield from compared(bench, "Crawl with no browser", PYTHON_DOCS, 1.5, "--render", "never")
    write_generated(bench, folder := bench.folder())
    yield from compared(bench, "Crawl of small pages", folder, least=1)


def compared(
    bench: Bench, name: str, folder: Path, least: float, *options: str
) -> Iterator[Figure]:
    our_pages, our_seconds = crawl_with_hushfind(bench, folder, *options)
    their_pages, their_seconds = crawl_with_scrapy(folder)
    ours, theirs = our_pages / our_seconds, their_pages / their_seconds
    yield Figure(f"{name}, pages a second", ours, "Scrapy", theirs, 1, at_least=least * theirs)
    yield Figure(f"{name}, pages", our_pages, "Scrapy", their_pages)


def write_generated(bench: Bench, folder: Path) -> None:
    """Write a tree of pages. Each has a menu, and links to its children and to some others."""
    lines = (line for law in read_laws(bench) for line in law["text"].split("\n"))
    names, rng = ["index.html", *(f"page-{n}.html" for n in range(1, PAGES))], random.Random(1)

    def links(numbers: Iterable[int]) -> str:
        return "".join(f'<li><a href="{names[n]}">Notice {n}</a></li>' for n in numbers)

    for number, name in enumerate(names):
        linked = [*range(10 * number + 1, PAGES)[:10], *rng.sample(range(PAGES), 5)]
        page = (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Notice {number}</title>'
            f"<nav><ul>{links(range(20))}</ul></nav><main><h1>Notice {number}</h1>"
        )
        ending = f"<ul>{links(linked)}</ul></main>"
        while len(page) + len(ending) < PAGE_BYTES:
            page += f"<p>{html.escape(next(lines))}</p>"
        (folder / name).write_text(page + ending, "utf-8")


def crawl_with_hushfind(bench: Bench, folder: Path, *options: str) -> tuple[int, float]:
    with closing(Site(folder=folder)) as site, bench.hushfind() as hushfind:
        hushfind.run("site", "add", site.url("/index.html"), "--max-pages", "10000", *options)
        hushfind.run("wait")
        seconds = time.monotonic() - site.visits[0].time
        with Client(hushfind.url) as client:
            return client.search("type:html", mode="hashed").total, seconds


def crawl_with_scrapy(folder: Path) -> tuple[int, float]:
    with closing(Site(folder=folder)) as site:
        spider = [sys.executable, "-m", "scripts.benchmarks.spider", site.url("/index.html")]
        outcome = json.loads(run(spider))
        return outcome["pages"], outcome["finished"] - site.visits[0].time
