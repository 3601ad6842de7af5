"""A round: blind reads of the same number, size and timing whatever is wanted.

Each spans the tables of one kind: a base segment's, and perhaps a recent one's.
"""

import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from hushfind.blind.pir import Read, answer_bytes, open_hint, read_bytes
from hushfind.errors import DamagedError
from hushfind.snapshot.tables import Pages, Table
from hushfind.transport import Transport
from hushfind.wire.snapshot import READS_PER_ROUND, BlindTable, Segment

HITS_PER_ROUND = 10
TICK_SECONDS = 0.1
WORK_PER_TICK = 200_000  # A larger snapshot takes longer to rank, and has a longer tick.
MAX_OPENING_WORK = WORK_PER_TICK  # Before the first round nothing is ranked, only looked up.


def tables_by_round(segments: Sequence[Segment]) -> list[list[BlindTable]]:
    """Return the tables of a round of postings, and those of a round of cards, if there are any."""
    return list(map(list, zip(*filter(None, (each.tables() for each in segments)), strict=True)))


def round_name(tables: Sequence[BlindTable]) -> str:
    """Return what stands for a round's tables in its address."""
    return "-".join(table.name for table in tables)


def round_sizes(tables: Sequence[BlindTable]) -> tuple[int, int]:
    """Return the bytes of a round's request, and those of its answer."""
    up = read_bytes([table.pages for table in tables])
    down = answer_bytes(sum(table.page_bytes for table in tables))
    return READS_PER_ROUND * up, READS_PER_ROUND * down


def search_bytes(segments: Sequence[Segment]) -> int:
    """Return the bytes of a round of each kind, up and down."""
    return sum(sum(round_sizes(tables)) for tables in tables_by_round(segments))


def read_round(
    transport: Transport,
    tables: list[Table],
    work: int,
    choose: Callable[[], list[list[int]]],
) -> list[Pages]:
    """Return the chosen pages of each table.

    All that depends on the words must happen in `choose`, whose time is hidden by the tick.
    """
    shapes = [table.shape for table in tables]
    reads = [Read([shape.pages for shape in shapes]) for _ in range(READS_PER_ROUND)]
    started, tick = time.monotonic(), TICK_SECONDS * (1 + work // WORK_PER_TICK)
    chosen = choose()
    # Reads to spare look like any other.
    aims = zip(*(pages + [0] * (len(reads) - len(pages)) for pages in chosen), strict=True)
    body = b"".join(read.aim(pages) for read, pages in zip(reads, aims, strict=True))
    time.sleep(tick - (time.monotonic() - started) % tick)
    _, size = round_sizes(shapes)
    answers = transport.send(
        f"POST snapshot/tables/{round_name(shapes)}/reads",
        headers={"content-type": "application/octet-stream"},
        most_bytes=size,
        content=body,
    )
    if len(answers) != size:
        raise DamagedError("The answer to a blind read was cut short. Try again.")
    return _decoded(tables, reads, chosen, answers)


class Rounds:
    """Makes rounds, and only notes damage: stopping would tell a server which page it spoiled."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._damage: DamagedError | None = None

    def read(
        self, work: int, tables: list[Table], wanted: Callable[[], list[list[int]]]
    ) -> list[Pages]:
        """Return the wanted pages of each table."""

        def choose() -> list[list[int]]:
            try:
                return wanted()
            except DamagedError as error:
                self._damage = self._damage or error
                return [[] for _ in tables]

        return read_round(self._transport, tables, work, choose)

    def raise_damage(self) -> None:
        """Raise the first damage that was noted, if any."""
        if self._damage:
            raise self._damage


def _decoded(
    tables: list[Table], reads: list[Read], chosen: list[list[int]], answers: bytes
) -> list[Pages]:
    size, hint = len(answers) // len(reads), open_hint(b"".join(table.hint for table in tables))
    decoded = [read.decode(answers[i * size :][:size], hint) for i, read in enumerate(reads)]
    spans = pairwise([0, *accumulate(table.shape.page_bytes for table in tables)])
    return [
        {page: own[start:end] for page, own in zip(pages, decoded, strict=False)}
        for pages, (start, end) in zip(chosen, spans, strict=True)
    ]
