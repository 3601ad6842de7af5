"""Has child processes analyse batches. They work on the next while the last is being committed."""

import asyncio
from datetime import UTC, datetime
from typing import Protocol, cast

from hushfind.hub.analysis.batch import Batch, Job, analyse
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.storage.blobs import ContentStore
from hushfind.sql.tables import DocumentRow
from hushfind.system.processes import ProcessPool

_Pairs = list[tuple[str, int]] | None  # JSON gives each pair back as a list.


class Children(Protocol):
    """The child that all of a hub's jobs share, and those that may help it."""

    pool: ProcessPool
    helpers: ProcessPool

    @property
    def helper_count(self) -> int:
        """How many helpers may work now."""


class Analyzer:
    """A prefetched batch is used only if exactly the same documents are then asked for.

    Each child has to learn the vocabulary anew, so a helper gets a batch only if the first is busy.
    """

    def __init__(self, blobs: ContentStore, children: Children) -> None:
        self._blobs, self._children = blobs, children
        self._places, self._first = asyncio.Semaphore(1 + children.helpers.size), asyncio.Lock()
        self._started: list[tuple[list[Job], asyncio.Task[Batch]]] = []

    async def analyse(self, jobs: list[Job], *following: list[Job]) -> Batch:
        """Return the batch of some jobs, and start on those that are to follow."""
        wanted = [jobs, *following]
        if unwanted := [task for own, task in self._started if own not in wanted]:
            await asyncio.gather(*unwanted, return_exceptions=True)  # Cancelling ends a child.
        self._started = [each for each in self._started if each[0] in wanted]
        for own in wanted:
            if not any(own == known for known, _ in self._started):
                self._started.append((own, asyncio.create_task(self._work(own))))
        task = next(task for own, task in self._started if own == jobs)
        await asyncio.wait([task])
        self._started = [each for each in self._started if each[1] is not task]
        if task.exception():
            return await without_culprits(self._work, jobs, "It was not indexed")
        return task.result()

    def forget(self) -> None:
        """Drop the prefetched batches."""
        started, self._started = self._started, []
        for _, task in started:
            if not (task.cancel() or task.cancelled()):
                task.exception()

    async def _work(self, jobs: list[Job]) -> Batch:
        async with self._places:
            if self._first.locked() and self._children.helper_count:
                return await self._children.helpers.run(analyse, self._blobs.store, jobs)
            async with self._first:
                return await self._children.pool.run(analyse, self._blobs.store, jobs)


def jobs_of(rows: list[DocumentRow], languages: dict[int, str]) -> list[Job]:
    """Return the jobs for some rows of `documents`. `languages` are by site."""
    return [
        Job(
            *(r.id, r.site_id, r.url, r.content, bool(r.screenshot)),
            *(languages.get(r.site_id), r.links, cast(_Pairs, r.anchors), cast(_Pairs, r.related)),
            search_hash=r.search_hash,
            seen=datetime.fromtimestamp(r.seen_at, UTC).date(),
        )
        for r in rows
        if r.content
    ]
