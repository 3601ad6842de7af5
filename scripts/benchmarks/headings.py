"""Whether a section's heading finds a section with that heading, in the laws and in blind mode.

A result counts if the section that it shows, or one around that, has the query's very words as
its heading. Case and punctuation do not count.
"""

import re
from collections.abc import Iterator

from hushfind.analysis.terms import fold
from hushfind.wire.results import Hit
from scripts.benchmarks.blind_batch import search_blind
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, read_laws


def measure(bench: Bench) -> Iterator[Figure]:
    queries = bench.sample("laws/queries.txt").read_text().splitlines()
    with bench.hushfind() as hushfind:
        with hushfind.operator() as operator:
            operator.push(read_laws(bench))
            operator.flush()
        shown = list(map(are_headed, queries, search_blind(hushfind, queries, limit=3)))
    for name, count, least in (("first", 1, None), ("in the first three", 3, 90)):
        share = 100 * sum(any(hits[:count]) for hits in shown) / len(shown)
        yield Figure(f"A section with the heading is {name}, %", share, decimals=1, at_least=least)


def are_headed(query: str, hits: list[Hit]) -> list[bool]:
    """Say for each of the first three results whether the query is its heading."""
    return [_words(query) in map(_words, hit.headings) for hit in hits]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
