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
from hushfind.errors import DamagedError, DamagedFileError, HushfindError, UnavailableError
from hushfind.hub.auth import Auth
from hushfind.hub.cluster.leadership import Announcer, begin_term
from hushfind.hub.crawl.capabilities import Ability, Capabilities
from hushfind.hub.crawl.ingest.visits import Visits
from hushfind.hub.crawl.ingester import Ingester
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.crawl.sites import progress
from hushfind.hub.crawl.sites.registry import Sites
from hushfind.hub.crawl.sites.summaries import Summaries
from hushfind.hub.crawl.workers import Workers
from hushfind.hub.documents import visibility
from hushfind.hub.documents.importer import Importer
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.history.change_detector import ChangeDetector
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.index.stores import Stores
from hushfind.hub.jobs.clock import SteadyClock
from hushfind.hub.limits import DEFAULT_LIMITS, Limits
from hushfind.hub.links.graph import LinkGraph
from hushfind.hub.maintenance.purge import Purger
from hushfind.hub.maintenance.repair import mend
from hushfind.hub.meaning import Meaning
from hushfind.hub.monitoring.overview import Monitor
from hushfind.hub.search import compiled_reader
from hushfind.hub.search.compiled_highlighter import CompiledHighlighter
from hushfind.hub.snapshot import pir_kernel
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.snapshot.rounds import Rounds
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.snapshot.store import SnapshotStore
from hushfind.hub.storage.blobs import Blobs
from hushfind.hub.storage.database import Database, read_state
from hushfind.hub.storage.disk_space import Disk
from hushfind.hub.storage.home import Home
from hushfind.index.catalogue import KINDS
from hushfind.search.execution import Search
from hushfind.settings import Settings
from hushfind.sql.tables import documents
from hushfind.system.processes import KEEP_SECONDS, ProcessPool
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
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self.home, self._settings, self.is_public = home, settings, settings.public
        self.pool = ProcessPool(1, keep_seconds=KEEP_SECONDS)
        self.searching = ThreadPoolExecutor(SEARCH_THREADS, "search")
        self.highlighter = CompiledHighlighter()
        self.database = database or Database(settings.database_url, home.folder.database)
        self.blobs = Blobs(home.documents)
        shared = home.bucket if settings.is_shared else None
        self.stores = Stores(home.folder.index, home.identity, settings.redis_url, shared)
        self.indexer = Indexer(self.database, self.blobs, self.stores, self.pool, self.mend, limits)
        self.snapshots = SnapshotStore(home.folder.snapshots)
        self.rounds = Rounds()
        choices = DownloadSettings.model_validate(settings, from_attributes=True)
        self.publisher = Publisher(
            self.database, self.indexer, self.stores, self.snapshots, choices, clock, limits
        )
        self.change_detector = ChangeDetector(
            self.database, self.blobs, home.changes, self.pool, settings, clock, limits
        )
        self.capabilities = Capabilities(SteadyClock(clock))
        self.doc_store = DocumentStore(self.database, self.blobs, settings.public, clock)
        self.importer = Importer(self.database, self.doc_store, clock)
        self.summaries = Summaries(self.database, self.doc_store)
        self.links = LinkGraph(self, clock)
        self.meaning = Meaning(self, settings, SteadyClock(clock))
        self.purger, self.disk = Purger(self), Disk(home.folder)
        visits = Visits(self.doc_store)
        self.leasing = Leasing(self.database, visits, self.capabilities, clock, limits)
        self.leasing.has_room = lambda: not self.disk.is_full
        self.ingester = Ingester(
            self.database, self.leasing, visits, self.doc_store, self.capabilities, clock
        )
        self.workers = Workers(self.database, self.leasing, home.tokens["local"], clock)
        self.auth = Auth(settings, home.tokens["admin"], self.workers)
        self.sites = Sites(
            self.database, self.doc_store, self._take_private, bool(settings.proxy), clock
        )
        self.monitor = Monitor(self, clock)
        is_followed = settings.is_shared or settings.processes > 1
        self.announcer = Announcer(self.database, self.snapshots, home.bucket, is_followed)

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
        pages = max(0, pages - self.capabilities.pages_in_hand)
        needed: dict[Ability, bool] = {
            "ocr": scans > 0,
            "browser": any(site.urls.browser for site in sites),
            "folder": any(site.kind == "folder" and site.urls.queued for site in sites),
        }
        return Status(
            version=__version__,
            sites=sites,
            ocr=Ocr(
                documents=scans, pages=pages, seconds_left=self.capabilities.seconds_for(pages)
            ),
            lacking=[
                name
                for name, wanted in needed.items()
                if wanted and not self.capabilities.can(name)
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
        await asyncio.to_thread(self.highlighter.find, "a", frozenset())
        await asyncio.to_thread(compiled_reader.warm_up)
        await asyncio.to_thread(pir_kernel.warm_up)

    async def sites_changed(self) -> None:
        """Make crawl and searches follow a site that was added, changed or removed."""
        await self.database.write(visibility.follow_settings, self.is_public)
        self.leasing.wake()
        self.indexer.wake()
        await self.indexer.sites_changed()
        self.publisher.withdraw_removed()
        self.auth.holds_private = bool(await self.sites.private_sources())

    def _take_private(self, source: str) -> None:
        """Close the gate before a private site has a row, or refuse the site."""
        self.auth.check_may_hold(source)
        self.auth.holds_private = True

    def _problem(self) -> str | None:
        chores = (
            self.disk,
            self.purger,
            self.indexer,
            self.publisher,
            self.change_detector,
            self.announcer,
            self.links,
            self.meaning,
        )
        return next(filter(None, (chore.holdup.problem for chore in chores)), None)

    def _search(self, view: IndexReader, request: SearchRequest) -> SearchResult:
        search = Search(view.term_reader, request, self.highlighter.find)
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
    limits: Limits = DEFAULT_LIMITS,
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
        hub = Hub(settings, home, clock, database, limits)
        stack.push_async_callback(hub.pool.close)
        stack.callback(hub.indexer.close)
        stack.callback(hub.searching.shutdown)
        stack.callback(hub.rounds.threads.shutdown)
        stack.push_async_callback(hub.publisher.close)
        await hub.workers.open()
        await hub.indexer.open()
        await hub.announcer.open()
        await hub.publisher.open()
        await hub.leasing.open()
        await hub.sites_changed()
        await hub.purger.open()
        await hub.disk.look()
        indexing = asyncio.create_task(hub.indexer.run())
        stack.push_async_callback(hub.indexer.stop, indexing)
        stack.push_async_callback(hub.meaning.close)
        chores = (hub.publisher, hub.leasing, hub.change_detector, hub.monitor, hub.announcer)
        for part in (*chores, hub.links, hub.meaning, hub.purger, hub.disk):
            stack.push_async_callback(_cancel, asyncio.create_task(part.run()))
        yield hub


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
