"""What an operator watches: the pace of the crawl, what holds it back, and what is stored."""

import asyncio
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from hushfind.blind.pir import READS_PER_ROUND
from hushfind.hub.crawl import turns
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.progress import moment
from hushfind.sql.tables import changes, documents, hosts, leases, sites, urls, versions
from hushfind.wire.operating import (
    Bottleneck,
    Depth,
    Holdings,
    Overview,
    Sample,
    SnapshotCost,
    Worker,
)

if TYPE_CHECKING:
    from hushfind.hub.hub import Hub

SAMPLE_SECONDS = 2
MAX_SAMPLES = 360
PACE_SAMPLES = 30
ABSENCE_SECONDS = 30
OVERDUE_SECONDS = 1
BACKLOG_DOCUMENTS = 5000
DISK_SECONDS = 60
DISK_REST_FACTOR = 50  # So a small site is always counted afresh, and a large one seldom.

ADVICE: dict[Bottleneck, str] = {
    "none": "Nothing is waiting for a worker, so more would not help.",
    "pace": "The sites' pauses set the pace, so more workers would not help.",
    "hub": "The hub indexes more slowly than the workers fetch, so more would not help.",
    "workers": "URLs are due while every worker is full. Another worker would help.",
    "no-worker": "URLs are due and no worker is calling. Start one.",
}


class Observer:
    """Samples the hub in memory, so the plot starts afresh with each run."""

    def __init__(self, hub: "Hub", clock: Callable[[], float]) -> None:
        self._hub, self._clock = hub, clock
        self._samples: list[Sample] = []
        self._disk: dict[int, tuple[float, int]] = {}  # By site: good until when, and bytes.

    async def run(self) -> None:
        """Take samples, for ever."""
        while True:
            self._samples.append(self._sample())
            if len(self._samples) > MAX_SAMPLES:
                thin(self._samples)
            await asyncio.sleep(SAMPLE_SECONDS)

    async def overview(self) -> Overview:
        """Say how the crawl is getting on."""
        hub, samples = self._hub, [*self._samples, self._sample()]
        recent = samples[-PACE_SAMPLES:]
        queue, pauses_seconds = await hub.database.read(_queue)
        queued, workers = sum(each.urls for each in queue), await hub.workers.all()
        bottleneck = await self._bottleneck(workers)
        return Overview(
            workers=workers,
            samples=samples,
            pages_per_second=_pace(recent),
            seconds_left=seconds_left(recent, queued, pauses_seconds),
            queue=queue,
            bottleneck=bottleneck,
            advice=ADVICE[bottleneck],
            snapshot=self.snapshot_cost(),
            free_bytes=shutil.disk_usage(hub.home.folder.path).free,
        )

    async def holdings(self, site_id: int) -> Holdings:
        """Say what is stored for a site."""
        site = await self._hub.sites.get(site_id)
        fresh_until, size = self._disk.get(site_id, (0, 0))
        if (started := self._clock()) >= fresh_until:
            size = await asyncio.to_thread(self._hub.blobs.size, site_id)
            rest_seconds = min(DISK_SECONDS, DISK_REST_FACTOR * (self._clock() - started))
            self._disk[site_id] = self._clock() + rest_seconds, size
        older, logged = await self._hub.database.read(_history, site_id)
        return Holdings(documents=site.documents, older_versions=older, changes=logged, bytes=size)

    def snapshot_cost(self) -> SnapshotCost | None:
        """Say how old the snapshot is, and what it costs a visitor."""
        if not (edition := self._hub.shelf.current):
            return None
        files = (file for segment in edition.manifest.segments for file in segment.files())
        read_bytes = sum(4 * table.pages + 2 * table.page_bytes for table in edition.tables())
        return SnapshotCost(
            published=edition.manifest.published,
            level=self._hub.publisher.is_level(),
            first_visit_bytes=sum(file.bytes for file in files),
            search_bytes=READS_PER_ROUND * read_bytes,
        )

    def _sample(self) -> Sample:
        found = self._hub.indexer.view.catalogue.text_count
        return Sample(
            time=moment(self._clock()), documents=found, fetched=self._hub.workers.reports
        )

    async def _bottleneck(self, workers: list[Worker]) -> Bottleneck:
        now, database = self._clock(), self._hub.database
        waiting = await database.read(turns.open_hosts, [State.QUEUED], False, now)
        if not any(host.free_at < now - OVERDUE_SECONDS for host in waiting):
            held = await database.rows(select(leases.c.id).where(leases.c.pause_seconds > 0))
            return "pace" if waiting or held else "none"
        if not any(each.seen and each.seen > moment(now - ABSENCE_SECONDS) for each in workers):
            return "no-worker"
        return "hub" if await self._hub.unindexed() > BACKLOG_DOCUMENTS else "workers"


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
    return max(queued / pace, pauses_seconds) if pace and queued else None


def _pace(samples: list[Sample]) -> float:
    first, last = samples[0], samples[-1]
    return (last.fetched - first.fetched) / max(1, (last.time - first.time).total_seconds())


def _queue(connection: Connection) -> tuple[list[Depth], float]:
    """Return the queue by depth, and how long the slowest host's pauses will take over it."""
    running = urls.c.site_id.in_(select(sites.c.id).where(~sites.c.paused))
    counts = select(urls.c.depth, urls.c.site_id, urls.c.host_id, func.count())
    counts = counts.where(urls.c.state == State.QUEUED, running)
    delays = {row.id: row.delay_seconds for row in connection.execute(select(sites))}
    own_pauses = select(*hosts.c["id", "crawl_delay_seconds", "slowdown_seconds"])
    pauses = {row.id: max(row[1:]) for row in connection.execute(own_pauses)}
    by_depth: dict[int, int] = {}
    by_host: dict[int, float] = {}
    for depth, site, host, count in connection.execute(
        counts.group_by("depth", "site_id", "host_id")
    ):
        by_depth[depth] = by_depth.get(depth, 0) + count
        pause_seconds = max(delays.get(site, 0), pauses.get(host, 0))
        by_host[host] = by_host.get(host, 0) + count * pause_seconds
    queue = [Depth(depth=depth, urls=count) for depth, count in sorted(by_depth.items())]
    return queue, max(by_host.values(), default=0)


def _history(connection: Connection, site_id: int) -> tuple[int, int]:
    older = select(func.count()).where(
        versions.c.site_id == site_id,
        versions.c.content.is_not(None),
        documents.c.id == versions.c.document_id,
        documents.c.version_count > versions.c.number,
    )
    logged = select(func.count()).where(changes.c.site_id == site_id)
    return connection.execute(older).scalar_one(), connection.execute(logged).scalar_one()
