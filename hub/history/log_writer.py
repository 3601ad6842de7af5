"""Keeps the change log's files equal to what the `changes` table says visitors may read.

A file is written before the transaction that lists it, and an unlisted one is never served. Any
entry can be made again from its summary and its two versions, so a damaged file loses nothing.
The change detector calls all of this, holding its lock.
"""

import asyncio
import logging
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from hushfind.errors import HushfindError
from hushfind.hub.documents import visibility
from hushfind.hub.history import forms, log
from hushfind.hub.history.across_pages import groups
from hushfind.hub.history.across_pages.samples import Samples
from hushfind.hub.history.findings import stored
from hushfind.hub.history.log import PlannedEntry
from hushfind.hub.history.redaction import Redaction, redact
from hushfind.hub.history.required_redactions import required, with_redactions
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.database import (
    KEYS_PER_STATEMENT,
    Database,
    add,
    change,
    drop,
    fetch_all,
    get,
    write_state,
)
from hushfind.search.term_reader import TermReader
from hushfind.sql.tables import ChangeRow, LogFileRow, changes, log_files, sites, versions
from hushfind.system.processes import ProcessPool
from hushfind.urls import url_hash
from hushfind.wire.changes import Change, LoggedChange

Redacted = list[tuple[LoggedChange, Redaction | None]]

logger = logging.getLogger(__name__)


class _RequiredChange(ChangeRow):
    required: str | None  # The redaction that it must have.


class LogWriter:
    """`folder` holds the log's files, and `documents` the versions that entries are made from."""

    def __init__(
        self,
        database: Database,
        folder: BlobStore,
        documents: BlobStore,
        pool: ProcessPool,
        samples: Samples,
        index: Callable[[], TermReader],
        is_public: bool,
    ) -> None:
        self._database, self._folder, self._documents = database, folder, documents
        self._pool, self._samples, self._is_public = pool, samples, is_public
        self._index = index
        self._withdrawals: int | None = None  # The count that the files are known to follow.
        self._site_ids: set[int] | None = None  # The files are known to hold no other sites.
        self._redacted: set[int] = set()  # Hashes of URLs whose earlier entries may be superseded.

    async def append(self, logged: Redacted, day: int, examined: list[int]) -> None:
        """Log changes, and in the same transaction mark the versions with these ids as examined."""
        written = grown = None
        firsts = await self._database.read(groups.assign, [c for c, kind in logged if not kind])
        if logged:
            last = await self._files(newest=True)
            if await self._mend(last):
                last = await self._files(newest=True)
            grown = next((f for f in last if f.day == day and f.bytes < log.FULL_BYTES), None)
            entries = [redact(*each) for each in logged]
            name, families = grown.name if grown else None, await self._families(entries)
            written = await self._pool.run(log.append, self._folder, name, entries, families)
        self._redacted.update(url_hash(c.url) for c, kind in logged if kind)
        if self._site_ids is not None:
            self._site_ids.update(c.site for c, _ in logged)
        await self._database.write(_record, examined, logged, firsts, written, grown, day)
        # Should this be cut short, a reader still finds the first of a group by its id.
        for file in _holding(await self._files(), firsts).values() if firsts else ():
            await self._rewrite(file)
        if grown or firsts:
            await self.sweep()

    async def follow_withdrawals(self) -> None:
        """Rewrite the files that have the wrong redactions, or hold a site that was removed."""
        count, site_ids = await self._database.read(
            lambda sql: (visibility.withdrawals(sql), _site_ids(sql))
        )
        has_all_sites = self._site_ids is not None and self._site_ids <= site_ids
        files = {} if has_all_sites else await self._database.read(_of_removed_sites)
        if files:
            gone = delete(changes).where(changes.c.site_id.not_in(select(sites.c.id)))
            await self._database.write(lambda sql: sql.execute(gone))
        if count != self._withdrawals or len(self._redacted) > KEYS_PER_STATEMENT:
            files |= await self._database.read(_outdated, self._is_public)
        elif self._redacted:
            of_urls = changes.c.url_hash.in_(self._redacted)
            files |= await self._database.read(_outdated, self._is_public, of_urls)
        for file in files.values():
            await self._rewrite(file)
        if files or self._withdrawals is None:
            await self.sweep()
        self._withdrawals, self._site_ids, self._redacted = count, site_ids, set()

    async def erase(self, url: str) -> None:
        """Rewrite the files without a document's changes."""
        of_url = changes.c.url_hash == url_hash(url)
        ids = [row.id for row in await self._database.rows(select(changes.c.id).where(of_url))]
        for file in _holding(await self._files(), ids).values():
            await self._rewrite(file, ~of_url)
        await self.sweep()

    async def mend(self, file_ids: set[int] | None = None) -> list[str]:
        """Rebuild those of these files, or of all, that are damaged. Return their old names."""
        files = await self._files()
        return await self._mend([f for f in files if file_ids is None or f.id in file_ids])

    async def _mend(self, files: list[LogFileRow]) -> list[str]:
        damaged = [
            f for f in files if not await asyncio.to_thread(log.is_sound, self._folder, f.name)
        ]
        for file in damaged:
            logger.warning("changes/%s was missing or damaged. Rebuilding it.", file.name)
            await self._rewrite(file)
        if damaged:
            await self.sweep()
        return [file.name for file in damaged]

    async def sweep(self) -> None:
        """Delete the files that are not listed."""
        await asyncio.to_thread(self._folder.keep_only, {f.name for f in await self._files()})

    async def _families(self, entries: list[LoggedChange]) -> forms.Listed:
        """Return the families of the entries' words, and the other forms that the index has."""
        listed = await self._pool.run(forms.listed_families, entries)
        try:
            return listed + await asyncio.to_thread(forms.indexed_forms, listed, self._index())
        except HushfindError as error:  # A change is better than silence.
            logger.warning("Watches will match only the likely forms of some words. %s", error)
            return listed

    async def _files(self, newest: bool = False) -> list[LogFileRow]:
        query = select(log_files).order_by(log_files.c.id.desc())
        return await self._database.rows(query.limit(1) if newest else query, LogFileRow)

    async def _rewrite(self, file: LogFileRow, *kept: ColumnElement[bool]) -> None:
        query = with_redactions(self._is_public).where(_in_file(file), *kept)
        rows = await self._database.rows(query.order_by(changes.c.id), _RequiredChange)
        is_sound = await asyncio.to_thread(log.is_sound, self._folder, file.name)
        entries = await self._database.read(lambda sql: [_entry(sql, r, is_sound) for r in rows])
        remade = {entry.summary.site for entry in entries if entry.version}
        rules = {site_id: await self._samples.rules(site_id) for site_id in remade}
        name = file.name if is_sound else None
        written = await self._pool.run(
            log.rewrite, self._folder, name, entries, self._documents, rules
        )
        await self._database.write(_record_rewrite, file, written, rows)


