"""A round: blind reads of each table, of the same number, size and timing whatever is wanted."""

import time
from collections.abc import Callable

from hushfind.blind.pir import Read, answer_bytes, open_hint
from hushfind.errors import DamagedError
from hushfind.snapshot.tables import Pages, Table
from hushfind.transport import Transport
from hushfind.wire.snapshot import READS_PER_ROUND

TICK_SECONDS = 0.1
WORK_PER_TICK = 200_000  # A larger snapshot takes longer to rank, and has a longer tick.


def read_round(
    transport: Transport,
    tables: list[Table],
    work: int,
    choose: Callable[[], list[list[int]]],
) -> list[Pages]:
    """Return the chosen pages of each table.

    All that depends on the words must happen in `choose`, whose time is hidden by the tick.
    """
    reads = [[Read(table.shape.pages) for _ in range(READS_PER_ROUND)] for table in tables]
    started, tick = time.monotonic(), TICK_SECONDS * (1 + work // WORK_PER_TICK)
    chosen = choose()
    bodies = list(map(_aimed, reads, chosen))
    time.sleep(tick - (time.monotonic() - started) % tick)
    answers = [_send(transport, table, body) for table, body in zip(tables, bodies, strict=True)]
    return list(map(_decoded, tables, reads, chosen, answers))


def _aimed(reads: list[Read], pages: list[int]) -> bytes:
    aims = pages + [0] * (len(reads) - len(pages))  # Reads to spare look like any other.
    return b"".join(read.aim(page) for read, page in zip(reads, aims, strict=True))


def _send(transport: Transport, table: Table, body: bytes) -> bytes:
    return transport.send(
        f"POST snapshot/tables/{table.shape.name}/reads",
        headers={"content-type": "application/octet-stream"},
        most_bytes=READS_PER_ROUND * answer_bytes(table.shape.page_bytes),
        content=body,
    )


def _decoded(table: Table, reads: list[Read], pages: list[int], answers: bytes) -> Pages:
    size = answer_bytes(table.shape.page_bytes)
    if len(answers) != len(reads) * size:
        raise DamagedError("The answer to a blind read was cut short. Try again.")
    hint = open_hint(table.hint)
    decoded = [r.decode(answers[i * size :][:size], hint) for i, r in enumerate(reads)]
    return dict(zip(pages, decoded, strict=False))
