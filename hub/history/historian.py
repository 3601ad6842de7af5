"""Examines each new version once, and logs it if it is news.

A change's file is written before the transaction that records the change and marks its version as
examined. So after a crash the version is examined again, and no change is lost or doubled.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import accumulate

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from hushfind.errors import DamagedError
from hushfind.hub.blobs import Blobs
from hushfind.hub.bucket import Place
from hushfind.hub.database import Database, Record, add, change, drop, get, read_state, write_state
from hushfind.hub.history import banners, collection, log
from hushfind.hub.history.collection import DAY_SECONDS
from hushfind.hub.history.examination import Case, Finding, Stored, examine, summarised
from hushfind.hub.holdups import Holdup, without_culprits
from hushfind.processes import ProcessPool
from hushfind.sql.tables import changes, documents, log_files, sites, versions
from hushfind.urls import url_hash
from hushfind.wire.changes import LoggedChange

BATCH_BYTES = 4_000_000
BATCH_VERSIONS = 1000
WHOLE_EVERY = 16  # So that no chain of deltas is longer.
PACKED_DOCUMENTS = 2000
WATCH_SECONDS = 2
PARTIAL_SECONDS = 12 * 3600
FIRST_COLLECTION_SECONDS = 600

logger = logging.getLogger(__name__)


class Historian:
    """The one writer of the change log."""

    def __init__(
        self,
        database: Database,
        blobs: Blobs,
        folder: Place,
        pool: ProcessPool,
        keep_days: float | None,
        clock: Callable[[], float],
    ) -> None:
        self._database, self._blobs, self._pool, self._clock = database, blobs, pool, clock
        self._keep_days = keep_days
        self.turn = asyncio.Lock()  # While it is held, no stored file is deleted or shrunk.
        self.folder = folder
        self.holdup = Holdup("The change log")

    async def run(self) -> None:
        """Examine whatever arrives, and collect once a day, for ever."""
        loop = asyncio.get_running_loop()
        collect_at = loop.time() + FIRST_COLLECTION_SECONDS
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            with self.holdup.noted():
                await self.catch_up()
                if loop.time() >= collect_at:
                    collect_at = loop.time() + DAY_SECONDS
                    await self.collect()

    async def catch_up(self) -> None:
        """Return once every version is examined, and nothing is left of a site that was removed."""
        async with self.turn:
            await self._stop_waiting()
            while rows := await self._database.read(_unexamined):
                await self._examine(rows)
            await self._scrub()

    async def collect(self, grace_seconds: float = DAY_SECONDS) -> None:
        """Apply the retention setting, and delete the files that nothing refers to."""
        async with self.turn:
            await self._database.write(collection.forget, self._keep_days, self._clock())
            for site in await self._database.rows(select(sites.c.id)):
                wanted = await self._database.read(collection.referenced, site.id)
                await asyncio.to_thread(self._blobs.collect, site.id, wanted, grace_seconds)
            await self._sweep()
        await self.pack()

    async def pack(self) -> None:
        """Put small files in packs, in the sites that have enough documents for that."""
        counted = select(documents.c.site_id).group_by(documents.c.site_id)
        for (site,) in await self._database.rows(counted.having(func.count() >= PACKED_DOCUMENTS)):
            async with self.turn:
                wanted = await self._database.read(collection.current, site)
                await asyncio.to_thread(self._blobs.pack, site, wanted)

    async def erase(self, url: str) -> None:
        """Rewrite the log's files without a document's changes. The caller holds the turn."""
        own = exists().where(
            changes.c.url_hash == url_hash(url),
            changes.c.id.between(log_files.c.first, log_files.c.last),
        )
        await self._rewrite(
            await self._database.rows(select(log_files).where(own)), log.leave_out, url
        )

    async def _stop_waiting(self) -> None:
        """Examine as it is a document whose OCR or rendering has not come."""
        overdue = select(versions.c.id).where(
            versions.c.stage == "partial",
            versions.c.seen_at < self._clock() - PARTIAL_SECONDS,
            documents.c.id == versions.c.document_id,
            documents.c.version_count == versions.c.number,
        )
        for row in await self._database.rows(overdue):
            await self._database.write(change, versions, row.id, stage="fresh")

    async def _examine(self, rows: list[Record]) -> None:
        cases = await self._database.read(
            lambda connection: [_case(connection, row) for row in rows]
        )
        work = partial(self._pool.run, examine, self._blobs.folder)
        findings = await without_culprits(work, cases, "Its change was not logged")
        logged = await self._database.write(_choose, rows, findings)
        today, written, grown = int(self._clock() // DAY_SECONDS), None, None
        if logged:
            last = await self._database.rows(
                select(log_files).order_by(log_files.c.id.desc()).limit(1)
            )
            grown = next((f for f in last if f.day == today and f.bytes < log.FULL_BYTES), None)
            try:
                written = await self._pool.run(
                    log.append, self.folder, grown and grown.name, logged
                )
            except DamagedError as error:
                logger.error("%s", error)
                written, grown = await self._pool.run(log.append, self.folder, None, logged), None
        await self._database.write(_record, rows, logged, written, grown, today)
        if grown:
            await self._sweep()

    async def _scrub(self) -> None:
        stored = await asyncio.to_thread(self._blobs.site_ids)  # First, as a site may be added.
        site_ids = {row.id for row in await self._database.rows(select(sites.c.id))}
        for removed in stored - site_ids:
            await asyncio.to_thread(self._blobs.remove_site, removed)
        files = await self._database.rows(select(log_files))
        if stale := [file for file in files if not site_ids.issuperset(file.site_ids)]:
            gone = delete(changes).where(changes.c.site_id.not_in(site_ids))
            await self._database.write(lambda sql: sql.execute(gone))
            await self._rewrite(stale, log.keep_sites, site_ids)

    async def _rewrite(
        self, files: list[Record], sift: Callable[..., log.Written | None], criterion: object
    ) -> None:
        for file in files:
            kept = None
            with suppress(DamagedError):
                kept = await self._pool.run(sift, self.folder, file.name, criterion)
            await self._database.write(_replace_file, file, kept)
        await self._sweep()

    async def _sweep(self) -> None:
        names = {row.name for row in await self._database.rows(select(log_files.c.name))}
        await asyncio.to_thread(_keep_only, self.folder, names)


def _keep_only(folder: Place, names: set[str]) -> None:
    for path in folder.glob("*"):
        if path.name not in names:
            with suppress(PermissionError):  # On Windows, while a request has it open.
                path.unlink()


def _unexamined(connection: Connection) -> list[Record]:
    query = select(versions, documents.c.url).where(documents.c.id == versions.c.document_id)
    query = query.where(versions.c.stage == "fresh").order_by(versions.c.id).limit(BATCH_VERSIONS)
    rows = connection.execute(query).all()
    before = accumulate((row.size or 50_000 for row in rows), initial=0)
    return [row for row, size in zip(rows, before, strict=False) if size < BATCH_BYTES]


def _case(connection: Connection, row: Record) -> Case:
    earlier = select(versions).filter_by(document_id=row.document_id).where(versions.c.id < row.id)
    earlier = earlier.where(versions.c.stage != "partial").order_by(versions.c.id.desc())
    previous = connection.execute(earlier.limit(1)).first()
    if previous is None:
        return Case(row.url, _stored(row), None, row.news, False)
    # The same bytes read in a better way say nothing new.
    reread = row.original and row.original == previous.original and row.recipe != previous.recipe
    news = row.news if not (previous.content and row.content) else not reread
    in_use = exists().where(
        documents.c.site_id == previous.site_id, documents.c.fingerprint == previous.fingerprint
    )
    shrink = previous.number % WHOLE_EVERY and not connection.scalar(select(in_use))
    return Case(row.url, _stored(row), _stored(previous), news, bool(shrink))


def _stored(row: Record) -> Stored:
    return Stored(*(row._mapping[name] for name in Stored._fields))


def _choose(
    connection: Connection, rows: list[Record], findings: dict[int, Finding]
) -> list[LoggedChange]:
    """Return the changes to log, with their ids."""
    latest, logged = read_state(connection).get("latest_change", 0), list[LoggedChange]()
    for row in rows:
        if not (
            (finding := findings.get(row.id)) and (site := get(connection, sites, row.site_id))
        ):
            continue
        found = finding.found
        if site.kind == "crawl":
            found = banners.unreported(connection, row, finding.since, found)
        if found:
            finding.change.id = latest + len(logged) + 1
            logged.append(summarised(finding.change, [each.hunk for each in found]))
    return logged


def _record(
    connection: Connection,
    rows: list[Record],
    logged: list[LoggedChange],
    written: log.Written | None,
    grown: Record | None,
    day: int,
) -> None:
    connection.execute(
        update(versions).where(versions.c.id.in_([row.id for row in rows])).values(stage="examined")
    )
    if not written:
        return
    summaries = [
        {
            "id": c.id,
            "site_id": c.site,
            "url_hash": url_hash(c.url),
            "summary": c.model_dump_json(exclude={"hunks"}),
        }
        for c in logged
    ]
    connection.execute(insert(changes), summaries)
    write_state(connection, latest_change=written.last)
    if grown:
        _replace_file(connection, grown, written)
    else:
        add(connection, log_files, day=day, **written._asdict())


def _replace_file(connection: Connection, file: Record, written: log.Written | None) -> None:
    if written:
        change(connection, log_files, file.id, **written._asdict())
    else:
        drop(connection, log_files, file.id)
