"""Examines each new version once, and logs it if it is news.

A change's file is written before the transaction that records the change and marks its version as
examined. So after a crash the version is examined again, and no change is lost or doubled.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from sqlalchemy import Connection, exists, func, select

from hushfind.hub.documents import visibility
from hushfind.hub.history import banners, retention
from hushfind.hub.history.findings import Case, Finding, classify_all, stored, summarised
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
from hushfind.settings import Settings
from hushfind.sql.tables import LogFileRow, VersionRow, documents, sites, versions
from hushfind.system.processes import ProcessPool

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
        self.log = LogWriter(database, folder, blobs.store, pool, settings.public)

    async def catch_up(self) -> None:
        """Return once every version is examined, and the log holds nothing that was withdrawn."""
        async with self.turn:
            if suspects := set(self._suspects):
                await self.log.mend(suspects)
                self._suspects -= suspects
            await self._stop_waiting()
            while rows := await self._database.read(_unexamined):
                await self._examine(rows)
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

    async def _examine(self, rows: list[_Unexamined]) -> None:
        cases = await self._database.read(
            lambda connection: [_case(connection, row) for row in rows]
        )
        work = partial(self._pool.run, classify_all, self._blobs.store)
        findings = await without_culprits(work, cases, "Its change was not logged")
        logged = await self._database.write(_choose, rows, findings, self._is_public)
        await self.log.append(logged, int(self._clock() // DAY_SECONDS), [row.id for row in rows])

    async def _delete_removed_sites(self) -> None:
        on_disk = await asyncio.to_thread(self._blobs.site_ids)  # First, as a site may be added.
        site_ids = {row.id for row in await self._database.rows(select(sites.c.id))}
        for removed in on_disk - site_ids:
            await asyncio.to_thread(self._blobs.remove_site, removed)


def _unexamined(connection: Connection) -> list[_Unexamined]:
    """Return a batch. Its size counts the versions that it is compared with too."""
    earlier = versions.alias()
    previous_size = (
        select(earlier.c.size)
        .where(earlier.c.document_id == versions.c.document_id, earlier.c.id < versions.c.id)
        .where(earlier.c.stage != "partial")
        .order_by(earlier.c.id.desc())
        .limit(1)
    )
    query = select(versions, documents.c.url, previous_size.label("previous_size"))
    query = query.where(documents.c.id == versions.c.document_id, versions.c.stage == "fresh")
    rows = fetch_all(connection, query.order_by(versions.c.id).limit(BATCH_VERSIONS), _Unexamined)
    before = accumulate((max(row.size, row.previous_size or 0) for row in rows), initial=0)
    return [row for row, size in zip(rows, before, strict=False) if size < BATCH_BYTES]


def _case(connection: Connection, row: _Unexamined) -> Case:
    earlier = select(versions).filter_by(document_id=row.document_id).where(versions.c.id < row.id)
    earlier = earlier.where(versions.c.stage != "partial").order_by(versions.c.id.desc())
    previous = fetch_first(connection, earlier.limit(1), VersionRow)
    if previous is None:
        return Case(row.url, stored(row), None, row.news, False)
    # The same bytes read in a better way say nothing new.
    reread = row.original and row.original == previous.original and row.recipe != previous.recipe
    news = row.news if not (previous.content and row.content) else not reread
    in_use = exists().where(
        documents.c.site_id == previous.site_id, documents.c.fingerprint == previous.fingerprint
    )
    shrink = previous.number % WHOLE_EVERY and not connection.scalar(select(in_use))
    return Case(row.url, stored(row), stored(previous), news, bool(shrink))


def _choose(
    connection: Connection, rows: list[_Unexamined], findings: dict[int, Finding], is_public: bool
) -> Redacted:
    """Return the changes to log, with their ids, and what the log leaves out of each."""
    latest, logged = read_state(connection).get("latest_change", 0), Redacted()
    private_sites = visibility.private_sites(connection, is_public)
    for row in rows:
        finding, document = findings.get(row.id), get(connection, documents, row.document_id)
        if not (finding and document and (site := get(connection, sites, row.site_id))):
            continue
        found = finding.found
        if site.kind == "crawl":
            found = banners.unreported(connection, row, finding.since, found)
        if not found:
            continue
        finding.change.id = latest + len(logged) + 1
        entry = summarised(finding.change, [each.hunk for each in found])
        if not document.withdrawn:
            logged.append((entry, Redaction.CURRENT if site.id in private_sites else None))
        elif row.number == document.version_count:  # The withdrawal itself never gets its text.
            logged.append((redact(entry, Redaction.WITHDRAWN), Redaction.WITHDRAWN))
        else:
            logged.append((entry, Redaction.WITHDRAWN))
    return logged
