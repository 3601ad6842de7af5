"""A hub that only reads: it answers from the index and the snapshot that the leader has made.

It looks at the tables a few times a second. While it may have missed an announcement it is not
`current`, and must pass searches on. So a flush or purge that has returned holds on every hub.
"""

import asyncio
import time
from typing import NamedTuple

from sqlalchemy import Connection, select

from hushfind.errors import DamagedError, DamagedFileError, HushfindError, UnavailableError
from hushfind.hub.auth import Auth
from hushfind.hub.cluster import snapshot_replication
from hushfind.hub.cluster.leadership import TRUST_SECONDS
from hushfind.hub.crawl.sites.registry import PRIVATE
from hushfind.hub.crawl.workers import WorkerTokens
from hushfind.hub.documents import visibility
from hushfind.hub.index.generation import INDEX_FORMAT, Generation, IndexReader
from hushfind.hub.index.searcher import Searcher
from hushfind.hub.index.store import Store
from hushfind.hub.jobs.failures import JobStatus
from hushfind.hub.jobs.scheduler import Job
from hushfind.hub.monitoring.status import probe
from hushfind.hub.node import Node
from hushfind.hub.snapshot.store import PublishedSnapshot, read_record
from hushfind.hub.storage.bucket import LEADERS
from hushfind.hub.storage.database import ReadOnlyDatabase, read_state
from hushfind.hub.storage.home import Home
from hushfind.hub.storage.local_store import LocalStore
from hushfind.settings import Settings
from hushfind.sql.tables import sites
from hushfind.wire.operating import Health

LOOK_SECONDS = 0.3
REST_FACTOR = 9  # Loading the index's catalogue takes a tenth of the time at most.
RETRY_SECONDS = 10


class _LeaderState(NamedTuple):
    state: dict[str, int]
    labels: dict[int, str]
    holds_private: bool

    def numbers(self, *names: str) -> list[int]:
        return [self.state.get(name, 0) for name in names]


