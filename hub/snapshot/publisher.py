"""Decides when to build a snapshot: soon after the index changes, but with rests between builds.

A large index keeps its base segment, and gets a small recent one, until that costs too much.
A snapshot that holds a removed site is withdrawn at once, and the next is built without waiting.
One that holds withdrawn text is replaced within a minute and the time that a build takes.
"""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from hushfind.blind.rounds import search_bytes
from hushfind.errors import DamagedError, HushfindError
from hushfind.hub.documents import visibility
from hushfind.hub.index import expansions
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.index.memory_budget import MemoryBudget
from hushfind.hub.index.stores import Stores
from hushfind.hub.jobs.clock import SteadyClock
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot.builder import Base, BuildRequest, build
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.snapshot.store import PublishedSnapshot, SnapshotStore, Source
from hushfind.hub.snapshot.withdrawals import WithdrawalMarker
from hushfind.hub.storage.database import Database
from hushfind.system.processes import KEEP_SECONDS, ProcessPool
from hushfind.wire.snapshot import FORMAT, Manifest, Segment

REST_FACTOR = 9  # The pause after a build, as a multiple of the time that it took.
MAX_REST_SECONDS = 180  # So that new pages are minutes away, however long a build takes.
WITHDRAWAL_REST_SECONDS = 60  # The longest rest after a base, once some text has been withdrawn.
MAX_DRIFT = 1 / 10  # Of the base's passages: how many may have come since, or have gone.
RECENT_DOWNLOAD_SHARE = 1 / 16  # What a recent segment may add to a large base's first visit.
RECENT_SEARCH_SHARE = 1 / 8  # And to a search that is not light without it.
MAX_VOCABULARIES_BYTES = 990_000  # Of both segments.
LINGER_SECONDS = 7 * 86_400  # A base this old is not kept once it holds what has been removed.


