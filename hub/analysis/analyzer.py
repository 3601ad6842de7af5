"""Has a child process analyse batches. It starts on the next while the last is being committed."""

import asyncio
from datetime import UTC, datetime
from typing import cast

from hushfind.hub.analysis.batch import Batch, Job, analyse
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.storage.blobs import ContentStore
from hushfind.sql.tables import DocumentRow
from hushfind.system.processes import ProcessPool

_Pairs = list[tuple[str, int]] | None  # JSON gives each pair back as a list.


class Analyzer:
    """A prefetched batch is used only if exactly the same documents are then asked for."""

    def __init__(self, blobs: ContentStore, pool: ProcessPool) -> None:
        self._blobs, self._pool = blobs, pool
        self._prefetched: tuple[list[Job], asyncio.Task[Batch]] | None = None

    async def analyse(
        self, rows: list[DocumentRow], following: list[DocumentRow], languages: dict[int, str]
    ) -> Batch:
        """Return the batch of some rows of `documents`. `languages` are by site."""
        jobs, later = (_jobs(each, languages) for each in (rows, following))
        prefetched, self._prefetched = self._prefetched, None
        if prefetched:
            await asyncio.wait([prefetched[1]])
        if prefetched and not prefetched[1].exception() and prefetched[0] == jobs:
            batch = prefetched[1].result()
        else:
            batch = await without_culprits(self._work, jobs, "It was not indexed")
        if later:
            self._prefetched = later, asyncio.create_task(self._work(later))
        return batch

    def forget(self) -> None:
        """Drop the prefetched batch."""
        prefetched, self._prefetched = self._prefetched, None
        if prefetched and not prefetched[1].cancel():
            prefetched[1].exception()

    async def _work(self, jobs: list[Job]) -> Batch:
        return await self._pool.run(analyse, self._blobs.store, jobs)


def _jobs(rows: list[DocumentRow], languages: dict[int, str]) -> list[Job]:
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
