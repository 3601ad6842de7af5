"""The hub: its parts, wired together, opened and closed in order."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import numpy as np
from sqlalchemy import ColumnElement, func, select, true

from hushfind import __version__
from hushfind.catalogue import KINDS
from hushfind.errors import DamagedError, DamagedFileError, HushfindError, UnavailableError
from hushfind.hub import compiled
from hushfind.hub.blobs import Blobs
from hushfind.hub.care.mending import mend
from hushfind.hub.care.purging import Purger
from hushfind.hub.clock import SteadyClock
from hushfind.hub.crawl import progress
from hushfind.hub.crawl.fleet import Ability, Fleet
from hushfind.hub.crawl.intake import Intake
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.crawl.sites import Sites
from hushfind.hub.crawl.visits import Visits
from hushfind.hub.database import Database, read_state
from hushfind.hub.disk import Disk
from hushfind.hub.gate import Gate
from hushfind.hub.generation import View
from hushfind.hub.history import visibility
from hushfind.hub.history.historian import Historian
from hushfind.hub.home import Home
from hushfind.hub.indexer import Indexer
from hushfind.hub.leadership import Herald, begin_term
from hushfind.hub.library import Library
from hushfind.hub.links import LinkGraph
from hushfind.hub.meaning import Meaning
from hushfind.hub.overview import Observer
from hushfind.hub.pushes import Pushes
from hushfind.hub.scanner import Scanner
from hushfind.hub.snapshots import kernel
from hushfind.hub.snapshots.publisher import Publisher
from hushfind.hub.snapshots.rounds import Rounds
from hushfind.hub.snapshots.segments import Choices
from hushfind.hub.snapshots.shelf import Shelf
from hushfind.hub.stores import Stores
from hushfind.hub.summaries import Summaries
from hushfind.hub.workers import Workers
from hushfind.processes import KEEP_SECONDS, ProcessPool
from hushfind.search import Search
from hushfind.settings import Settings
from hushfind.sql.tables import documents
from hushfind.wire.operating import Health
from hushfind.wire.search import Collection, SearchRequest, SearchResult
from hushfind.wire.sites import Ocr, Status

SEARCH_THREADS = 4 if (os.cpu_count() or 1) > 2 else 2  # More would only fight for Python's lock.


class Hub:
    """Use `open_hub` to get one."""

    leads = True

    def __init__(
        self,
        settings: Settings,
        home: Home,
        clock: Callable[[], float],
        database: Database | None = None,
    ) -> None:
        self.home, self._settings, self.is_public = home, settings, settings.public
        self.pool = ProcessPool(1, keep_seconds=KEEP_SECONDS)
        self.searching = ThreadPoolExecutor(SEARCH_THREADS, "search")
        self.scanner = Scanner()
        self.database = database or Database(settings.database_url, home.folder.database)
        self.blobs = Blobs(home.documents)
        shared = home.bucket if settings.is_shared else None
        self.stores = Stores(home.folder.index, home.identity, settings.redis_url, shared)
        self.indexer = Indexer(self.database, self.blobs, self.stores, self.pool, self.mend)
        self.shelf = Shelf(home.folder.snapshots)
        self.rounds = Rounds()
        choices = Choices.model_validate(settings, from_attributes=True)
        self.publisher = Publisher(
            self.database, self.indexer, self.stores, self.shelf, choices, clock
        )
        self.historian = Historian(
            self.database, self.blobs, home.changes, self.pool, settings, clock
        )
        self.fleet = Fleet(SteadyClock(clock))
        self.library = Library(self.database, self.blobs, settings.public, clock)
        self.pushes = Pushes(self.database, self.library, clock)
        self.summaries = Summaries(self.database, self.library)
        self.links = LinkGraph(self, clock)
        self.meaning = Meaning(self, settings, SteadyClock(clock))
        self.purger, self.disk = Purger(self), Disk(home.folder)
        visits = Visits(self.library)
        self.leasing = Leasing(self.database, visits, self.fleet, clock)
        self.leasing.has_room = lambda: not self.disk.is_full
        self.intake = Intake(self.database, self.leasing, visits, self.library, self.fleet, clock)
        self.workers = Workers(self.database, self.leasing, home.tokens["local"], clock)
        self.gate = Gate(settings, home.tokens["admin"], self.workers)
        self.sites = Sites(
            self.database, self.library, self._take_private, bool(settings.proxy), clock
        )
        self.observer = Observer(self, clock)
        is_followed = settings.is_shared or settings.processes > 1
        self.herald = Herald(self.database, self.shelf, home.bucket, is_followed)

    async def search(self, request: SearchRequest) -> SearchResult:
        """Answer a hashed query from the live index."""
        view, run = self.indexer.view, asyncio.get_running_loop().run_in_executor
        try:
            return await run(self.searching, self._search, view, request)
        except DamagedError:
            await self.indexer.recover(view.generation)
            return await run(self.searching, self._search, self.indexer.view, request)

    async def collection(self) -> Collection:
        """Say what there is to search."""
        catalogue = self.indexer.view.catalogue
        crawling = (
            await self.leasing.is_busy()
            or await self.unindexed() > 0
            or not self.publisher.is_level()
        )
        return Collection(
            documents=catalogue.text_count,
            sites=await self.summaries.sites(catalogue),
            tabs={tab: int(np.count_nonzero(catalogue.of_kind(tab))) for tab in KINDS},
            crawling=crawling,
            history=not self._settings.private_history,
        )

    async def status(self) -> Status:
        """Say what the hub holds and is doing."""
        sites = await self.sites.all()
        scans, pages = await self.database.read(progress.scans_left)
        pages = max(0, pages - self.fleet.pages_in_hand)
        needed: dict[Ability, bool] = {
            "ocr": scans > 0,
            "browser": any(site.urls.browser for site in sites),
            "folder": any(site.kind == "folder" and site.urls.queued for site in sites),
        }
        return Status(
            version=__version__,
            sites=sites,
            ocr=Ocr(documents=scans, pages=pages, seconds_left=self.fleet.seconds_for(pages)),
            lacking=[
                name for name, wanted in needed.items() if wanted and not self.fleet.can(name)
            ],
            troubles=await self.database.read(progress.troubles),
            unindexed=await self.unindexed(),
            documents=self.indexer.view.catalogue.text_count,
            damaged=await self._count(documents.c.damaged == true()),
            rebuilding=self.indexer.rebuilding,
            problem=self._problem(),
        )

    async def health(self) -> Health:
        """Raise `UnavailableError` unless all works. Anyone may ask, so it gives no details."""
        if self.disk.is_full:
            raise UnavailableError("The hub's disk is full, so it answers but does not crawl.")
        with suppress(HushfindError):
            await self.database.read(read_state)
            await asyncio.to_thread(self.indexer.view.generation.read, [])
            if self._problem() in (None, self.meaning.holdup.problem):  # Search does without that.
                return Health(status="rebuilding" if self.indexer.incomplete else "ok")
        raise UnavailableError("The hub is not working as it should. Run `hushfind status`.")

    async def mend(self, damage: DamagedFileError) -> str:
        """Have a damaged file fetched again if it can be. Return its name with the remedy."""
        remedy = await self.database.write(mend, damage)
        self.leasing.wake()
        return remedy

    async def private_sites(self) -> set[int]:
        """Return the ids of the sites of which visitors are given only current versions."""
        return await self.database.read(visibility.private_sites, self.is_public)

    async def unindexed(self) -> int:
        """Count the documents whose changes the index has not seen."""
        return await self._count(documents.c.unindexed > 0)

    async def warm_up(self) -> None:
        """Load what the first page and the first search would otherwise wait for."""
        await self.indexer.warm_up()
        await self.warm_up_search()

    async def warm_up_search(self) -> None:
        """Load what the first search would otherwise wait for."""
        await asyncio.to_thread(self.scanner.find, "a", frozenset())
        await asyncio.to_thread(compiled.warm_up)
        await asyncio.to_thread(kernel.warm_up)

    async def sites_changed(self) -> None:
        """Make crawl and searches follow a site that was added, changed or removed."""
        await self.database.write(visibility.follow_settings, self.is_public)
        self.leasing.wake()
        self.indexer.wake()
        await self.indexer.sites_changed()
        self.publisher.withdraw_removed()
        self.gate.holds_private = bool(await self.sites.private_sources())

    def _take_private(self, source: str) -> None:
        """Close the gate before a private site has a row, or refuse the site."""
        self.gate.check_may_hold(source)
        self.gate.holds_private = True

    def _problem(self) -> str | None:
        chores = (
            self.disk,
            self.purger,
            self.indexer,
            self.publisher,
            self.historian,
            self.herald,
            self.links,
            self.meaning,
        )
        return next(filter(None, (chore.holdup.problem for chore in chores)), None)

    def _search(self, view: View, request: SearchRequest) -> SearchResult:
        search = Search(view.lexicon, request, self.scanner.find)
        result = search.run(view.card, request.offset, request.limit)
        result.incomplete = view.incomplete
        return result

    async def _count(self, which: ColumnElement[bool]) -> int:
        return int((await self.database.rows(select(func.count()).where(which)))[0][0])


@asynccontextmanager
async def open_hub(
    settings: Settings,
    home: Home,
    clock: Callable[[], float] = time.time,
    locked: Database | None = None,
    address: str = "",
) -> AsyncIterator[Hub]:
    """Run a hub on the data folder for the length of the block.

    One of several takes their lock, unless it is given that. They call it at `address`.
    """
    async with AsyncExitStack() as stack:
        database = locked or Database(settings.database_url, home.folder.database)
        if not locked:
            stack.push_async_callback(database.close)
        if settings.is_shared and not locked:
            await database.require_lock()
        await database.open(home.identity, await asyncio.to_thread(lambda: home.has_documents))
        if settings.is_shared:
            home = await begin_term(database, home, settings.redis_url, address)
        hub = Hub(settings, home, clock, database)
        stack.push_async_callback(hub.pool.close)
        stack.callback(hub.indexer.close)
        stack.callback(hub.searching.shutdown)
        stack.callback(hub.rounds.threads.shutdown)
        stack.push_async_callback(hub.publisher.close)
        await hub.workers.open()
        await hub.indexer.open()
        await hub.herald.open()
        await hub.publisher.open()
        await hub.leasing.open()
        await hub.sites_changed()
        await hub.purger.open()
        await hub.disk.look()
        indexing = asyncio.create_task(hub.indexer.run())
        stack.push_async_callback(hub.indexer.stop, indexing)
        stack.push_async_callback(hub.meaning.close)
        chores = (hub.publisher, hub.leasing, hub.historian, hub.observer, hub.herald)
        for part in (*chores, hub.links, hub.meaning, hub.purger, hub.disk):
            stack.push_async_callback(_cancel, asyncio.create_task(part.run()))
        yield hub


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
