"""What an operator watches: the pace of the crawl, what holds it back, and what is stored."""

import asyncio
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from hushfind.blind.rounds import search_bytes
from hushfind.hub.crawl.capabilities import Capabilities
from hushfind.hub.crawl.sites.progress import moment
from hushfind.hub.crawl.sites.registry import Sites
from hushfind.hub.crawl.workers import Workers
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.monitoring import advice
from hushfind.hub.monitoring.backlog import Backlog, backlog
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.snapshot.store import SnapshotStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import Database
from hushfind.sql.tables import changes, documents, versions
from hushfind.system.data_folder import DataFolder
from hushfind.wire.operating import Depth, Holdings, Overview, Sample, SnapshotCost, Worker

MAX_SAMPLES = 360
PACE_SAMPLES = 30
ABSENCE_SECONDS = 30
BACKLOG_DOCUMENTS = 5000
DISK_SECONDS = 60
DISK_REST_FACTOR = 50  # So a small site is always counted afresh, and a large one seldom.


@dataclass
class Monitor:
    """Samples the hub in memory, so the plot starts afresh with each run."""

    _database: Database
    _blobs: ContentStore
    _folder: DataFolder
    _sites: Sites
    _workers: Workers
    _capabilities: Capabilities
    _indexer: Indexer
    _snapshots: SnapshotStore
    _publisher: Publisher
    _clock: Callable[[], float]

    def __post_init__(self) -> None:
        self._samples: list[Sample] = []
        self._rested_at = moment(self._clock())  # The pace is measured from when the crawl began.
        self._disk: dict[int, tuple[float, int]] = {}  # By site: good until when, and bytes.

    async def take_sample(self) -> None:
        """Note how many documents have been fetched and indexed by now."""
        self._samples = self._samples_until_now()
        if len(self._samples) > MAX_SAMPLES:
            thin(self._samples)

    async def overview(self) -> Overview:
        """Say how the crawl is getting on."""
        samples = self._samples_until_now()
        recent = samples[-PACE_SAMPLES:]
        left = await self._database.read(backlog, self._clock())
        workers = await self._workers.all()
        verdict = await self._advice(left, workers)
        if not left.fetchable or self._rested_at > samples[-1].time:
            self._rested_at = samples[-1].time
        crawl = [each for each in recent if each.time >= self._rested_at] or samples[-1:]
        seconds = seconds_left(crawl, left.fetchable, max(left.pauses_seconds.values(), default=0))
        return Overview(
            workers=workers,
            samples=samples,
            pages_per_second=_pace(recent),
            seconds_left=None if verdict.bottleneck == "no-worker" else seconds,
            queue=[Depth(depth=depth, urls=n) for depth, n in sorted(left.by_depth.items())],
            bottleneck=verdict.bottleneck,
            advice=verdict.text,
            snapshot=self.snapshot_cost(),
            free_bytes=shutil.disk_usage(self._folder.path).free,
        )

    async def holdings(self, site_id: int) -> Holdings:
        """Say what is stored for a site."""
        site = await self._sites.get(site_id)
        fresh_until, size = self._disk.get(site_id, (0, 0))
        if not fresh_until - DISK_SECONDS <= (started := self._clock()) < fresh_until:
            size = await asyncio.to_thread(self._blobs.size, site_id)
            rest_seconds = min(DISK_SECONDS, DISK_REST_FACTOR * (self._clock() - started))
            self._disk[site_id] = self._clock() + rest_seconds, size
        older, logged = await self._database.read(_history, site_id)
        return Holdings(documents=site.documents, older_versions=older, changes=logged, bytes=size)

    def snapshot_cost(self) -> SnapshotCost | None:
        """Say how old the snapshot is, and what it costs a visitor."""
        if not (snapshot := self._snapshots.current):
            return None
        files = (file for segment in snapshot.manifest.segments for file in segment.files())
        return SnapshotCost(
            published=snapshot.manifest.published,
            level=self._publisher.is_level(),
            first_visit_bytes=sum(file.bytes for file in files),
            search_bytes=search_bytes(snapshot.manifest.segments),
        )

    def _samples_until_now(self) -> list[Sample]:
        """Return the samples and a new one. A clock that was set back drops those ahead of it."""
        found, now = self._indexer.view.catalogue.text_count, moment(self._clock())
        latest = Sample(time=now, documents=found, fetched=self._workers.reports)
        return [*(each for each in self._samples if each.time <= latest.time), latest]

    async def _advice(self, left: Backlog, workers: list[Worker]) -> advice.Advice:
        now = self._clock()
        has_worker = any(w.seen and w.seen > moment(now - ABSENCE_SECONDS) for w in workers)
        found = await self._database.read(advice.advise, left, self._capabilities, has_worker, now)
        lags = found is advice.FULL and await self._indexer.unindexed() > BACKLOG_DOCUMENTS
        return advice.HUB if lags else found


def thin(samples: list[Sample]) -> None:
    """Drop the older sample whose neighbours are closest for its age, so every span has detail."""

    def gap_for_age(at: int) -> float:
        age_seconds = max(1, (samples[-1].time - samples[at].time).total_seconds())
        return (samples[at + 1].time - samples[at - 1].time).total_seconds() / age_seconds

    del samples[min(range(1, len(samples) - PACE_SAMPLES), key=gap_for_age)]


def seconds_left(recent: list[Sample], queued: int, pauses_seconds: float) -> float | None:
    """Estimate the rest of the crawl. The quiet before it began says nothing of its pace."""
    quiet = sum(each.fetched == recent[0].fetched for each in recent)
    pace = _pace(recent[quiet - 1 :])
    return max(queued / pace if pace else 0, pauses_seconds) or None


def _pace(samples: list[Sample]) -> float:
    first, last = samples[0], samples[-1]
    return (last.fetched - first.fetched) / max(1, (last.time - first.time).total_seconds())


def _history(connection: Connection, site_id: int) -> tuple[int, int]:
    older = select(func.count()).where(
        versions.c.site_id == site_id,
        versions.c.content.is_not(None),
        documents.c.id == versions.c.document_id,
        documents.c.version_count > versions.c.number,
    )
    logged = select(func.count()).where(changes.c.site_id == site_id)
    return connection.execute(older).scalar_one(), connection.execute(logged).scalar_one()
