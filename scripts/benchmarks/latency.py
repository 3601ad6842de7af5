"""Time for ten results with snippets over HTTP, beside tantivy and SQLite FTS5.

The peers index the laws cut into Hushfind's own passages. One engine is asked at a time. Each is
warmed up on other queries and asked each query once, so a cache of answers gains nothing. Hushfind
is asked at its public address. Requests are encoded before the clock starts. FTS5 is asked every
fifth query.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from statistics import median, quantiles

from hushfind.hub.analysis.passages import passages
from hushfind.query.parser import parse
from hushfind.wire.documents import PushedDocument
from scripts.benchmarks import peers
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import (
    LAWS,
    Bench,
    BenchError,
    Command,
    Connection,
    plain_words,
    read_laws,
    serving,
)
from scripts.benchmarks.peers import Entry, Fts5, Tantivy

WARM_UP_QUERIES = 200
TURN_QUERIES = 200
ALLOWED_RATIOS = {Tantivy.name: 1.2, Fts5.name: 1}


@dataclass
class Workload:
    warm_up: list[str]
    queries: list[str]

    def time(self, port: int, encode: Callable[[str], bytes]) -> list[float]:
        """Return the milliseconds that each query took."""
        times_ms, answered = [], 0
        with closing(Connection(port)) as connection:
            for query in self.warm_up:
                connection.search(encode(query))
            for body in [encode(query) for query in self.queries]:
                start = time.perf_counter()
                answer = connection.search(body)
                times_ms.append((time.perf_counter() - start) * 1000)
                answered += any(hit["snippet"] for hit in json.loads(answer)["hits"])
        if answered < 0.95 * len(self.queries):  # They are headings of the laws themselves.
            raise BenchError(f"only {answered} of {len(self.queries)} queries gave a snippet.")
        return times_ms

    def time_in_turns(self, own_port: int, peer_port: int) -> tuple[list[float], list[float]]:
        """Time Hushfind and a peer by turns, so that a change in the machine's speed hits both."""
        ours, theirs = list[float](), list[float]()
        for start in range(0, len(self.queries), TURN_QUERIES):
            turn = Workload(
                [] if start else self.warm_up, self.queries[start : start + TURN_QUERIES]
            )
            ours += turn.time(own_port, hashed_request)
            theirs += turn.time(peer_port, plain_request)
        return ours, theirs


def measure(bench: Bench) -> Iterator[Figure]:
    laws = [PushedDocument.model_validate(law) for law in read_laws(bench)]
    workload = read_workload(bench, laws)
    entries = [Entry(d.url, d.title, cut.card.text) for d in laws for cut in passages(d.url, d)]
    with ExitStack() as stack:
        hushfind = stack.enter_context(bench.hushfind())
        hushfind.load(bench.sample(LAWS))
        ports = {}
        for name, engine in peers.ENGINES.items():
            engine(folder := bench.folder()).load(entries)
            command: Command = [sys.executable, "-m", peers.__name__, name, folder]
            ports[name], _ = stack.enter_context(serving(command))
        ours, tantivy = workload.time_in_turns(hushfind.port, ports[Tantivy.name])
        # FTS5 is so slow that a sample of the queries says enough.
        sample = Workload(workload.warm_up[::10], workload.queries[::5])
        fts5 = sample.time(ports[Fts5.name], plain_request)
    for name, theirs in ((Tantivy.name, tantivy), (Fts5.name, fts5)):
        limit = ALLOWED_RATIOS[name] * median(theirs)
        yield Figure("Search, median ms", median(ours), name, median(theirs), 2, at_most=limit)
        yield Figure("Search, 99th percentile ms", p99(ours), name, p99(theirs), 2)


def read_workload(bench: Bench, laws: list[PushedDocument]) -> Workload:
    lines = bench.sample("laws/queries.txt").read_text(encoding="utf-8").splitlines()
    queries = dict.fromkeys(map(plain_words, lines))
    titles = dict.fromkeys(plain_words(" ".join(law.title.split()[:3])) for law in laws)
    others = [title for title in titles if title not in queries]
    return Workload(others[:WARM_UP_QUERIES], list(queries))


def hashed_request(query: str) -> bytes:
    return parse(query).request.model_dump_json(exclude_defaults=True).encode()


def plain_request(query: str) -> bytes:
    return json.dumps({"terms": query.split()}).encode()


def p99(values: list[float]) -> float:
    return quantiles(values, n=100)[-1]