def _in_file(file: LogFileRow) -> ColumnElement[bool]:
    return changes.c.id.between(file.first, file.last)


def _holding(files: Collection[LogFileRow], change_ids: list[int]) -> dict[int, LogFileRow]:
    """Return, by id, the files that hold any of these changes."""
    ids = sorted(change_ids)
    return {f.id: f for f in files if bisect_left(ids, f.first) < bisect_right(ids, f.last)}


def is_outdated(connection: Connection, file: LogFileRow, is_public: bool) -> bool:
    """Say whether a listed file must be rewritten before it is served again."""
    outdated = _outdated(connection, is_public, _in_file(file))
    return bool(outdated or file.id in _of_removed_sites(connection, file.id))


def _outdated(
    connection: Connection, is_public: bool, *which: ColumnElement[bool]
) -> dict[int, LogFileRow]:
    differs = required(is_public).is_distinct_from(changes.c.redaction)
    query = with_redactions(is_public).with_only_columns(changes.c.id)
    ids = list(connection.scalars(query.where(differs, *which)))
    return _holding(fetch_all(connection, select(log_files), LogFileRow), ids) if ids else {}


def _of_removed_sites(connection: Connection, file_id: int | None = None) -> dict[int, LogFileRow]:
    query = select(log_files).filter_by(id=file_id) if file_id else select(log_files)
    files = fetch_all(connection, query, LogFileRow)
    site_ids = _site_ids(connection)
    return {file.id: file for file in files if not site_ids.issuperset(file.site_ids)}


def _site_ids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(sites.c.id)))


def _entry(connection: Connection, row: _RequiredChange, is_sound: bool) -> PlannedEntry:
    summary = Change.model_validate_json(row.summary)
    is_there = is_sound and row.redaction in (None, row.required)
    if is_there or summary.withdrawn or row.required in (Redaction.WITHDRAWN, Redaction.SUPERSEDED):
        return PlannedEntry(summary, row.required, not is_there)
    old, new = (get(connection, versions, key) for key in (summary.previous, summary.version))
    if not new or (summary.previous and not old):  # The retention setting has deleted one.
        return PlannedEntry(summary, row.required, is_outdated=True)
    return PlannedEntry(summary, row.required, True, stored(new), stored(old) if old else None)


def _record(
    connection: Connection,
    examined: list[int],
    logged: Redacted,
    firsts: list[int],
    written: log.WrittenFile | None,
    grown: LogFileRow | None,
    day: int,
) -> None:
    connection.execute(update(versions).where(versions.c.id.in_(examined)).values(stage="examined"))
    if not written:
        return
    rows = [
        {
            "id": c.id,
            "site_id": c.site,
            "url_hash": url_hash(c.url),
            "summary": c.model_dump_json(exclude={"hunks"}, exclude_defaults=True),
            "kind": c.kind,
            "seen_at": c.seen.timestamp(),
            "minor": bool(c.minor),
            "group_id": c.group,
            "sign": None if kind else groups.sign(c),
            "redaction": kind,
        }
        for c, kind in logged
    ]
    connection.execute(insert(changes), rows)
    for first in firsts:
        groups.found_by(connection, first)
    write_state(connection, latest_change=written.last)
    if grown:
        change(connection, log_files, grown.id, **written._asdict())
    else:
        add(connection, log_files, day=day, **written._asdict())


def _record_rewrite(
    connection: Connection,
    file: LogFileRow,
    written: log.WrittenFile | None,
    rows: list[_RequiredChange],
) -> None:
    for row in rows:
        if row.redaction != row.required:
            change(connection, changes, row.id, redaction=row.required)
    if written:
        change(connection, log_files, file.id, **written._asdict())
    else:
        drop(connection, log_files, file.id)
