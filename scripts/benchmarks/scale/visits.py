"""What a blind visitor downloads, what a search costs, and how close it comes to a hashed one.

Costs are those of real searches in Chromium, as `visitor.py` measures them. Agreement takes
hundreds of rounds, so there the client's own code chooses the pages, and they are read from the
hub's disk.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from statistics import fmean, median

from hushfind.blind.pir import DEGREE
from hushfind.blind.query_session import QuerySession
from hushfind.hub.snapshot.files import map_table
from hushfind.query.parser import parse
from hushfind.snapshot.reader import Snapshot
from hushfind.snapshot.tables import Pages, Table
from hushfind.transport import Transport
from hushfind.wire.results import SearchResult
from hushfind.wire.snapshot import FORMAT, File, Manifest, Segment
from scripts.benchmarks.blind import READING_SECONDS, core_seconds
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Hushfind
from scripts.benchmarks.scale.corpus import Corpus
from scripts.benchmarks.visitor import link_to_results, visiting

FIRST_VISIT = "Blind, first visit MB"
SEARCH = "Blind, one search MB"
SEARCH_SECONDS = "Blind, one search core-seconds"
AGREEMENT = "Blind, of hashed mode's top ten"
LINK_SECONDS = "Blind, link to results seconds"
BESIDE_RECENT = ", with a recent segment"

REAL_SEARCHES = 7
COLD_VISITS = 3
COMPARED_QUERIES = 200


def search_blindly(hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    with visiting(hushfind.url) as visitor:
        first = visitor.first_visit
        yield Figure(FIRST_VISIT, first.megabytes, decimals=2)
        yield Figure("Blind, the vocabulary MB", first.vocabulary_megabytes, decimals=2, at_most=1)
        before, searches = core_seconds(hushfind), []
        for query in queries[:REAL_SEARCHES]:
            time.sleep(READING_SECONDS)
            searches.append(visitor.search(query))
        yield Figure(SEARCH_SECONDS, (core_seconds(hushfind) - before) / len(searches), decimals=2)
        yield Figure(SEARCH, max(each.megabytes for each in searches), decimals=2)
        yield Figure("Blind, one search median ms", median(e.milliseconds for e in searches))
        yield Figure("Blind, the tab's PSS MB", visitor.tab_megabytes(), at_most=200)
    times = [link_to_results(hushfind.url, query) for query in queries[:COLD_VISITS]]
    yield Figure(LINK_SECONDS, median(times) / 1000, decimals=2)
    yield from agreement(hushfind, queries[:COMPARED_QUERIES])


def agreement(hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    """Each query is a run of words from some page, so in quotes it has a match."""
    folder = hushfind.data / "snapshots"
    snapshot = Snapshot(segments_of(hushfind), lambda file: (folder / file.name).read_bytes())

    def read(table: Table, pages: list[int]) -> Pages:
        stored = map_table(folder / f"{table.shape.name}.table", table.shape).blocks
        return {page: stored[page // DEGREE, :, page % DEGREE].tobytes() for page in pages}

    def search(query: str) -> SearchResult:
        session = QuerySession(snapshot, parse(query).request)
        session.take_postings(list(map(read, snapshot.postings_tables, session.postings_wanted())))
        session.take_cards(list(map(read, snapshot.card_tables, session.cards_wanted(0, 10))))
        return session.result(0, 10)

    with hushfind.client() as client:
        expected = [{hit.url for hit in client.search(each, "hashed").hits} for each in queries]
    shares = (
        len(urls & {hit.url for hit in search(query).hits}) / len(urls)
        for query, urls in zip(queries, expected, strict=True)
    )
    yield Figure(AGREEMENT, 10 * fmean(shares), decimals=2)
    matched = 100 * fmean(bool(search(f'"{query}"').hits) for query in queries)
    yield Figure("Blind, phrases matched in one search, %", matched, decimals=1, at_least=90)


def return_visit(
    hushfind: Hushfind, corpus: Corpus, changed: list[int], query: str
) -> Iterator[Figure]:
    kept = files_of(hushfind)
    with hushfind.operator() as client:
        client.push(corpus.page(number, edition=1) for number in changed)
        started = time.perf_counter()
        client.flush()
    yield Figure("Publish and log 1% changed, seconds", time.perf_counter() - started, decimals=1)
    new = sum(file.bytes for file in files_of(hushfind) if file not in kept)
    yield Figure("Blind, return after 1% changed MB", new / 1e6, decimals=2)
    with visiting(hushfind.url) as visitor:
        yield Figure(FIRST_VISIT + BESIDE_RECENT, visitor.first_visit.megabytes, decimals=2)
        yield Figure(SEARCH + BESIDE_RECENT, visitor.search(query).megabytes, decimals=2)


def segments_of(hushfind: Hushfind) -> list[Segment]:
    with closing(Transport(hushfind.url, None)) as transport:
        return transport.call(Manifest, "GET snapshot", format=FORMAT).segments


def files_of(hushfind: Hushfind) -> list[File]:
    return [file for segment in segments_of(hushfind) for file in segment.files()]
