"""Examines each new version once, and logs it as news or as minor.

A change's file is written before the transaction that records the change and marks its version as
examined. So after a crash the version is examined again, and no change is lost or doubled.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, exists, func, select

from hushfind.hub.documents import visibility
from hushfind.hub.history import findings, numbering, retention
from hushfind.hub.history.across_pages import sitewide
from hushfind.hub.history.across_pages.samples import Sampled, Samples
from hushfind.hub.history.across_pages.waiting import Waiting
from hushfind.hub.history.findings import Case, Rules, stored
from hushfind.hub.history.log_writer import LogWriter, Redacted
from hushfind.hub.history.redaction import Redaction, redact
from hushfind.hub.history.retention import DAY_SECONDS
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.limits import Limits
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import (
    Database,
    change,
    fetch_all,
    fetch_first,
    get,
    read_state,
)
from hushfind.search.term_reader import TermReader
from hushfind.settings import Settings
from hushfind.sql.tables import LogFileRow, VersionRow, documents, sites, versions
from hushfind.system.processes import ProcessPool
from hushfind.wire.changes import LoggedChange

BATCH_BYTES = 4_000_000
BATCH_VERSIONS = 1000
WHOLE_EVERY = 16  # So that no chain of deltas is longer.
PARTIAL_SECONDS = 12 * 3600  # How long a version waits for its OCR or rendering.


class _Unexamined(VersionRow):
    url: str
    previous_size: int | None


class ChangeDetector:
    """The one writer of the change log."""

    def __init__(
        self,
        database: Database,
        blobs: ContentStore,
        folder: BlobStore,
        pool: ProcessPool,
        index: Callable[[], TermReader],
        wake_crawl: Callable[[], None],
        settings: Settings,
        clock: Callable[[], float],
        limits: Limits,
    ) -> None:
        self._limits = limits
        self._database, self._blobs, self._pool, self._clock = database, blobs, pool, clock
        self._keep_days, self._is_public = settings.keep_days, settings.public
        self._suspects: set[int] = set()
        self.turn = asyncio.Lock()  # While it is held, no stored file is deleted or shrunk.
        self.folder = folder
        self._samples = Samples(database, blobs.store, pool)
        self._waiting = Waiting(database, wake_crawl, clock, limits)
        self.log = LogWriter(
            database, folder, blobs.store, pool, self._samples, index, settings.public
        )

    async def catch_up(self, is_patient: bool = False) -> None:
        """Return once every version is examined, and the log holds nothing that was withdrawn.

        A patient call leaves out the versions that had better wait for more evidence.
        """
        async with self.turn:
            if suspects := set(self._suspects):
                await self.log.mend(suspects)
                self._suspects -= suspects
            await self._stop_waiting()
            while rows := await self._next_batch(is_patient):
                await self._examine(rows, is_patient)
            await self._delete_removed_sites()
            await self.log.follow_withdrawals()

    async def collect(self, grace_seconds: float = DAY_SECONDS) -> None:
        """Apply the retention setting, and delete the files that nothing refers to."""
        async with self.turn:
            await self._database.write(retention.forget, self._keep_days, self._clock())
            for site in await self._database.rows(select(sites.c.id)):
                wanted = await self._database.read(retention.referenced, site.id)
                await asyncio.to_thread(self._blobs.collect, site.id, wanted, grace_seconds)
            await self.log.sweep()
            await self.log.mend()
        await self.pack()

    async def pack(self) -> None:
        """Put small files in packs, in the sites that have enough documents for that."""
        counted = select(documents.c.site_id).group_by(documents.c.site_id)
        large = counted.having(func.count() >= self._limits.packed_documents)
        for (site,) in await self._database.rows(large):
            async with self.turn:
                wanted = await self._database.read(retention.current, site)
                await asyncio.to_thread(self._blobs.pack, site, wanted, self._limits.packed_files)

    async def erase(self, url: str) -> None:
        """Rewrite the log's files without a document's changes. The caller holds the turn."""
        await self.log.erase(url)

    async def mend_log(self) -> list[str]:
        """Rebuild the log's damaged files from the versions. Return their old names."""
        async with self.turn:
            return await self.log.mend()

    def suspect(self, file: LogFileRow) -> None:
        """Have a file of the log checked and rebuilt soon."""
        self._suspects.add(file.id)

    async def _stop_waiting(self) -> None:
        """Examine as it is a document whose OCR or rendering has not come."""
        overdue = select(versions.c.id).where(
            versions.c.stage == "partial",
            func.abs(versions.c.seen_at - self._clock()) > PARTIAL_SECONDS,
            documents.c.id == versions.c.document_id,
            documents.c.version_count == versions.c.number,
        )
        for row in await self._database.rows(overdue):
            await self._database.write(change, versions, row.id, stage="fresh")

    async def _next_batch(self, is_patient: bool) -> list[_Unexamined]:
        ready = [~await self._waiting.held()] if is_patient else []
        return await self._database.read(_unexamined, *ready)

    async def _examine(self, rows: list[_Unexamined], is_patient: bool) -> None:
        cases = await self._database.read(lambda sql: [c for r in rows if (c := _case(sql, r))])
        compared = {c.version.site_id for c in cases if c.previous and c.version.content}
        rules = {site_id: await self._samples.rules(site_id) for site_id in compared}
        work = partial(self._pool.run, findings.examine_all, self._blobs.store, rules)
        found = await without_culprits(work, cases, "Its change was not logged")
        samples = await self._mark_sitewide(list(found.values()), rules)
        if is_patient:
            wanted = [
                (row, pages)
                for row in rows
                if row.id in found
                and (pages := sitewide.worth_a_look(found[row.id], samples.get(row.site_id, [])))
            ]
            waiting = await self._waiting.look_first(wanted)
            rows = [row for row in rows if row.document_id not in waiting]
        logged = await self._database.read(_numbered, rows, found, self._is_public)
        await self.log.append(logged, int(self._clock() // DAY_SECONDS), [row.id for row in rows])
        self._waiting.release(rows)

    async def _mark_sitewide(
        self, found: list[LoggedChange], rules: dict[int, Rules]
    ) -> dict[int, list[Sampled]]:
        """Mark the edits that are across their sites, and return the samples that showed it."""
        edited = [change for change in found if sitewide.candidates(change)]
        site_ids = {change.site for change in edited}
        samples = {key: await self._samples.documents(key, rules[key]) for key in site_ids}
        if edited:
            await self._database.write(sitewide.mark, edited, samples)
        return samples

    async def _delete_removed_sites(self) -> None:
        on_disk = await asyncio.to_thread(self._blobs.site_ids)  # First, as a site may be added.
        site_ids = {row.id for row in await self._database.rows(select(sites.c.id))}
        for removed in on_disk - site_ids:
            await asyncio.to_thread(self._blobs.remove_site, removed)


def _unexamined(connection: Connection, *which: ColumnElement[bool]) -> list[_Unexamined]:
    """Return a batch. Its size counts the versions that it is compared with too."""
    earlier = versions.alias()
    previous_size = (
        select(earlier.c.size)
        .where(
            earlier.c.document_id == versions.c.document_id, earlier.c.number < versions.c.number
        )
        .where(earlier.c.stage != "partial")
        .order_by(earlier.c.number.desc())
        .limit(1)
    )
    query = select(versions, documents.c.url, previous_size.label("previous_size"))
    query = query.where(documents.c.id == versions.c.document_id, versions.c.stage == "fresh")
    query = query.where(*which)
    rows = fetch_all(connection, query.order_by(versions.c.id).limit(BATCH_VERSIONS), _Unexamined)
    before = accumulate((max(row.size, row.previous_size or 0) for row in rows), initial=0)
    return [row for row, size in zip(rows, before, strict=False) if size < BATCH_BYTES]


def _case(connection: Connection, row: _Unexamined) -> Case | None:
    """Return what to examine, or None for a version of the baseline."""
    earlier = select(versions).filter_by(document_id=row.document_id)
    earlier = earlier.where(versions.c.number < row.number, versions.c.stage != "partial")
    earlier = earlier.order_by(versions.c.number.desc()).limit(1)
    if not (previous := fetch_first(connection, earlier, VersionRow)):
        return Case(row.url, stored(row), None) if row.news else None
    if row.content and not previous.content and not row.news:
        last = fetch_first(connection, earlier.where(versions.c.content.is_not(None)), VersionRow)
        return Case(row.url, stored(row), stored(last or previous), findings.LET_IN_AGAIN)
    own_doing = None
    if not (row.content or row.news):
        own_doing = findings.FOUND_A_COPY
    elif row.original and row.original == previous.original and row.recipe != previous.recipe:
        own_doing = findings.CONVERTED_AGAIN
    elif not row.news and _is_rendered(row) and not _is_rendered(previous):
        own_doing = findings.CONVERTED_AGAIN  # A token in its markup may differ at each fetch.
    in_use = exists().where(
        documents.c.site_id == previous.site_id,
        documents.c.fingerprint == previous.fingerprint,
        (documents.c.content == previous.content)
        | (documents.c.original == (previous.original or "")),
    )
    shrink = previous.number % WHOLE_EVERY and not connection.scalar(select(in_use))
    return Case(row.url, stored(row), stored(previous), own_doing, bool(shrink))


def _is_rendered(row: VersionRow) -> bool:
    return "rendered" in (row.recipe or "")


def _numbered(
    connection: Connection, rows: list[_Unexamined], found: dict[int, LoggedChange], is_public: bool
) -> Redacted:
    """Return the changes to log, with their ids, and what the log leaves out of each."""
    first, logged = numbering.next_id(read_state(connection)), Redacted()
    private_sites = visibility.private_sites(connection, is_public)
    for row in rows:
        entry, document = found.get(row.id), get(connection, documents, row.document_id)
        if not (entry and document and (site := get(connection, sites, row.site_id))):
            continue
        entry.id, entry.backdated = first + len(logged), row.backdated
        if not document.withdrawn:
            logged.append((entry, Redaction.CURRENT if site.id in private_sites else None))
        elif row.number == document.version_count:  # The withdrawal itself never gets its text.
            logged.append((redact(entry, Redaction.WITHDRAWN), Redaction.WITHDRAWN))
        else:
            logged.append((entry, Redaction.WITHDRAWN))
    return logged
