"""Whether crawls end the same when hub, workers, MariaDB and Redis are killed 200 times.

It always runs in both deployments. A site of 60 pages is crawled in three editions, once
undisturbed, and then by one fresh hub after another until every fault has struck. Each round of
each crawl is compared with the undisturbed one, and each crawl ends with `check`. The hub's data
folder is on a small tmpfs that is filled once in each deployment, and Redis is emptied once.
`tests/support/faults.py` says when a fault strikes.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing

import pytest

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench
from tests.support.editions import Editions
from tests.support.faults import EMPTY_REDIS, FULL_DISK, Cluster, Crawl, small_disk
from tests.support.services import MariaDB, Redis, Service
from tests.support.site import Site

SEED, PAGES, MOST_REQUESTS = 7, 60, 20
EMBEDDED = {"hub": 45, "worker": 35, FULL_DISK: 1}
SERVERS = {"hub": 30, "worker": 20, "MariaDB": 35, "Redis": 35, FULL_DISK: 1, EMPTY_REDIS: 1}
DIFFERENCES_SHOWN = 5


def measure(bench: Bench) -> Iterator[Figure]:
    with closing(Site()) as site:
        editions = Editions(site, PAGES)
        with Cluster(bench.folder()) as cluster:
            undisturbed = Crawl(cluster, editions).run()
        crawls = list(disturbed(bench, undisturbed, EMBEDDED, []))
        yield from figures("Embedded", EMBEDDED, undisturbed, crawls)
        with MariaDB(bench.folder()) as mariadb, Redis(bench.folder()) as redis:
            crawls = list(disturbed(bench, undisturbed, SERVERS, [mariadb, redis]))
        yield from figures("Servers", SERVERS, undisturbed, crawls)


def disturbed(
    bench: Bench, undisturbed: Crawl, counts: dict[str, int], servers: list[Service]
) -> Iterator[Crawl]:
    """Yield finished crawls until all these faults have struck."""
    rng, faults = random.Random(SEED), list(Counter(counts).elements())
    rng.shuffle(faults)
    while faults:
        with ExitStack() as stack:
            disk = None
            try:
                if FULL_DISK in faults:
                    disk = stack.enter_context(small_disk(bench.folder()))
            except pytest.skip.Exception as reason:
                print(f"The disk is not filled. That {reason}", file=sys.stderr)
                faults.remove(FULL_DISK)
            cluster = stack.enter_context(Cluster(bench.folder(), servers, disk))
            crawl = Crawl(cluster, undisturbed.editions, faults, rng, MOST_REQUESTS).run()
        shown = crawl.differences(undisturbed)[:DIFFERENCES_SHOWN]
        print(f"{len(faults)} faults to go.", *shown, sep="\n", file=sys.stderr)
        yield crawl


def figures(
    deployment: str, counts: dict[str, int], undisturbed: Crawl, crawls: list[Crawl]
) -> Iterator[Figure]:
    struck = [each for crawl in crawls for each in crawl.struck]
    for fault, wanted in counts.items():
        name = fault if fault in (FULL_DISK, EMPTY_REDIS) else f"{fault} killed"
        times = sum(each == fault for each, _ in struck)
        yield Figure(f"{deployment}: {name}", times, at_least=wanted)
    late = sum(during == "publishing" for _, during in struck)
    yield Figure(f"{deployment}: kills while publishing", late)
    incomplete = sum(crawl.incomplete_answers for crawl in crawls)
    yield Figure(f"{deployment}: searches marked incomplete", incomplete)
    yield Figure(f"{deployment}: crawls", len(crawls))
    wrong = sum(bool(crawl.differences(undisturbed)) for crawl in crawls)
    yield Figure(f"{deployment}: crawls that differ or fail check", wrong, at_most=0)
