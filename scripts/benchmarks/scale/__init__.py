"""Every cost against size, on a generated collection of 50 sites. `--pages` gives the sizes.

`corpus` makes the pages, `load` times hashed search, `visits` follows a blind visitor, and
`footprint` weighs memory and disk. Most targets apply only at 750,000 pages.
"""

import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from redis import Redis

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, Hushfind, read_laws
from scripts.benchmarks.latency import WARM_UP_QUERIES, Workload
from scripts.benchmarks.scale import footprint, load, plots, visits
from scripts.benchmarks.scale.corpus import Corpus, MoreLikeThis, likeness

QUERIES = 1000
QUERIED_PAGES = 7500  # So that every size is asked the same.
LIKENESS_WORDS = 19_000_000
MOST_GROWTH = 1.2  # Of the time for each page, when there are ten times as many.

IMPORT, REINDEX, PUBLISH = (f"{step}, seconds" for step in ("Import", "Reindex", "Publish"))
# By measure, the limit at each size.
MOST: dict[str, dict[int, float]] = {
    visits.FIRST_VISIT: {75_000: 1.5, 750_000: 3},
    visits.SEARCH: {75_000: 2, 750_000: 5},
    visits.SEARCH_SECONDS: {75_000: 0.25, 750_000: 1.5},
    visits.LINK_SECONDS: {75_000: 2.5, 750_000: 6},
    footprint.DISK: {750_000: 13},
}
LEAST: dict[str, dict[int, float]] = {visits.AGREEMENT: {75_000: 9.9, 750_000: 9.8}}


def measure(bench: Bench) -> Iterator[Figure]:
    texts = [law["text"] for law in read_laws(bench)]
    corpus = Corpus(texts)
    pages = (corpus.page(number)["text"] for number in range(10**6))
    ours, theirs = (likeness(each, LIKENESS_WORDS) for each in (pages, texts))
    for name, own, other in zip(MoreLikeThis._fields, ours, theirs, strict=True):
        yield Figure(f"Corpus: {name.replace('_', ' ')}", own, "The laws", other, 2)
    del texts
    results: dict[int, dict[str, float]] = {}
    for size in sorted(bench.pages):
        smaller, results[size] = results.get(size // 10, {}), {}
        for figure in at_size(bench, corpus, size):
            results[size][figure.measure] = figure.ours
            name = figure.measure.removesuffix(visits.BESIDE_RECENT)
            most = MOST.get(name, {}).get(size, figure.at_most)
            least = LEAST.get(name, {}).get(size, figure.at_least)
            if figure.measure in smaller.keys() & {IMPORT, REINDEX, PUBLISH}:
                most = 10 * MOST_GROWTH * smaller[figure.measure]
            yield replace(
                figure, measure=f"{size:,}: {figure.measure}", at_most=most, at_least=least
            )
        if bench.plots:
            plots.write(bench.plots, results)


def at_size(bench: Bench, corpus: Corpus, size: int) -> Iterator[Figure]:
    (folder := (bench.keep or bench.folder()) / str(size)).mkdir(parents=True, exist_ok=True)
    if not (file := folder / "pages.jsonl").exists():
        with file.with_suffix(".part").open("w", encoding="utf-8") as lines:
            lines.writelines(f"{json.dumps(corpus.page(number))}\n" for number in range(size))
        file.with_suffix(".part").rename(file)
    queries = corpus.queries(QUERIES + WARM_UP_QUERIES, min(size, QUERIED_PAGES))
    workload = Workload(queries[QUERIES:], queries[:QUERIES])
    with bench.hushfind("hub") as hushfind, footprint.watching_memory(hushfind) as peak:
        yield timed(IMPORT, lambda: hushfind.load(file))
        yield timed(PUBLISH, lambda: publish_all(hushfind))
        yield from footprint.stored(hushfind, size)
        yield from visits.search_blindly(hushfind, workload.queries)
        changed = random.Random(1).sample(range(size), size // 100)
        yield from visits.return_visit(hushfind, corpus, changed, workload.queries[0])
        yield from load.search_hashed(hushfind, corpus, size, workload, file, publish_all)
        yield replace(peak(), measure="Hub's own memory at its peak so far, MB")
        if url := hushfind.environment.get("HUSHFIND_REDIS_URL"):
            yield timed("Refill an emptied Redis, seconds", partial(refill, hushfind, url))
        yield timed(REINDEX, lambda: hushfind.run("reindex"))
        yield peak()


def publish_all(hushfind: Hushfind) -> None:
    """A new label changes no posting, but has a whole base segment cut again."""
    with hushfind.operator() as client:
        client.change_site(1, label=f"Renamed {time.monotonic_ns()}")
        client.flush()


def refill(hushfind: Hushfind, redis_url: str) -> None:
    with Redis.from_url(redis_url) as redis, hushfind.operator() as client:
        redis.flushall()
        client.flush()


def timed(name: str, work: Callable[[], object]) -> Figure:
    started = time.perf_counter()
    work()
    return Figure(name, time.perf_counter() - started, decimals=1)
