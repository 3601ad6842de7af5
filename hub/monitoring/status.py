"""Answers the questions about a hub's state: its status and its health."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from hushfind import __version__
from hushfind.errors import HushfindError, UnavailableError
from hushfind.hub.crawl import reconversion
from hushfind.hub.crawl.capabilities import Ability, Capabilities
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.crawl.sites import progress
from hushfind.hub.crawl.sites.registry import Sites
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.jobs.scheduler import Scheduler
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.storage.database import Database, read_state
from hushfind.hub.storage.disk_space import Disk
from hushfind.sql.tables import documents
from hushfind.wire.operating import Health
from hushfind.wire.sites import Ocr, Status

_DAMAGED = select(func.count()).select_from(documents).filter_by(damaged=True)


@dataclass
class StatusReporter:
    """Gathers the state of the parts that only the leader has."""

    _database: Database
    _sites: Sites
    _capabilities: Capabilities
    _leasing: Leasing
    _indexer: Indexer
    _publisher: Publisher
    _disk: Disk
    _scheduler: Scheduler

    async def status(self) -> Status:
        """Say what the hub holds and is doing."""
        sites, workers = await self._sites.all(), self._capabilities
        scans, pages = await self._database.read(progress.scans_left)
        pages = max(0, pages - workers.pages_in_hand)
        needed: dict[Ability, bool] = {
            "ocr": scans > 0,
            "browser": any(site.urls.browser for site in sites),
            "folder": any(site.kind == "folder" and site.urls.queued for site in sites),
        }
        return Status(
            version=__version__,
            sites=sites,
            ocr=Ocr(documents=scans, pages=pages, seconds_left=workers.seconds_for(pages)),
            lacking=[name for name, wanted in needed.items() if wanted and not workers.can(name)],
            troubles=await self._database.read(progress.troubles),
            unindexed=await self._indexer.unindexed(),
            documents=self._indexer.view.catalogue.text_count,
            outdated=await self._database.read(reconversion.count_left),
            damaged=(await self._database.rows(_DAMAGED))[0][0],
            rebuilding=self._indexer.rebuilding,
            problem=self._scheduler.problem,
        )

    async def health(self) -> Health:
        """Raise `UnavailableError` unless the disk has room, and the stores and jobs work."""
        if self._disk.is_full:
            raise UnavailableError("The hub's disk is full, so it answers but does not crawl.")
        return await probe(self._database, self._indexer.view, self._scheduler.is_healthy)

    async def is_crawling(self) -> bool:
        """Say whether anything is still to be fetched, indexed or published."""
        return (
            await self._leasing.is_busy()
            or await self._indexer.unindexed() > 0
            or not self._publisher.is_level()
        )


async def probe(database: Database, reader: IndexReader, jobs_work: bool = True) -> Health:
    """Read the tables and the index. Anyone may ask for this, so a failure gives no details."""
    with suppress(HushfindError):
        await database.read(read_state)
        await asyncio.to_thread(reader.generation.read, [])
        if jobs_work:
            return Health(status="rebuilding" if reader.incomplete else "ok")
    raise UnavailableError("The hub is not working as it should. Run `hushfind status`.")
