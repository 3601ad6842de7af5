"""Hashed search at rest, under load, and during a crawl and a publish.

Each run starts with no word in the hub's cache, and asks each query once. Tantivy indexes whole
pages. A rate is that of four connections.

The crawl is a push of 25 new pages a second, and the publish a whole base segment.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from threading import Event

from scripts.benchmarks import peers
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Hushfind, serving
from scripts.benchmarks.latency import Workload, hashed_request, p99, plain_request
from scripts.benchmarks.peers import Entry, Tantivy
from scripts.benchmarks.scale.corpus import Corpus

CONNECTIONS = 4
CRAWLED_A_SECOND = 25


def time_tantivy(file: Path, workload: Workload) -> tuple[list[float], float]:
    """Return each query's milliseconds, and the queries a second."""
    if not (folder := file.with_name("tantivy")).exists():
        with file.open(encoding="utf-8") as lines:
            entries = (Entry(e["url"], e["title"], e["text"]) for e in map(json.loads, lines))
            Tantivy(building := Path(mkdtemp(dir=file.parent))).load(entries)
        building.rename(folder)
    with serving([sys.executable, "-m", peers.__name__, Tantivy.name, folder]) as (port, _):
        return workload.time(port, plain_request), throughput(port, workload, plain_request)


def search_hashed(
    hushfind: Hushfind,
    corpus: Corpus,
    size: int,
    workload: Workload,
    file: Path,
    publish: Callable[[Hushfind], None],
) -> Iterator[Figure]:
    pages = map(corpus.page, count(size))

    def cold() -> Workload:
        with hushfind.operator() as client:
            client.push([next(pages)])  # Any change empties the cache.
            client.flush()
        return Workload([], workload.queries)

    peer, peer_rate = time_tantivy(file, workload)
    Workload([], workload.warm_up).time(hushfind.port, hashed_request)
    rest = cold().time(hushfind.port, hashed_request)
    limit = 2 * median(peer)
    yield Figure("Hashed, median ms", median(rest), Tantivy.name, median(peer), 1, at_most=limit)
    yield Figure("Hashed, 99th percentile ms", p99(rest), Tantivy.name, p99(peer), 1)
    rate = throughput(hushfind.port, cold(), hashed_request)
    yield Figure(
        "Hashed, queries a second", rate, Tantivy.name, peer_rate, at_least=1.3 * peer_rate
    )

    def crawl() -> None:
        with hushfind.operator() as client:
            due = time.monotonic()
            while not done.wait(max(0, due - time.monotonic())):
                client.push([next(pages) for _ in range(CRAWLED_A_SECOND)])
                due += 1

    done, asked = Event(), cold()
    with ThreadPoolExecutor() as threads:
        chores = [threads.submit(publish, hushfind), threads.submit(crawl)]
        try:
            busy = asked.time(hushfind.port, hashed_request)
        finally:
            done.set()
        for chore in chores:
            chore.result()
    yield Figure(
        "Hashed when busy, 99th percentile ms", p99(busy), decimals=1, at_most=3 * p99(rest)
    )


def throughput(port: int, workload: Workload, encode: Callable[[str], bytes]) -> float:
    shares = [Workload([], workload.queries[n::CONNECTIONS]) for n in range(CONNECTIONS)]
    bodies = {query: encode(query) for query in workload.queries}
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        started = time.perf_counter()
        list(threads.map(lambda share: share.time(port, bodies.__getitem__), shares))
        return len(workload.queries) / (time.perf_counter() - started)
