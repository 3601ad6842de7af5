"""Runs many blind searches by a few visitors at once, since each mostly waits for its ticks."""

from concurrent.futures import ThreadPoolExecutor

from hushfind.wire.results import Hit
from scripts.benchmarks.harness import Hushfind

VISITORS = 4


def search_blind(hushfind: Hushfind, queries: list[str], limit: int) -> list[list[Hit]]:
    """Return the first hits of each query."""

    def visit(first: int) -> list[list[Hit]]:
        with hushfind.client() as client:
            return [client.search(q, "blind", limit=limit).hits for q in queries[first::VISITORS]]

    with ThreadPoolExecutor(VISITORS) as pool:
        shares = list(pool.map(visit, range(VISITORS)))
    return [shares[at % VISITORS][at // VISITORS] for at in range(len(queries))]
