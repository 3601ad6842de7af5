"""What the hub that leads does for those that follow, and how it shuts out the one before it.

Each leader has a term, which is one more than the last. The tables are written only through the
connection that holds the lock. Once a later term has begun, Redis refuses an old leader's writes,
and the old leader, which checks the bucket's term first, deletes nothing there.
"""

import asyncio
from dataclasses import replace

from hushfind.hub.cluster import snapshot_replication
from hushfind.hub.index.stores import Stores
from hushfind.hub.snapshot.store import PublishedSnapshot, SnapshotStore
from hushfind.hub.storage.bucket import LEADERS, S3Store
from hushfind.hub.storage.database import Database, read_state, take, write_state
from hushfind.hub.storage.home import Home

TRUST_SECONDS = 1.0  # A follower answers by itself for this long after it has looked at the tables.


async def begin_term(database: Database, home: Home, redis_url: str | None, address: str) -> Home:
    """Take over from the last leader, and return the home to work in. The lock must be held."""
    assert home.bucket
    earlier = map(int, await asyncio.to_thread((home.bucket / LEADERS).children))
    term = max([(await database.read(read_state)).get("term", 0), *earlier]) + 1
    await database.write(write_state, term=term)
    bucket = replace(home.bucket, term=term)
    await asyncio.to_thread(_publish_address, bucket / LEADERS, address)
    if generation := (await database.read(read_state)).get("generation"):
        stores = Stores(home.folder.index, home.identity, redis_url, bucket)
        await asyncio.to_thread(stores.fence, generation)
    return replace(home, bucket=bucket)


def _publish_address(leaders: S3Store, address: str) -> None:
    leaders.write(str(leaders.term), f"{address}\n".encode())
    for name in leaders.children():
        if int(name) < leaders.term:
            leaders.delete(name)


class Announcer:
    """Keeps the bucket's snapshot current, and tells followers of it through the tables."""

    def __init__(
        self,
        database: Database,
        snapshots: SnapshotStore,
        bucket: S3Store | None,
        is_followed: bool,
    ) -> None:
        self._database, self._snapshots, self._is_followed = database, snapshots, is_followed
        self._copy = bucket and bucket / "snapshots"
        self._told: list[PublishedSnapshot | None] = []
        self._turn = asyncio.Lock()
        self.has_audience = bool(bucket) or is_followed

    async def open(self) -> None:
        """Put the bucket's snapshot where the snapshot store will find it."""
        if self._copy:
            await asyncio.to_thread(snapshot_replication.fetch, self._copy, self._snapshots.folder)

    async def announce(self) -> None:
        """Return once neither the bucket nor a follower gives anything older than this hub does."""
        await self.share()
        if self._is_followed:
            await self._database.write(take, "announcements", 1)
            await asyncio.sleep(TRUST_SECONDS)

    async def mend(self) -> bool:
        """Read the bucket's snapshot through. Say whether some of it had to be sent again."""
        await self.share()
        async with self._turn:
            snapshot = self._told[0] if self._told else None
            if not (self._copy and snapshot):
                return False
            if not await asyncio.to_thread(snapshot_replication.drop_damaged, snapshot, self._copy):
                return False
            self._told = []
        await self.share()
        return True

    async def share(self) -> None:
        """Copy the current snapshot to the bucket and tell followers, unless that is done."""
        async with self._turn:
            while self._told != [snapshot := self._snapshots.current]:
                try:
                    if self._copy:
                        await asyncio.to_thread(
                            snapshot_replication.send, snapshot, self._snapshots.folder, self._copy
                        )
                except FileNotFoundError:
                    if snapshot is self._snapshots.current:
                        raise
                    continue  # It was withdrawn meanwhile.
                if self._is_followed:
                    await self._database.write(take, "editions", 1)
                self._told = [snapshot]
                return
