"""nDCG@10 on Cranfield and SciFact, without and with an embedding model, beside tantivy.

The gain is the judged grade itself, as in trec_eval and BEIR. The queries are prose, so both
engines get them as plain words. Hushfind makes one blind search for each.
"""

import gzip
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log2
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.request import urlopen

from hushfind.wire.snapshot import Manifest
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError, plain_words
from scripts.benchmarks.peers import LIMIT, Entry, Tantivy
from tests.support.meaning import MODEL

TARGETS = {"Cranfield": (0.41, 0.44), "SciFact": (0.69, 0.72)}  # Without the model, and with it.
BASE_URL = "https://judged.example/"

Grades = dict[str, int]  # By URL.
Rankings = dict[str, list[str]]  # URLs, best first, by query id.


class Run(NamedTuple):
    rankings: Rankings
    load_seconds: float
    snapshot_bytes: int  # What a first visit downloads of it.


def measure(bench: Bench) -> Iterator[Figure]:
    for name, (least, least_with_model) in TARGETS.items():
        folder = bench.sample(f"judged/{name.lower()}")
        corpus, queries, grades = read_corpus(folder), read_queries(folder), read_grades(folder)
        plain = run_hushfind(bench, corpus, queries)
        ours = mean_ndcg(plain.rankings, grades)
        theirs = mean_ndcg(rank_with_tantivy(bench, corpus, queries), grades)
        yield Figure(f"{name}, nDCG@10", ours, Tantivy.name, theirs, decimals=4, at_least=least)
        rich, label = run_hushfind(bench, corpus, queries, model=MODEL), f"{name} with the model"
        ours = mean_ndcg(rich.rankings, grades)
        yield Figure(f"{label}, nDCG@10", ours, decimals=4, at_least=least_with_model)
        yield Figure(f"{label}, documents a second", len(corpus) / rich.load_seconds)
        added = rich.snapshot_bytes - plain.snapshot_bytes
        yield Figure(f"{label}, bytes added for a document", added / len(corpus))
        share = 100 * added / plain.snapshot_bytes
        yield Figure(f"{label}, % added to a first visit", share, decimals=1, at_most=20)


def as_json_lines(bench: Bench, corpus: list[Entry]) -> Path:
    file = bench.folder() / "corpus.jsonl"
    file.write_text("".join(json.dumps(entry._asdict()) + "\n" for entry in corpus))
    return file


def run_hushfind(
    bench: Bench, corpus: list[Entry], queries: Mapping[str, str], **settings: str
) -> Run:
    with bench.hushfind(**settings) as hushfind, hushfind.operator() as client:
        file, started = as_json_lines(bench, corpus), time.monotonic()
        hushfind.load(file)
        seconds = time.monotonic() - started
        if problem := client.status().problem:
            raise BenchError(problem)
        rankings = {
            key: [hit.url for hit in client.search(text, limit=LIMIT).hits]
            for key, text in queries.items()
        }
        with urlopen(f"{hushfind.url}/api/v1/snapshot?format=2") as answer:
            segments = Manifest.model_validate_json(answer.read()).segments
        return Run(rankings, seconds, sum(file.bytes for s in segments for file in s.files()))


def rank_with_tantivy(bench: Bench, corpus: list[Entry], queries: Mapping[str, str]) -> Rankings:
    engine = Tantivy(bench.folder())
    engine.load(corpus)
    return {key: [hit["url"] for hit in engine.search(text)] for key, text in queries.items()}


def mean_ndcg(rankings: Rankings, grades: Mapping[str, Grades]) -> float:
    """Average over every judged query, so one that finds nothing counts as 0."""
    return fmean(ndcg(rankings[key], judged) for key, judged in grades.items())


def ndcg(ranking: list[str], grades: Grades) -> float:
    best = sorted(grades.values(), reverse=True)[:LIMIT]
    return _dcg(grades.get(url, 0) for url in ranking[:LIMIT]) / _dcg(best)


def _dcg(gains: Iterable[int]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains, start=1))


def read_corpus(folder: Path) -> list[Entry]:
    with gzip.open(folder / "corpus.jsonl.gz") as lines:
        rows = map(json.loads, lines)
        return [Entry(BASE_URL + row["_id"], row["title"], row["text"]) for row in rows]


def read_queries(folder: Path) -> dict[str, str]:
    rows = map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines())
    return {row["_id"]: plain_words(row["text"]) for row in rows}


def read_grades(folder: Path) -> dict[str, Grades]:
    grades: dict[str, Grades] = defaultdict(dict)
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        query, document, grade = line.split("\t")
        grades[query][BASE_URL + document] = int(grade)
    return grades
