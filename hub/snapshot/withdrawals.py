"""Takes withdrawn documents out of blind results at once, as a large base takes minutes to build.

They are marked as removed. Their text stays in the tables until the publisher replaces those.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sqlalchemy import select

from hushfind.hub.documents import visibility
from hushfind.hub.snapshot.builder import with_removed
from hushfind.hub.snapshot.store import PublishedSnapshot, SnapshotStore
from hushfind.hub.storage.database import Database
from hushfind.index.postings import Ints
from hushfind.snapshot.columns import read_columns
from hushfind.sql.tables import documents
from hushfind.wire.snapshot import Segment


class WithdrawalMarker:
    """It needs neither the index nor a child process, so it goes on while a snapshot is built."""

    def __init__(
        self, database: Database, snapshots: SnapshotStore, clock: Callable[[], float]
    ) -> None:
        self._database, self._snapshots, self._clock = database, snapshots, clock
        self._count, self._ids = 0, np.zeros(0, np.int64)

    async def follow(self) -> None:
        """Mark in the current snapshot what has been withdrawn since the last call."""
        count = await self._database.read(visibility.withdrawals)
        if count == self._count:
            return
        withdrawn = select(documents.c.id).where(documents.c.withdrawn.is_not(None))
        self._ids = np.array([row.id for row in await self._database.rows(withdrawn)], np.int64)
        current = self._snapshots.current if self._snapshots.is_intact() else None
        if current and (marked := self.marked(current, count)) != current:
            self._snapshots.put(marked, self._clock())
        self._count = count

    def marked(self, snapshot: PublishedSnapshot, count: int | None = None) -> PublishedSnapshot:
        """Return a snapshot with the marks that it lacks. One without tables is soon replaced."""
        if snapshot.source.withdrawals >= (count or self._count) or not snapshot.tables():
            return snapshot
        pairs = zip(snapshot.manifest.segments, snapshot.rows_files(), strict=True)
        segments = [_without(self._ids, self._snapshots.folder, *pair) for pair in pairs]
        manifest = snapshot.manifest.model_copy(update={"segments": segments})
        return snapshot.model_copy(update={"manifest": manifest})


def _without(ids: Ints, folder: Path, segment: Segment, rows_file: str) -> Segment:
    def column(name: str, title: str) -> Ints:
        return read_columns((folder / name).read_bytes())[0][title][:]

    is_gone = np.isin(column(rows_file, "ids"), ids)
    if segment.removed:
        is_gone[np.cumsum(column(segment.removed.name, "steps")) - 1] = True
    return with_removed(segment, is_gone, folder)
