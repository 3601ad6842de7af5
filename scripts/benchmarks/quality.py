"""nDCG@10 on Cranfield and SciFact, beside tantivy.

The gain is the judged grade itself, as in trec_eval and BEIR. The queries are prose, so both
engines get them as plain words.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log2
from pathlib import Path
from statistics import fmean

from hushfind import Client
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, plain_words
from scripts.benchmarks.peers import LIMIT, Entry, Tantivy

TARGETS = {"Cranfield": 0.38, "SciFact": 0.685}
BASE_URL = "https://judged.example/"

Grades = dict[str, int]  # By URL.
Rankings = dict[str, list[str]]  # URLs, best first, by query id.


def measure(bench: Bench) -> Iterator[Figure]:
    for name, target in TARGETS.items():
        folder = bench.sample(f"judged/{name.lower()}")
        corpus, queries, grades = read_corpus(folder), read_queries(folder), read_grades(folder)
        ours = mean_ndcg(rank_with_hushfind(bench, corpus, queries), grades)
        theirs = mean_ndcg(rank_with_tantivy(bench, corpus, queries), grades)
        yield Figure(f"{name}, nDCG@10", ours, Tantivy.name, theirs, decimals=4, at_least=target)


def as_json_lines(bench: Bench, corpus: list[Entry]) -> Path:
    file = bench.folder() / "corpus.jsonl"
    file.write_text("".join(json.dumps(entry._asdict()) + "\n" for entry in corpus))
    return file


def rank_with_hushfind(bench: Bench, corpus: list[Entry], queries: Mapping[str, str]) -> Rankings:
    with bench.hushfind() as hushfind, Client(hushfind.url) as client:
        hushfind.load(as_json_lines(bench, corpus))
        return {
            key: [hit.url for hit in client.search(text, mode="hashed", limit=LIMIT).hits]
            for key, text in queries.items()
        }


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