class Follower(Node):
    """`parent` is the leader's address if both share a data folder. Then this deletes nothing."""

    def __init__(self, settings: Settings, home: Home, parent: str = "") -> None:
        database = ReadOnlyDatabase(settings.database_url, home.folder.database)
        super().__init__(settings, home, database, time.time)
        self.searcher = Searcher(self._required_view)
        self._worker_tokens = WorkerTokens(database, home.tokens["local"])
        self.auth = Auth(settings, home.tokens["admin"], self._worker_tokens)
        self.parent = self.leader = parent
        self.auth.holds_private = True
        self._view: IndexReader | None = None
        self._retired: Store | None = None  # Searches may still be using it.
        self._seen: _LeaderState | None = None
        self._loaded: _LeaderState | None = None
        self._withdrawals = 0  # The count that the view is known to follow.
        self._term, self._trusted_until, self._is_cut_off = 0, 0.0, False

    @property
    def is_current(self) -> bool:
        """The follower has missed no announcement, or it cannot reach the tables to find out."""
        return self._is_cut_off or time.monotonic() < self._trusted_until

    async def run(self) -> None:
        """Follow, until cancelled. It then answers from what it has."""
        try:
            async with asyncio.TaskGroup() as tasks:
                looking = Job("Following the hub that leads", self.look, LOOK_SECONDS)
                tasks.create_task(looking.repeat())
                tasks.create_task(self._keep_loading())
                if self.home.bucket and not self.parent:
                    tasks.create_task(self._keep_mirroring())
        finally:
            self._is_cut_off = True

    def take_over(self, leader: Node | None) -> None:
        """Serve what this process's deposed leader was serving. Given None, drop everything."""
        self._show(leader.searcher.reader() if leader else None)
        self._show(self._view)  # This closes the store that the line above retired.
        self.snapshots.current = leader.snapshots.current if leader else None
        self.auth.holds_private = leader.auth.holds_private if leader else True
        self._seen, self._loaded, self._is_cut_off, self.leader = None, None, True, self.parent

    async def close(self) -> None:
        """Let go of connections and threads."""
        self.close_threads()
        self.take_over(None)
        await self.database.close()

    def has(self, name: str) -> bool:
        """Say whether a file or table of the current snapshot is here."""
        names = self.snapshots.current.file_names() if self.snapshots.current else ()
        return any(
            n in names and (self.snapshots.folder / n).exists() for n in (name, f"{name}.table")
        )

    async def look_at_sites(self) -> None:
        """Learn at once of a private site, before its rows are read."""
        self.auth.holds_private = (await self.database.read(_look)).holds_private

    async def health(self) -> Health:
        return await probe(self.database, self._required_view())

    async def is_crawling(self) -> bool:
        return True  # Only the leader can know that nothing is left to do.

    async def mend(self, damage: DamagedFileError) -> str:
        return str(damage)

    async def look(self) -> None:
        """Learn from the tables who leads, and what it has published."""
        started = time.monotonic()
        try:
            seen = await self.database.read(_look)
        except HushfindError:
            self._is_cut_off = True
            raise
        self._is_cut_off, self.auth.holds_private = False, seen.holds_private
        bucket, news = self.home.bucket, ("editions", "announcements")
        if bucket and not self.parent and (term := seen.state.get("term", 0)) != self._term:
            await self._find_leader(term)
        snapshot = self.snapshots.current
        if not self._seen or seen.numbers(*news) != self._seen.numbers(*news):
            place = bucket / "snapshots" if bucket else LocalStore(self.snapshots.folder)
            snapshot = await asyncio.to_thread(read_record, place)
        is_known = snapshot and snapshot.source.labels.keys() <= seen.labels.keys()
        self.snapshots.current, self._seen = snapshot if is_known else None, seen
        if self._loaded and self._loaded.numbers("announcements") == seen.numbers("announcements"):
            self._trusted_until = started + TRUST_SECONDS
        await self._worker_tokens.open()

    async def _find_leader(self, term: int) -> None:
        assert self.home.bucket
        try:
            address = await asyncio.to_thread(self.home.bucket.read, f"{LEADERS}/{term}")
        except FileNotFoundError:
            return  # It is still starting.
        self._term, self.leader = term, address.decode().strip()

    async def _keep_loading(self) -> None:
        status, due_at = JobStatus("Loading the index"), 0.0
        hiding = JobStatus("A withdrawal")
        while True:
            await asyncio.sleep(LOOK_SECONDS / 3)
            seen, loaded, started = self._seen, self._loaded, time.monotonic()
            if not seen:
                continue
            if self._view and (count := seen.state.get("withdrawals", 0)) != self._withdrawals:
                with hiding.noted():
                    self._view = await self._without_withdrawn(self._view)
                    self._withdrawals = count
            urgent = ("announcements", "generation", "index_format")
            is_urgent = not loaded or seen.numbers(*urgent) != loaded.numbers(*urgent)
            if not (is_urgent or started >= due_at):
                continue
            if status.problem or not loaded or _index(seen) != _index(loaded):
                with status.noted():
                    await self._load(seen)
                rest_seconds = REST_FACTOR * (time.monotonic() - started)
                due_at = time.monotonic() + (RETRY_SECONDS if status.problem else rest_seconds)
            self._loaded = seen

    async def _load(self, seen: _LeaderState) -> None:
        view = None
        try:
            if seen.state.get("index_format") == INDEX_FORMAT:
                view = await asyncio.to_thread(self._open, seen)
                view = await self._without_withdrawn(view)
        except DamagedError:
            # Unless the leader has moved on, and deleted that generation.
            if _index(await self.database.read(_look)) == _index(seen):
                raise
        finally:
            if not _is_cancelled():
                self._show(view)
        if view and not self.parent:
            self.stores.keep_files(view.generation.number)

    def _open(self, seen: _LeaderState) -> IndexReader:
        generation = Generation(self.stores, seen.state["generation"])
        if generation.commits < seen.state["commits"]:
            generation.store.close()
            raise DamagedError("The index has lost writes.")
        return IndexReader(generation, seen.labels)

    async def _without_withdrawn(self, view: IndexReader) -> IndexReader:
        """Hide what the leader has yet to take out of the index, as while it builds a base."""
        generation = view.generation
        if ids := await self.database.read(visibility.unindexed_withdrawn):
            await asyncio.to_thread(generation.hide, ids, generation.contents)
        if view.is_hiding_all():
            return view
        return await asyncio.to_thread(IndexReader, generation, view.labels)

    def _show(self, view: IndexReader | None) -> None:
        if self._retired:
            self._retired.close()
        old, self._view = self._view, view
        self._retired = old.generation.store if old and old is not view else None

    def _required_view(self) -> IndexReader:
        if not self._view:
            raise UnavailableError("This hub has not loaded the index yet. Try again shortly.")
        return self._view

    async def _keep_mirroring(self) -> None:
        status, sound = JobStatus("Copying the snapshot"), set[str]()
        tried: list[PublishedSnapshot | None] = []
        again_at = 0.0
        while True:
            snapshot = self.snapshots.current
            is_due = status.problem and time.monotonic() > again_at
            if self._seen and (tried != [snapshot] or is_due):
                with status.noted():
                    await self._mirror(snapshot, sound)
                tried, again_at = [snapshot], time.monotonic() + RETRY_SECONDS
            await asyncio.sleep(LOOK_SECONDS / 3)

    async def _mirror(self, snapshot: PublishedSnapshot | None, sound: set[str]) -> None:
        assert self.home.bucket
        folder, names = self.snapshots.folder, snapshot.file_names() if snapshot else set()
        snapshot_replication.keep_only(snapshot, folder)
        sound &= names
        copy = self.home.bucket / "snapshots"
        for name in names - sound:
            try:
                await asyncio.to_thread(snapshot_replication.fetch_file, name, copy, folder)
            except DamagedError:
                await asyncio.sleep(TRUST_SECONDS)
                if snapshot is self.snapshots.current:
                    raise
                return  # The leader has replaced it.
            sound.add(name)


def _look(connection: Connection) -> _LeaderState:
    state = read_state(connection)  # First, so that the sites are at least as new.
    rows = connection.execute(select(sites.c.id, sites.c.label, PRIVATE)).all()
    return _LeaderState(state, {row.id: row.label for row in rows}, any(row[2] for row in rows))


def _index(seen: _LeaderState) -> tuple[object, ...]:
    return *seen.numbers("index_format", "generation", "commits"), seen.labels


def _is_cancelled() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())
