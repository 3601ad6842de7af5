"""Milliseconds to lease a batch with 50,000 URLs queued and with 5 million, on SQLite and MariaDB.

The real hub leases from ten hosts. The queue is filled inside SQL, with depths mixed, and each
batch is given back so that it keeps its size. The figure is the median of 100 batches of 16. The
two sizes take turns, so that whatever else the machine is doing slows both alike.
"""

import asyncio
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from typing import Any

from sqlalchemy import Connection, Integer, String, cast, column, insert, literal, select, table

from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.sql.tables import urls
from hushfind.urls import url_hash
from hushfind.wire.work import LeaseUpdate
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError
from tests.support.hubs import Clock, add_site, hub_on, take
from tests.support.services import MariaDB

SIZES = (50_000, 5_000_000)
HOSTS, DEPTHS = 10, 7
BATCHES, BATCH_SIZE = 100, 16


def measure(bench: Bench) -> Iterator[Figure]:
    yield from compare("SQLite", bench, lambda: None)
    with MariaDB(bench.folder()) as server:
        yield from compare("MariaDB", bench, server.new_database)


def compare(name: str, bench: Bench, new_database: Callable[[], str | None]) -> Iterator[Figure]:
    few, many = milliseconds = asyncio.run(time_each_size(bench, new_database))
    for size, taken in zip(SIZES, milliseconds, strict=True):
        yield Figure(f"Lease, ms, {name}, {size:,} queued", taken, decimals=1)
    yield Figure(f"Lease, large over small, {name}", many / few, decimals=2, at_most=2)


async def time_each_size(bench: Bench, new_database: Callable[[], str | None]) -> list[float]:
    async with AsyncExitStack() as stack:
        clock, hubs = Clock(), []
        for size in SIZES:
            opening = hub_on(bench.folder(), clock, database_url=new_database())
            hubs.append(await stack.enter_async_context(opening))
            await queue(hubs[-1], size)
        rounds = [[await time_batch(hub, clock) for hub in hubs] for _ in range(BATCHES)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


async def queue(hub: Any, size: int) -> None:
    sites, share = [], size // HOSTS
    for number in range(HOSTS):
        sites.append(await add_site(hub, f"http://127.0.0.1:{number + 1}/"))
        await hub.database.write(lambda connection: connection.execute(urls.delete()))
    for number, site in enumerate(sites):
        await hub.database.write(fill, site.id, site.scope, number * share, share)


async def time_batch(hub: Any, clock: Clock) -> float:
    clock.now += 1  # So that every batch also pays for tidying the queue.
    start = time.perf_counter()
    leases = await take(hub, BATCH_SIZE)
    seconds = time.perf_counter() - start
    if len(leases) != BATCH_SIZE:
        raise BenchError(f"The hub gave {len(leases)} leases where {BATCH_SIZE} were asked for.")
    await hub.leasing.update(LeaseUpdate(release=[lease.id for lease in leases]))
    return 1000 * seconds


def fill(connection: Connection, site_id: int, scope: str, first: int, count: int) -> None:
    """Queue `count` URLs of a site, with ids from `first` on."""
    if connection.dialect.name == "sqlite":
        series = select(literal(first).label("seq")).cte(recursive=True)
        series = series.union_all(select(series.c.seq + 1).where(series.c.seq < first + count - 1))
        number: Any = series.c.seq
    else:
        number = table(f"seq_{first}_to_{first + count - 1}", column("seq", Integer)).c.seq
    columns = {
        "id": number,
        "url": literal(scope) + cast(number, String),
        "site_id": literal(site_id),
        "host_id": literal(url_hash(scope.removesuffix("/"))),
        "state": literal(State.QUEUED.value),
        "depth": number % DEPTHS,
    }
    rows = select(*columns.values())
    connection.execute(insert(urls).from_select(list(columns), rows))
