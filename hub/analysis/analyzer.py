"""Has a child process analyse batches. It starts on the next while the last is being committed."""

import asyncio

from hushfind.hub.analysis.batch import Batch, Job, analyse
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.storage.blobs import Blobs
from hushfind.hub.storage.database import Record
from hushfind.system.processes import ProcessPool


class Analyzer:
    """A batch that was begun early is used only if the very same is asked for."""

    def __init__(self, blobs: Blobs, pool: ProcessPool) -> None:
        self._blobs, self._pool = blobs, pool
        self._early: tuple[list[Job], asyncio.Task[Batch]] | None = None

    async def analyse(
        self, rows: list[Record], following: list[Record], languages: dict[int, str]
    ) -> Batch:
        """Return the batch of some rows of `documents`. `languages` are by site."""
        jobs, later = (_jobs(each, languages) for each in (rows, following))
        early, self._early = self._early, None
        if early:
            await asyncio.wait([early[1]])
        if early and not early[1].exception() and early[0] == jobs:
            batch = early[1].result()
        else:
            batch = await without_culprits(self._work, jobs, "It was not indexed")
        if later:
            self._early = later, asyncio.create_task(self._work(later))
        return batch

    def forget(self) -> None:
        """Drop what was begun early."""
        early, self._early = self._early, None
        if early and not early[1].cancel():
            early[1].exception()

    async def _work(self, jobs: list[Job]) -> Batch:
        return await self._pool.run(analyse, self._blobs.folder, jobs)


def _jobs(rows: list[Record], languages: dict[int, str]) -> list[Job]:
    return [
        Job(
            *(r.id, r.site_id, r.url, r.content, bool(r.screenshot)),
            *(languages.get(r.site_id), r.links, r.anchors, r.related),
        )
        for r in rows
        if r.content
    ]
