"""Pages a second from wget's archive of the Python manual to searchable, beside crawling it."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing

from hushfind import Client
from scripts.benchmarks.crawl import crawl_with_hushfind
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site


def measure(bench: Bench) -> Iterator[Figure]:
    if not (PYTHON_DOCS.exists() and shutil.which("wget")):
        raise BenchError("Install Debian's python3.11-doc and wget.")
    folder = bench.folder()
    folder.mkdir(exist_ok=True)
    with closing(Site(folder=PYTHON_DOCS)) as site:
        options = ["--no-config", "--no-proxy", "-q", "--mirror", "--warc-file=manual"]
        # A broken link makes its exit status 8.
        subprocess.run(["wget", *options, site.url("/index.html")], cwd=folder, check=False)
    with bench.hushfind() as hushfind, Client(hushfind.url) as client:
        start = time.perf_counter()
        hushfind.load(folder / "manual.warc.gz")
        seconds = time.perf_counter() - start
        pages = client.search("type:html", mode="hashed").total
    crawled, crawl_seconds = crawl_with_hushfind(bench, PYTHON_DOCS)
    ours, theirs = pages / seconds, crawled / crawl_seconds
    yield Figure("Web archive, pages a second", ours, "A crawl", theirs, decimals=1)
    yield Figure("Web archive, pages", pages, "A crawl", crawled)
