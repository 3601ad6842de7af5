"""How soon new pages and edits are seen over 90 simulated days, and for how many requests.

The real hub, with no index and no syncing to disk, crawls a seeded site of 10,000 pages in 50
sections. A section's front page lists its newest pages, and numbered pages list the rest. One page
in a hundred is edited about every three days, and the others about once in two years. Ten pages a
day are added, most of them to a few sections. Every request counts, a 304 too.
"""

import asyncio
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hushfind.hub.hub import Hub
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.system.data_folder import DataFolder
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench
from tests.support.hubs import Clock
from tests.support.simulation import DAY, HOUR, Simulation, page, prose, sitemap

DAYS, PAGES = 90, 10_000
PAGES_PER_SECTION, PAGES_PER_LIST = 200, 25
BUSY_SHARE, BUSY_DAYS, STILL_DAYS = 0.01, 3, 730
DAILY_GROWTH = 0.001
SITEMAPS = ("lastmod", "no lastmod")

Event = tuple[str, float]  # A path, and when it was added or edited.


class World:
    """The site, as it changes."""

    def __init__(self, pages: int, sitemap_kind: str) -> None:
        self._random, self._sitemap_kind = random.Random(5), sitemap_kind
        self._sections: list[list[str]] = [[] for _ in range(pages // PAGES_PER_SECTION)]
        self.edited_at: dict[str, float] = {}
        for number in range(pages):
            self._add(number % len(self._sections), 0)
        self._busy = self._random.sample(list(self.edited_at), int(pages * BUSY_SHARE))
        self.additions: list[Event] = []
        self.edits: list[Event] = []

    def pass_hour(self, now: float) -> None:
        """Make the changes of the hour that ends now."""
        paths, sections = list(self.edited_at), range(len(self._sections))
        for group, days in ((self._busy, BUSY_DAYS), (paths, STILL_DAYS)):
            for time in self._moments(len(group) / days, now):
                self.edited_at[path := self._random.choice(group)] = time
                self.edits.append((path, time))
        for time in self._moments(len(paths) * DAILY_GROWTH, now):
            (section,) = self._random.choices(sections, [1 / (1 + n) for n in sections])
            self.additions.append((self._add(section, time), time))

    def answer(self, path: str) -> Any:
        """Return what a worker would report of a path."""
        if path in self.edited_at:
            return page(f"{prose(path)} {self.edited_at[path]}", "/", path.rpartition("/")[0])
        if path == "/":
            return page(prose(path), *(f"/s{n}" for n in range(len(self._sections))))
        if path != "/sitemap.xml":
            return self._listing(path)
        dated = self._sitemap_kind == "lastmod"
        return sitemap({p: str(time) if dated else None for p, time in self.edited_at.items()})

    def _listing(self, path: str) -> Any:
        front, _, number = path.partition("?page=")
        members, first = self._sections[int(front[2:])], int(number or 0) * PAGES_PER_LIST
        shown = members[::-1][first : first + PAGES_PER_LIST]
        older = [f"{front}?page={int(number or 0) + 1}"] * (first + PAGES_PER_LIST < len(members))
        return page("\n".join(prose(each, 4) for each in shown), *shown, *older)

    def _add(self, section: int, time: float) -> str:
        self._sections[section].append(path := f"/s{section}/{len(self.edited_at)}")
        self.edited_at[path] = time
        return path

    def _moments(self, per_day: float, now: float) -> Iterator[float]:
        time = now - HOUR
        while (time := time + self._random.expovariate(per_day / DAY)) < now:
            yield time


def measure(bench: Bench) -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        for figures in pool.map(run, SITEMAPS, [bench.folder() for _ in SITEMAPS]):
            yield from figures


def run(sitemap_kind: str, folder: Path, pages: int = PAGES) -> list[Figure]:
    world = World(pages, sitemap_kind)
    with (
        patch("os.fsync"),
        patch("hushfind.hub.storage.database._prepare_sqlite", never_sync),
        patch("concurrent.futures.ThreadPoolExecutor.submit", run_at_once),
    ):
        simulation, daily_requests = asyncio.run(simulate(world, folder))
    fetches = defaultdict(list)
    for request in simulation.requests:
        fetches[request.path].append(request.time)

    def percent_seen(events: list[Event], days: int) -> float:
        judged = [(p, time) for p, time in events if time + days * DAY <= simulation.clock.now]
        seen = sum(
            bisect_left(fetches[path], time) < bisect_left(fetches[path], time + days * DAY)
            for path, time in judged
        )
        return 100 * seen / len(judged)

    figures = [
        Figure(f"New pages in a day, %, {sitemap_kind}", percent_seen(world.additions, 1)),
        Figure(f"Edits in two days, %, {sitemap_kind}", percent_seen(world.edits, 2)),
        Figure(
            f"Requests, % of daily crawl, {sitemap_kind}",
            100 * len(simulation.requests) / daily_requests,
        ),
    ]
    for figure in figures:
        figure.decimals = 1
    if sitemap_kind == "lastmod":
        figures[0].at_least, figures[1].at_least, figures[2].at_most = 95, 90, 20
    return figures


async def simulate(world: World, folder: Path) -> tuple[Simulation, int]:
    """Return the finished simulation, and how many requests a full daily crawl would have made."""
    settings, clock = Settings(data=folder, database_url=None, redis_url=None), Clock()
    with occupy(DataFolder(folder)) as home:
        hub = Hub(settings, home, clock)
        await hub.database.open(home.identity, home.has_documents)
        simulation, page_hours = Simulation(hub, clock), 0
        simulation.fallback = world.answer
        await simulation.start()
        for _ in range(DAYS * 24):
            clock.now += HOUR
            world.pass_hour(clock.now)
            await simulation.work(count=64)
            page_hours += len(world.edited_at)
        await hub.database.close()
    return simulation, page_hours // 24


def never_sync(connection: Any, _: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-200000"
    )


def run_at_once(_: object, work: Callable[..., Any], *args: object) -> Future[Any]:
    """Stand in for a thread: nothing else is waiting, and the switch costs more than the work."""
    done: Future[Any] = Future()
    done.set_result(work(*args))
    return done
