"""Whether seeded random queries with every connector find what a plain scan of the laws finds.

Each is asked in hashed mode, by Python's blind client and in Chromium, through all its pages.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from hushfind.client import Mode
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, read_laws
from tests.support.every_result import IN_BROWSER, LIMIT, every_hit, urls_of
from tests.support.plain_scan import Scanned, draw_query

DOCUMENTS = 300
QUERIES = 60
LONGEST = 100_000  # In characters. The scan compares every two occurrences.


def measure(bench: Bench) -> Iterator[Figure]:
    rng = random.Random(19)
    laws = rng.sample([law for law in read_laws(bench) if len(law["text"]) <= LONGEST], DOCUMENTS)
    file = bench.folder() / "laws.jsonl"
    file.write_text("".join(f"{json.dumps(law)}\n" for law in laws), encoding="utf-8")
    documents = list(map(Scanned, laws))
    spread = Counter(word for each in documents for word in {w.text for w in each.text.words})
    drawn = [
        draw_query(rng, documents, lambda word: spread[word] < DOCUMENTS / 10)
        for _ in range(QUERIES)
    ]
    expected = [sorted(each.url for each in documents if each.matches(query)) for query in drawn]
    queries = list(map(str, drawn))
    yield Figure(f"Queries with results, of {QUERIES}", sum(map(bool, expected)))
    with bench.hushfind() as hushfind, chromium_page() as page, ThreadPoolExecutor() as pool:

        def ask(mode: Mode) -> list[list[str]]:
            with hushfind.client() as client:
                return [urls_of(every_hit(client, each, mode)) for each in queries]

        hushfind.load(file)
        hashed, blind = pool.submit(ask, "hashed"), pool.submit(ask, "blind")
        page.goto(f"{hushfind.url}/api/v1/collection")  # Any page of the origin will do.
        found = {"blind in Chromium": page.evaluate(IN_BROWSER, [queries, LIMIT])}
        found |= {"blind in Python": blind.result(), "hashed": hashed.result()}
    for where, results in found.items():
        wrong = [q for q, a, b in zip(queries, results, expected, strict=True) if a != b]
        for query in wrong:
            print(f"Differs {where}: {query}", file=sys.stderr)
        yield Figure(f"Same results as a scan, {where}", QUERIES - len(wrong), at_least=QUERIES)
