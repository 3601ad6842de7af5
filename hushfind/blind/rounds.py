"""A round: twelve blind reads in one request, of the same size and timing whatever is wanted.

`web/blind/rounds.js` is the same in JavaScript.
"""

import time
from collections.abc import Callable, Iterable

from hushfind.blind.pir import READS_PER_ROUND, Read
from hushfind.blind.snapshot import Snapshot
from hushfind.cards import Card
from hushfind.errors import DamagedError
from hushfind.search import Search
from hushfind.transport import Transport
from hushfind.wire.snapshot import BlindTable

TICK_SECONDS = 0.1


def passages_to_read(search: Search, offset: int, limit: int) -> list[int]:
    """Return what a search would like of its next round, the most useful first."""
    spare = 2 * READS_PER_ROUND
    return search.wanted(offset, limit) + search.likeliest(spare) + search.wanted_for_counts(spare)


def read_round(
    transport: Transport, snapshot: Snapshot, table: BlindTable, choose: Callable[[], Iterable[int]]
) -> dict[int, Card]:
    """Return the cards of as many chosen passages as fit.

    All that depends on the words must happen in `choose`, whose time is hidden by the tick.
    """
    reads = [Read(table.pages) for _ in range(READS_PER_ROUND)]
    started = time.monotonic()
    passages, pages = _fit(snapshot, choose())
    aims = pages + [0] * (READS_PER_ROUND - len(pages))  # Reads to spare look like any other.
    body = b"".join(read.aim(page) for read, page in zip(reads, aims, strict=True))
    time.sleep(TICK_SECONDS - (time.monotonic() - started) % TICK_SECONDS)
    size = 2 * table.page_bytes
    answers = transport.send(
        f"POST snapshot/tables/{table.name}/reads",
        headers={"content-type": "application/octet-stream"},
        most_bytes=READS_PER_ROUND * size,
        content=body,
    )
    if len(answers) != READS_PER_ROUND * size:
        raise DamagedError("The answer to a blind read was cut short. Try again.")
    decoded = [r.decode(answers[i * size :][:size], snapshot.hint) for i, r in enumerate(reads)]
    by_page = dict(zip(pages, decoded, strict=False))
    return {passage: snapshot.card(passage, by_page) for passage in passages}


def _fit(snapshot: Snapshot, wanted: Iterable[int]) -> tuple[list[int], list[int]]:
    """Return the passages that one round can read, and their pages."""
    passages: list[int] = []
    pages: dict[int, None] = {}
    for passage in wanted:
        more = pages | dict.fromkeys(snapshot.pages_of(passage))
        if len(more) <= READS_PER_ROUND:
            passages.append(passage)
            pages = more
    return passages, list(pages)
