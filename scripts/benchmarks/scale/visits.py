"""What a blind visitor downloads, what a search costs, and how close it comes to a hashed one.

Costs are those of real searches by `Client` and in Chromium. Agreement takes thousands of rounds,
so there the client's own code chooses the pages, and they are read from the hub's disk.
"""

from collections.abc import Iterator
from statistics import fmean, median

import psutil

from hushfind.blind.pir import DEGREE
from hushfind.blind.query_session import QuerySession
from hushfind.hub.snapshot.files import map_table, round_bytes
from hushfind.query.parser import parse
from hushfind.snapshot.reader import Snapshot
from hushfind.snapshot.tables import Pages, Table
from hushfind.transport import Transport
from hushfind.wire.snapshot import FORMAT, BlindTable, File, Manifest, Segment
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Hushfind
from scripts.benchmarks.scale.corpus import Corpus

FIRST_VISIT = "Blind, first visit MB"
SEARCH = "Blind, one search MB"
SEARCH_SECONDS = "Blind, one search core-seconds"
AGREEMENT = "Top ten the same after"

REAL_SEARCHES = 5
COMPARED_QUERIES = 200
FOLLOWED_QUERIES = 25  # Through all the rounds.
ROUNDS_SHOWN = (1, 2, 4, 8, 16, 32, 64, 128)

# Returns the milliseconds that each search took.
SEARCHES = """async (queries) => {
    const { Searcher } = await import("/search.js");
    window.searcher = new Searcher(location.origin);
    await searcher.load();
    await searcher.refresh();
    const times = [];
    for (const query of queries) {
        await new Promise((resolve) => setTimeout(resolve, 2000));
        const started = performance.now();
        await searcher.search(query);
        times.push(performance.now() - started);
    }
    return times;
}"""


def segments_of(hushfind: Hushfind) -> list[Segment]:
    transport = Transport(hushfind.url, None)
    try:
        return transport.call(Manifest, "GET snapshot", format=FORMAT).segments
    finally:
        transport.close()


def megabytes(files: list[File]) -> float:
    return sum(file.bytes for file in files) / 1e6


def round_megabytes(tables: list[BlindTable]) -> float:
    return sum(round_bytes(table.pages, table.page_bytes) for table in tables) / 1e6


def search_blindly(hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    segments, folder = segments_of(hushfind), hushfind.data / "snapshots"
    snapshot = Snapshot(segments, lambda file: (folder / file.name).read_bytes())
    everything = megabytes([file for segment in segments for file in segment.files()])
    later = megabytes([segment.vocabulary for segment in segments])
    yield Figure(FIRST_VISIT, everything - later, decimals=1)
    yield Figure("Blind, later in the background MB", later, decimals=1)
    one_round = round_megabytes([table for segment in segments for table in segment.tables()])
    yield Figure(SEARCH, one_round, decimals=2)
    with hushfind.client() as client:
        client.search("")
        before = sum(psutil.Process(hushfind.pid).cpu_times()[:2])
        for query in queries[:REAL_SEARCHES]:
            client.search(query)
        spent = sum(psutil.Process(hushfind.pid).cpu_times()[:2]) - before
        yield Figure(SEARCH_SECONDS, spent / REAL_SEARCHES, decimals=2)
        compared = queries[:COMPARED_QUERIES]
        expected = [{hit.url for hit in client.search(each, "hashed").hits} for each in compared]
    cases = list(zip(compared, expected, strict=True))
    first = 10 * fmean(next(agreement(hushfind, snapshot, *case)) for case in cases)
    yield Figure("Blind, of the top ten the same in one round", first, decimals=2, at_least=8)
    followed = cases[:FOLLOWED_QUERIES] if snapshot.postings_tables else []
    curves = [list(agreement(hushfind, snapshot, *case)) for case in followed]
    for place, rounds in enumerate(ROUNDS_SHOWN if curves else []):
        least = 10 if rounds == ROUNDS_SHOWN[-1] else None
        same = 10 * fmean(curve[place] for curve in curves)
        yield Figure(f"{AGREEMENT} {rounds * one_round:.0f} MB", same, decimals=2, at_least=least)
    yield from in_a_browser(hushfind, queries[:REAL_SEARCHES])


def agreement(
    hushfind: Hushfind, snapshot: Snapshot, query: str, urls: set[str]
) -> Iterator[float]:
    """Yield the share of the hashed top ten that is shown after each of `ROUNDS_SHOWN`."""

    def read(table: Table, pages: list[int]) -> Pages:
        path = hushfind.data / "snapshots" / f"{table.shape.name}.table"
        stored = map_table(path, table.shape).blocks
        return {page: stored[page // DEGREE, :, page % DEGREE].tobytes() for page in pages}

    query_session, done = QuerySession(snapshot, parse(query).request), 0
    for rounds in ROUNDS_SHOWN:
        while done < rounds and any(wanted := query_session.postings_wanted()):
            query_session.take_postings(list(map(read, snapshot.postings_tables, wanted)))
            done += 1
        query_session.take_cards(
            list(map(read, snapshot.card_tables, query_session.cards_wanted(0, 10)))
        )
        yield len(urls & {hit.url for hit in query_session.result(0, 10).hits}) / len(urls)


def in_a_browser(hushfind: Hushfind, queries: list[str]) -> Iterator[Figure]:
    with chromium_page() as page:
        page.goto(f"{hushfind.url}/api/v1/collection")
        times = page.evaluate(SEARCHES, queries)
        children = psutil.Process().children(recursive=True)
        tabs = [each for each in children if "--type=renderer" in " ".join(each.cmdline())]
        most = max(each.memory_full_info().pss for each in tabs) / 1e6
    yield Figure("Blind in Chromium, median ms", median(times))
    yield Figure("Blind in Chromium, the tab's PSS MB", most, at_most=500)


def return_visit(hushfind: Hushfind, corpus: Corpus, changed: list[int]) -> Iterator[Figure]:
    kept = [file for segment in segments_of(hushfind) for file in segment.files()]
    with hushfind.operator() as client:
        client.push(corpus.page(number, edition=1) for number in changed)
        client.flush()
    files = [file for segment in segments_of(hushfind) for file in segment.files()]
    share = megabytes([file for file in files if file not in kept]) / megabytes(kept)
    yield Figure("Return after 1% changed, % of a first visit", 100 * share, decimals=1, at_most=15)
    tables = [table for segment in segments_of(hushfind) for table in segment.tables()]
    yield Figure("Blind, one search after that MB", round_megabytes(tables), decimals=2)
