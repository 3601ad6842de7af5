"""The hub's background jobs: what they are, how often each runs, and their order in a flush.

A stored document gets its link scores and related words, is indexed, is published in a snapshot,
has its change logged, and is announced to followers. Each job finds its work in the tables, so
they run side by side, and after a crash they go on where they were.
"""

import asyncio
import time
from dataclasses import dataclass

from hushfind.hub.cluster.leadership import Announcer
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.documents.importer import Importer
from hushfind.hub.history.change_detector import ChangeDetector
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.jobs.scheduler import Job, Scheduler
from hushfind.hub.limits import Limits
from hushfind.hub.links.graph import LinkGraph
from hushfind.hub.maintenance.purge import Purger
from hushfind.hub.meaning.related_words import Meaning
from hushfind.hub.monitoring.overview import Monitor
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.storage.disk_space import Disk
from hushfind.system import memory

FIRST_COLLECTION_SECONDS = 600  # Garbage collection reads much, so it leaves the start alone.
COLLECTION_SECONDS = 86_400
FREE_MEMORY_SECONDS = 30


@dataclass
class Pipeline:
    """Hands each part's step to the scheduler."""

    _importer: Importer
    _links: LinkGraph
    _meaning: Meaning
    _indexer: Indexer
    _publisher: Publisher
    _change_detector: ChangeDetector
    _announcer: Announcer
    _purger: Purger
    _disk: Disk
    _leasing: Leasing
    _monitor: Monitor
    _limits: Limits

    def __post_init__(self) -> None:
        limits = self._limits
        self._collect_at = time.monotonic() + FIRST_COLLECTION_SECONDS
        self.disk_check = Job("The crawl", self._disk.check, 1, starts_with_pause=True)
        self._relating = Job("Finding related words", self._meaning.catch_up, 3, is_essential=False)
        announcing = Job("Sharing the snapshot", self._announcer.share, 0.3, retry_seconds=5)
        # If several jobs fail, the status names the first of them in this list.
        self.scheduler = Scheduler(
            self.disk_check,
            Job("A purge", self._purger.finish, 5),
            Job(
                "Indexing",
                self._indexer.index_changes,
                limits.index_seconds,
                woken=self._indexer.woken,
                stop_lock=self._indexer.turn,
            ),
            Job(
                "Publishing",
                self._publisher.publish_if_due,
                limits.publish_seconds,
                retry_seconds=5 + limits.publish_seconds,
                retry_step=self._publisher.publish,
                starts_with_pause=True,
            ),
            Job("A withdrawal", self._follow_withdrawals, limits.publish_seconds),
            Job(
                "The change log",
                self._keep_history,
                limits.detect_changes_seconds,
                starts_with_pause=True,
            ),
            *([announcing] if self._announcer.has_audience else []),
            Job("Weighing links", self._links.update_if_due, 2, starts_with_pause=True),
            self._relating,
            Job("Keeping time", self._leasing.keep_time, 1, is_essential=False),
            Job("Sampling the crawl", self._monitor.take_sample, 2, is_essential=False),
            Job("Freeing memory", _free_memory, FREE_MEMORY_SECONDS, starts_with_pause=True),
        )

    async def flush(self) -> None:
        """Return once all that is stored can be found in both modes, and its changes are logged."""
        is_import = await self._importer.end_imports()
        await self._links.catch_up()
        await self.find_related_words()
        packing = [self._change_detector.pack()] if is_import else []
        await asyncio.gather(self._publisher.flush(), *packing)  # That indexes, then publishes.
        await self._change_detector.catch_up()
        await self._announcer.announce()

    async def find_related_words(self) -> None:
        """Return once every document has its related words, or the status says why not."""
        await self._meaning.stop_waiting()
        await self._relating.run_once()

    async def _follow_withdrawals(self) -> None:
        await self._indexer.hide_withdrawn()
        await self._publisher.marker.follow()

    async def _keep_history(self) -> None:
        await self._change_detector.catch_up(is_patient=True)
        if time.monotonic() >= self._collect_at:
            self._collect_at = time.monotonic() + COLLECTION_SECONDS
            await self._change_detector.collect()


async def _free_memory() -> None:
    """Otherwise an idle hub would keep all that its busiest moment took."""
    await asyncio.to_thread(memory.release)