class Publisher:
    """Builds in a child process, so searches and the crawl go on."""

    def __init__(
        self,
        database: Database,
        indexer: Indexer,
        budget: MemoryBudget,
        stores: Stores,
        snapshots: SnapshotStore,
        choices: DownloadSettings,
        clock: Callable[[], float],
        limits: Limits,
    ) -> None:
        self._budget, self._limits = budget, limits
        self._indexer, self._stores, self._snapshots = indexer, stores, snapshots
        self._database, self._choices, self._clock = database, choices, SteadyClock(clock)
        self._wall_clock = clock  # For the times that a snapshot carries.
        self.marker = WithdrawalMarker(database, snapshots, self._clock)
        self._pool = ProcessPool(1, background=True, keep_seconds=KEEP_SECONDS)
        self._turn = asyncio.Lock()
        self._base_due_at = self._recent_due_at = self._withdrawal_due_at = 0.0
        self._outgrown: Base | None = None  # Its recent segment came to cost too much.
        self._flushes = self._clearings = self._withdrawals = 0

    async def open(self) -> None:
        """Serve the last run's snapshot, if it may still be served."""
        await asyncio.to_thread(self._snapshots.open)
        self.withdraw_removed()
        self._withdrawals = (
            self._snapshots.current.source.withdrawals if self._snapshots.current else 0
        )

    async def close(self) -> None:
        """End the child."""
        await self._pool.close()

    async def publish_if_due(self) -> None:
        """Publish, unless the pause after the last build has yet to end."""
        await self._count_withdrawals()
        if not self._may_wait():
            await self.publish(self._may_wait)

    async def flush(self) -> None:
        """Index all that is stored, and publish. A build begun meanwhile would be wasted."""
        self._flushes += 1
        try:
            await self._indexer.catch_up()
            await self.publish()
        finally:
            self._flushes -= 1

    async def publish(self, may_wait: Callable[[], bool] = lambda: False) -> None:
        """Return once the snapshot holds all that the index did when this was called.

        After a build that cannot be served, `may_wait` says whether to put off the next.
        """
        async with self._turn:
            await self._count_withdrawals()
            while not self.is_level() and not await self._build() and not may_wait():
                pass
            self._snapshots.sweep(self._clock())

    def kept_base_end(self, changing: int) -> int:
        """Return where the base ends that would be kept if so many passages changed, or 0."""
        base = self._base_to_keep(self._indexer.view, changing)
        return base.end if base else 0

    def withdraw_removed(self) -> None:
        """Stop serving what holds a site that the index no longer has."""
        self._snapshots.retire(set(self._indexer.view.labels))

    def withdraw(self) -> None:
        """Stop serving every snapshot so far, and one that is being built."""
        self._clearings += 1
        self._snapshots.clear()

    async def is_sound(self) -> bool:
        """Say whether the files of the current snapshot, if there is one, match their names."""
        async with self._turn:
            snapshot = self._snapshots.current
            return not snapshot or await asyncio.to_thread(self._snapshots.is_sound, snapshot)

    def _source(self) -> Source:
        view = self._indexer.view
        return Source(
            generation=view.generation.number,
            progress=view.progress,
            labels=view.labels,
            incomplete=view.incomplete,
            choices=self._choices,
            withdrawals=self._withdrawals,
        )

    def is_level(self) -> bool:
        """Say whether the snapshot holds all that the index does."""
        current = self._snapshots.current
        same = current and current.source == self._source() and not self._is_overdue(current)
        return bool(same and self._snapshots.is_intact())

    async def _count_withdrawals(self) -> None:
        known = self._withdrawals
        self._withdrawals = await self._database.read(visibility.indexed_withdrawals, known)

    def _may_wait(self) -> bool:
        """Say whether publishing can be put off. A withdrawal does not wait for a flush to end."""
        if not (self._snapshots.current and self._snapshots.is_intact()):
            return False
        if self._snapshots.current.source.withdrawals != self._withdrawals:
            return self._clock() < self._withdrawal_due_at
        return bool(self._flushes) or self._is_resting()

    def _is_resting(self) -> bool:
        now = self._clock()
        # Building a base during an import would slow the import, and be outdated at once.
        if now >= self._base_due_at and not self._indexer.is_saturated:
            return False
        return now < self._recent_due_at or not self._base_to_keep(self._indexer.view)

    def _is_overdue(self, snapshot: PublishedSnapshot) -> bool:
        is_old = abs(self._wall_clock() - snapshot.base.cut_at) > LINGER_SECONDS
        return is_old and snapshot.manifest.segments[0].removed is not None

    def _base_to_keep(self, view: IndexReader, changing: int = 0) -> Base | None:
        """Return the current base, if the next snapshot can have it when so many more change."""
        snapshot = self._snapshots.current
        if not (snapshot and self._snapshots.is_intact()) or self._is_overdue(snapshot):
            return None
        base, source = snapshot.base, snapshot.source
        if (
            base.passages < self._limits.min_base_passages
            or base == self._outgrown
            or (source.generation, source.choices) != (view.generation.number, self._choices)
            or not source.labels.items() <= view.labels.items()
            or expansions.replaced_since(view.catalogue, base.end)
        ):
            return None
        catalogue = view.catalogue
        kept = catalogue["passages"].sum(where=catalogue.live & (catalogue["first"] < base.end))
        if source.withdrawals != self._withdrawals and kept < base.passages:
            return None
        drift = max(base.passages - int(kept), len(view.commit_log.passages) - base.end)
        return base if drift + changing <= MAX_DRIFT * base.passages else None

    def _is_affordable(self, base: Segment, segments: list[Segment]) -> bool:
        """Say whether a snapshot costs a visitor little more than its base did alone."""
        download, search, limits = _download_bytes([base]), search_bytes([base]), self._limits
        download += max(int(RECENT_DOWNLOAD_SHARE * download), limits.recent_download_bytes)
        light = limits.light_search_bytes
        search = light if search <= light else search + int(RECENT_SEARCH_SHARE * search)
        return (
            _download_bytes(segments) <= download
            and search_bytes(segments) <= search
            and sum(each.vocabulary.bytes for each in segments) <= MAX_VOCABULARIES_BYTES
        )

    async def _build(self) -> bool:
        """Build a snapshot. Return False if the index changed so that it cannot be served."""
        view, source = self._indexer.view, self._source()
        upsets = self._clearings, self._indexer.replays
        index = (self._stores, source.generation, view.labels)
        base, generation, commits = self._base_to_keep(view), view.generation, view.commits
        del view  # It has a cache, and a build may take minutes.
        request = BuildRequest(
            *index, self._snapshots.folder, self._choices, base, self._wall_clock()
        )
        is_exclusive = self._budget.builds_exclusively
        try:
            async with self._budget.building_snapshot():
                # The shared child is wanted for indexing, unless someone waits for this build.
                is_helped = self._flushes and self._budget.helper_count and not is_exclusive
                made = await build(
                    request, self._pool, self._budget.pool if is_helped else self._pool
                )
                self._budget.retire_idle(self._pool)
        except DamagedError:
            await self._indexer.recover(generation)
            return False
        except (HushfindError, FileNotFoundError):
            if self._indexer.view.generation is generation:
                raise
            return False  # It was deleted under the child.
        if made.progress[0] < commits:
            await self._indexer.recover(generation)
            return False
        if upsets != (self._clearings, self._indexer.replays):
            return False
        if not self._is_affordable(made.base.segment, made.segments):
            self._outgrown = base
            return False
        source.progress = made.progress
        manifest = Manifest(
            format=FORMAT,
            published=datetime.fromtimestamp(self._wall_clock(), UTC),
            documents=made.documents,
            incomplete=source.incomplete,
            segments=made.segments,
        )
        now, rest_seconds = self._clock(), REST_FACTOR * made.seconds
        built = PublishedSnapshot(
            manifest=manifest, source=source, base=made.base, recent_rows_file=made.recent_rows_file
        )
        self._snapshots.put(self.marker.marked(built), now)
        latest = now + MAX_REST_SECONDS
        if made.base == base:  # Recent segments get half of the build time, and bases the rest.
            self._recent_due_at = min(now + 2 * rest_seconds, latest)
            base_due_at = max(self._recent_due_at, self._base_due_at + rest_seconds)
            self._base_due_at = min(base_due_at, latest)
        else:
            self._base_due_at = min(now + rest_seconds, latest)
            self._withdrawal_due_at = now + min(rest_seconds, WITHDRAWAL_REST_SECONDS)
            generation.journal.drop_before(made.base.end)
        self.withdraw_removed()
        return self._snapshots.current is not None


def _download_bytes(segments: Sequence[Segment]) -> int:
    """Return what a visitor needs before a first search."""
    return sum(sum(f.bytes for f in each.files()) - each.vocabulary.bytes for each in segments)
