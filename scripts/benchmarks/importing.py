"""Words a second from a file of the laws to a searchable index, beside tantivy.

Both clocks cover unpacking and parsing the file. Hushfind's runs from the start of `import` to the
end of `wait`, on an `up` that is already running. A word is what stands between spaces.
"""

import time
from collections.abc import Iterator

from hushfind import Client
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, BenchError, read_laws
from scripts.benchmarks.peers import Entry, Tantivy

LEAST_SHARE = 0.33  # Of the peer's rate.


def measure(bench: Bench) -> Iterator[Figure]:
    lengths = [len(law["text"].split()) for law in read_laws(bench)]
    ours = sum(lengths) / hushfind_seconds(bench, documents=len(lengths))
    theirs = sum(lengths) / tantivy_seconds(bench)
    yield Figure(
        "Import, words a second", ours, Tantivy.name, theirs, at_least=LEAST_SHARE * theirs
    )


def hushfind_seconds(bench: Bench, documents: int) -> float:
    with bench.hushfind() as hushfind, Client(hushfind.url) as client:
        start = time.perf_counter()
        hushfind.load(bench.sample(LAWS))
        seconds = time.perf_counter() - start
        searchable = client.search("site:laws.example", mode="hashed").total
    if searchable != documents:
        raise BenchError(f"{searchable} of {documents} documents were searchable after `wait`.")
    return seconds


def tantivy_seconds(bench: Bench) -> float:
    engine = Tantivy(bench.folder())
    start = time.perf_counter()
    engine.load(Entry(law["url"], law["title"], law["text"]) for law in read_laws(bench))
    return time.perf_counter() - start
