"""The laws' real amendments: what is reported, what history takes on disk, and the longest diff.

`earlier` is imported and then `current`. The older versions are measured as stored, against the
same files before the second import, when they were whole.
"""

import json
import lzma
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, read_laws

EARLIER = "laws/earlier.jsonl.xz"


def measure(bench: Bench) -> Iterator[Figure]:
    with lzma.open(bench.sample(EARLIER)) as lines:
        earlier = {law["url"]: law["text"] for law in map(json.loads, lines)}
    current = {law["url"]: law["text"] for law in read_laws(bench)}
    with bench.hushfind() as hushfind, hushfind.client() as client:
        folder = Path(hushfind.environment["HUSHFIND_DATA"], "documents")
        hushfind.load(bench.sample(EARLIER))
        whole = sizes(folder)
        hushfind.load(bench.sample(LAWS))
        changes = list(client.changes())
        kinds = Counter((change.kind, change.url in earlier) for change in changes)
        yield exactly("Amended laws reported as changed", kinds["changed", True], len(earlier))
        yield exactly(
            "Other laws reported as new", kinds["new", False], len(current) - len(earlier)
        )
        yield exactly("Changes in all", len(changes), len(current))
        versions = {url: [each.id for each in client.history(url).versions] for url in earlier}
        same = sum(
            [client.version(v).text for v in ids] == [earlier[u], current[u]]
            for u, ids in versions.items()
        )
        yield exactly("Histories that read back exactly", same, len(earlier))
        stored = sizes(folder)
        share = 100 * sum(stored[name] for name in whole) / sum(whole.values())
        yield Figure("Older versions, % of compressed size", share, decimals=1, at_most=10)
        started = time.perf_counter()
        client.diff(*versions[max(earlier, key=lambda url: len(current[url]))])
        yield Figure(
            "Diff of the longest, seconds", time.perf_counter() - started, decimals=2, at_most=2
        )


def sizes(folder: Path) -> dict[str, int]:
    return {file.stem: file.stat().st_size for file in folder.glob("*/*/*")}


def exactly(measure: str, count: int, expected: int) -> Figure:
    return Figure(measure, count, at_least=expected, at_most=expected)
