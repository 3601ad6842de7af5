"""Whether a name finds its own page first, and what each signal adds to that and to nDCG@10.

Each set is asked with every signal, and again with each one's weight set to 0, in blind mode so
that the ranking runs in this process.

- Modules, functions and terms: the names in the crawled Python manual's own inventory.
- Acts: the title of each act. Any act of that title counts.
- Editions: the laws that changed since April 2026 are there twice. The later should come first.
- Spam: SciFact, with a stuffed page and an empty page generated from each query.
"""

import json
import lzma
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

from hushfind import Client
from hushfind.index.postings import COUNT, Field
from hushfind.search import expansion_fields, ranking, static_rank
from scripts.benchmarks import quality
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, Hushfind, plain_words, read_laws
from scripts.benchmarks.peers import Entry
from tests.support.needs import PYTHON_DOCS
from tests.support.site import Site

FUNCTIONS = 300


@contextmanager
def _without_anchors() -> Iterator[None]:
    with (
        patch.dict(expansion_fields.WEIGHTS, {Field.ANCHOR: 0}),
        patch.object(ranking, "NAMING_LINKS", COUNT + 1),
    ):
        yield


WITHOUT: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    "anchor text": _without_anchors,
    "PageRank": lambda: patch.multiple(static_rank, LINKS=0, OUTLINKED=0),
    "freshness": lambda: patch.object(static_rank, "FRESHNESS", 0),
    "the thin penalty": lambda: _without_flaw(static_rank.THIN),
    "the stuffed penalty": lambda: _without_flaw(static_rank.STUFFED),
}

Answers = dict[str, set[str]]  # By query, the URLs that may come first.


def measure(bench: Bench) -> Iterator[Figure]:
    with closing(Site(folder=PYTHON_DOCS)) as site, visiting(bench) as (hushfind, client):
        hushfind.run("site", "add", site.url("/index.html"))
        hushfind.run("wait")
        modules, functions = (inventory(site, role) for role in ("py:module", "py:function"))
        functions = dict(random.Random(1).sample(sorted(functions.items()), FUNCTIONS))
        yield from ablated("Modules first, %", lambda: firsts(client, modules), 1, 95)
        yield from ablated("Functions first, %", lambda: firsts(client, functions), 1)
        terms = inventory(site, "std:term")
        yield from ablated("Glossary terms first, %", lambda: firsts(client, terms), 1)
    yield from on_the_laws(bench)
    yield from on_spam(bench)


def on_the_laws(bench: Bench) -> Iterator[Figure]:
    with lzma.open(bench.sample("laws/earlier.jsonl.xz")) as lines:
        earlier = list(map(json.loads, lines))
    with visiting(bench) as (hushfind, client), hushfind.operator() as operator:
        acts, current = defaultdict[str, set[str]](set), {}
        for law in read_laws(bench):
            current[law["url"]] = law["title"]
            if "/acts/" in law["url"]:
                acts[law["title"]].add(law["url"])
        operator.push(read_laws(bench))
        operator.flush()
        yield from ablated("Acts first, %", lambda: firsts(client, acts), 1, 95)
        answer = client.search("define shell bank").answer
        is_quoted = answer and "shell bank means a foreign financial institution" in answer.text
        yield Figure("`define shell bank` quotes its definition", bool(is_quoted), at_least=1)
        operator.push(law | {"url": f"{law['url']}/earlier"} for law in earlier)
        operator.flush()
        editions = {current[law["url"]]: {law["url"]} for law in earlier}
        with hushfind.client() as later:
            yield from ablated("Editions first, %", lambda: firsts(later, editions), 1)


def on_spam(bench: Bench) -> Iterator[Figure]:
    folder = bench.sample("judged/scifact")
    corpus, grades = quality.read_corpus(folder), quality.read_grades(folder)
    queries = {key: text for key, text in quality.read_queries(folder).items() if key in grades}
    for key, text in queries.items():
        bait = [word for word in text.rstrip(".").split() if len(word) > 4]
        half = " ".join(bait[: len(bait) // 2 + 1])
        corpus.append(Entry(f"{quality.BASE_URL}stuffed-{key}", "", f"{half} " * 25))
        corpus.append(Entry(f"{quality.BASE_URL}thin-{key}", half, "Loading"))
    with visiting(bench) as (hushfind, client):
        hushfind.load(quality.as_json_lines(bench, corpus))

        def score() -> float:
            found = {k: [hit.url for hit in client.search(q).hits] for k, q in queries.items()}
            return quality.mean_ndcg(found, grades)

        yield from ablated("Spam, nDCG@10", score, 3)


@contextmanager
def visiting(bench: Bench) -> Iterator[tuple[Hushfind, Client]]:
    """All cards are downloaded, so that no search waits for a round."""
    with bench.hushfind(whole_cards_bytes=10**9) as hushfind, hushfind.client() as client:
        yield hushfind, client


def ablated(
    name: str, score: Callable[[], float], decimals: int, at_least: float | None = None
) -> Iterator[Figure]:
    yield Figure(name, whole := score(), decimals=decimals, at_least=at_least)
    for signal, removed in WITHOUT.items():
        with removed():
            if (rest := score()) != whole:
                yield Figure(f"  without {signal}", rest, decimals=decimals)


def firsts(client: Client, answers: Answers) -> float:
    tops = (
        (client.search(plain_words(query), limit=1).hits, own) for query, own in answers.items()
    )
    return 100 * fmean(bool(hits) and hits[0].url in own for hits, own in tops)


def inventory(site: Site, role: str) -> Answers:
    """Return the page of each name that Sphinx lists in this role."""
    listing = zlib.decompress((PYTHON_DOCS / "objects.inv").read_bytes().split(b"\n", 4)[4])
    rows = re.findall(rf"^(.+?) {role} -?\d+ ([^# ]*)", listing.decode(), re.MULTILINE)
    return {name: {site.url(f"/{page}")} for name, page in rows}


def _without_flaw(flaw: int) -> AbstractContextManager[Any]:
    return patch.object(
        static_rank, "FLAWS", static_rank.FLAWS * (np.arange(len(static_rank.FLAWS)) != flaw)
    )
