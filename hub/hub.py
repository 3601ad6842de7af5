"""The hub that leads: its parts, wired together, opened and closed in order."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from hushfind.errors import DamagedFileError
from hushfind.hub.auth import Auth
from hushfind.hub.cluster.leadership import Announcer, begin_term
from hushfind.hub.crawl.capabilities import Capabilities
from hushfind.hub.crawl.ingest.captures import CaptureImporter
from hushfind.hub.crawl.ingest.visits import Visits
from hushfind.hub.crawl.ingester import Ingester
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.crawl.sites.registry import Sites
from hushfind.hub.crawl.workers import Workers
from hushfind.hub.documents import visibility
from hushfind.hub.documents.importer import Importer
from hushfind.hub.history.change_detector import ChangeDetector
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.index.memory_budget import MemoryBudget
from hushfind.hub.index.searcher import Searcher
from hushfind.hub.jobs.clock import SteadyClock
from hushfind.hub.limits import DEFAULT_LIMITS, Limits
from hushfind.hub.links.graph import LinkGraph
from hushfind.hub.maintenance.backup import backup
from hushfind.hub.maintenance.check import Checker
from hushfind.hub.maintenance.purge import Purger
from hushfind.hub.maintenance.repair import mend
from hushfind.hub.meaning.related_words import Meaning
from hushfind.hub.monitoring.overview import Monitor
from hushfind.hub.monitoring.status import StatusReporter
from hushfind.hub.node import Node
from hushfind.hub.pipeline import Pipeline
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.storage.database import Database
from hushfind.hub.storage.disk_space import Disk
from hushfind.hub.storage.home import Home
from hushfind.settings import Settings
from hushfind.wire.operating import Health
from hushfind.wire.sites import Status


class Hub(Node):
    """A node with all the parts that write. Use `open_hub` to get one."""

    def __init__(
        self,
        settings: Settings,
        home: Home,
        clock: Callable[[], float],
        database: Database | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        database = database or Database(settings.database_url, home.folder.database)
        super().__init__(settings, home, database, clock)
        blobs, stores, snapshots = self.blobs, self.stores, self.snapshots
        doc_store = self.doc_store

        # Documents come in by crawl or by import.
        self.disk, visits = Disk(home.folder), Visits(doc_store)
        self.capabilities = Capabilities(SteadyClock(clock))
        self.leasing = leasing = Leasing(database, visits, self.capabilities, clock, limits)
        leasing.has_room = lambda: not self.disk.is_full
        self.ingester = Ingester(database, leasing, visits, doc_store, self.capabilities, clock)
        self.importer = Importer(database, doc_store, clock)
        self.captures = CaptureImporter(database, doc_store, clock)
        self.workers = Workers(database, leasing, home.tokens["local"], clock)
        self.auth = Auth(settings, home.tokens["admin"], self.workers)
        self.sites = Sites(database, doc_store, self.auth.hold_private, bool(settings.proxy), clock)

        # They are indexed, published, and compared with their earlier versions.
        self.memory_budget = budget = MemoryBudget(lambda: self.indexer.view, limits)
        self.pool = pool = budget.pool
        self.indexer: Indexer = Indexer(database, blobs, stores, budget, self.mend, limits)
        indexer = self.indexer
        self.searcher = Searcher(lambda: indexer.view, indexer.recover)
        self.links = LinkGraph(database, pool, home.folder.scratch, indexer.wake, clock)
        self.meaning = Meaning(database, blobs, indexer.wake, settings, SteadyClock(clock), limits)
        choices = DownloadSettings.model_validate(settings, from_attributes=True)
        choices.large_documents = limits.large_documents
        self.publisher = publisher = Publisher(
            database, indexer, budget, stores, snapshots, choices, clock, limits
        )
        indexer.kept_base_end = publisher.kept_base_end
        self.change_detector = detector = ChangeDetector(
            *(database, blobs, home.changes, pool, lambda: indexer.view.term_reader),
            *(leasing.wake, settings, clock, limits),
        )
        is_followed = settings.is_shared or settings.processes > 1
        self.announcer = announcer = Announcer(database, snapshots, home.bucket, is_followed)

        # The operator purges, checks and watches all of that.
        self.purger = Purger(
            *(database, blobs, doc_store, self.links, indexer, publisher, detector),
            *(announcer.announce, leasing.wake),
        )
        self.checker = Checker(
            *(database, blobs, stores, indexer, publisher, detector, self.purger),
            *(self.mend, announcer.mend),
        )
        self.monitor = Monitor(
            *(database, blobs, home.folder, self.sites, self.workers, self.capabilities),
            *(indexer, snapshots, publisher, clock),
        )
        self.pipeline = Pipeline(
            *(self.importer, self.links, self.meaning, indexer, publisher, detector, announcer),
            *(self.purger, self.disk, leasing, self.monitor, limits),
        )
        self._reporter = StatusReporter(
            *(database, self.sites, self.capabilities, leasing, indexer, publisher),
            *(self.disk, self.pipeline.scheduler),
        )

    async def status(self) -> Status:
        """Say what the hub holds and is doing."""
        return await self._reporter.status()

    async def health(self) -> Health:
        return await self._reporter.health()

    async def is_crawling(self) -> bool:
        return await self._reporter.is_crawling()

    async def mend(self, damage: DamagedFileError) -> str:
        remedy = await self.database.write(mend, damage)
        self.leasing.wake()
        return remedy

    async def backup(self) -> AsyncGenerator[bytes]:
        """Check the files, and return the pieces of a backup."""
        damage = await self.checker.unrepaired_damage()
        return backup(self.home, self.database, self.change_detector.turn, damage)

    async def warm_up(self) -> None:
        await self.indexer.warm_up()
        await super().warm_up()

    async def sites_changed(self) -> None:
        """Tell the parts that a site was added, changed or removed."""
        await self.database.write(visibility.follow_settings, self.settings.public)
        self.leasing.wake()
        self.indexer.wake()
        await self.indexer.sites_changed()
        self.publisher.withdraw_removed()
        self.auth.holds_private = bool(await self.sites.private_sources())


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

    If hubs share their servers, this one takes the leader's lock, unless `locked` already holds
    it. The others then reach it at `address`.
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
        stack.push_async_callback(hub.memory_budget.helpers.close)
        stack.callback(hub.indexer.close)
        stack.callback(hub.close_threads)
        stack.push_async_callback(hub.publisher.close)
        await hub.workers.open()
        await hub.indexer.open()
        await hub.announcer.open()
        await hub.publisher.open()
        await hub.leasing.open()
        await hub.sites_changed()
        await hub.purger.open()
        await hub.pipeline.disk_check.run_once()
        stack.push_async_callback(hub.meaning.close)
        async with hub.pipeline.scheduler.running():
            yield hub
