"""Compares the tables, the files and the index, and repairs what can be rebuilt.

The crawl and searches go on meanwhile. Nothing is deleted while it runs.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, Connection, Table, exists, func, select, update

from hushfind.errors import DamagedError, DamagedFileError
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.history import log, retention
from hushfind.hub.history.change_detector import ChangeDetector
from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.index.stores import Stores
from hushfind.hub.maintenance.purge import Purger
from hushfind.hub.maintenance.repair import FROM_BACKUP
from hushfind.hub.postings import codec
from hushfind.hub.postings.checksums import checksum, passage_sums, stamp
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import Database
from hushfind.sql.tables import (
    DocumentRow,
    documents,
    leases,
    log_files,
    purged,
    sites,
    urls,
    versions,
)
from hushfind.wire.operating import Check, Fault

KEYS_AT_ONCE = 2000

_RESTORE = "Restore a backup."


@dataclass
class Checker:
    """`_mend` repairs a document's file, and `_mend_copy` the snapshot's copy in the bucket."""

    _database: Database
    _blobs: ContentStore
    _stores: Stores
    _indexer: Indexer
    _publisher: Publisher
    _change_detector: ChangeDetector
    _purger: Purger
    _mend: Callable[[DamagedFileError], Awaitable[str]]
    _mend_copy: Callable[[], Awaitable[bool]]

    async def check(self) -> Check:
        """Look at everything once."""
        await self._purger.finish()
        faults = await self._database.read(_table_faults)
        faults += await self._database.write(_requeue_lost)
        file_count, file_faults = await self._check_files()
        faults += file_faults + await self._index_faults()
        faults += await self._snapshot_faults()
        if await self._mend_copy():
            detail = "A file of the snapshot was damaged in the bucket. It has been sent again."
            faults.append(Fault(part="snapshot", detail=detail, repaired=True))
        found = self._indexer.view.catalogue.text_count
        return Check(documents=found, files=file_count, faults=faults)

    async def unrepaired_damage(self) -> list[str]:
        """Make the files fit for a backup, and describe the damage that remains."""
        await self._purger.finish()  # Or the backup would hold what is being erased.
        _, faults = await self._check_files()
        return [fault.detail for fault in faults if not fault.repaired]

    async def _check_files(self) -> tuple[int, list[Fault]]:
        """Read every document and log file. Return the count of the former, and the faults."""
        rebuilt = "is missing or damaged. It has been rebuilt from the versions."
        faults = [
            Fault(part="changes", detail=f"changes/{name} {rebuilt}", repaired=True)
            for name in await self._change_detector.mend_log()
        ]
        async with self._change_detector.turn:
            count, file_faults = await self._file_faults()
            return count, file_faults + faults + await self._log_faults()

    async def _file_faults(self) -> tuple[int, list[Fault]]:
        count, faults = 0, []
        for site in await self._database.rows(select(sites.c.id)):
            flagged = await self._database.rows(
                select(documents).filter_by(site_id=site.id, damaged=True), DocumentRow
            )
            names = await self._database.read(retention.recorded, site.id)
            damaged = await asyncio.to_thread(_damaged, self._blobs, site.id, names)
            await self._database.write(_clear_flags, flagged)
            for damage in damaged:
                remedy = await self._mend(damage)
                owner = await self._database.read(_owner, damage)
                faults.append(Fault(part="documents", detail=f"{owner}{remedy}", repaired=False))
            count += len(names)
        return count, faults

    async def _log_faults(self) -> list[Fault]:
        faults = []
        for file in await self._database.rows(select(log_files)):
            try:
                await asyncio.to_thread(log.content, self._change_detector.folder, file.name)
            except DamagedError:
                detail = f"changes/{file.name} is missing or damaged. {FROM_BACKUP}"
                faults.append(Fault(part="changes", detail=detail, repaired=False))
        return faults

    async def _index_faults(self) -> list[Fault]:
        await self._indexer.catch_up()
        if not (problem := await self._index_problem()):
            return []
        await self._indexer.rebuild()
        await self._indexer.catch_up()
        if lasting := await self._index_problem():
            detail = f"{lasting} Rebuilding it did not help. See the hub's log."
            return [Fault(part="index", detail=detail, repaired=False)]
        return [Fault(part="index", detail=f"{problem} It has been rebuilt.", repaired=True)]

    async def _index_problem(self) -> str | None:
        """Read the index afresh from its store, and say how it differs from the tables."""
        while True:
            number = self._indexer.view.generation.number
            try:
                async with self._indexer.turn:
                    labels = self._indexer.view.labels
                    stored = await asyncio.to_thread(Generation, self._stores, number)
                    columns = documents.c[
                        "id", "site_id", "content", "search_hash", "unindexed", "damaged"
                    ]
                    rows = await self._database.rows(select(*columns), DocumentRow)
                with closing(stored.store):
                    problem = await asyncio.to_thread(_compare, stored, labels, rows)
            except DamagedError as error:
                problem = str(error)
            if number == self._indexer.view.generation.number and not self._indexer.incomplete:
                return problem
            await self._indexer.catch_up()  # It was replaced while it was being read.

    async def _snapshot_faults(self) -> list[Fault]:
        sound = await self._publisher.is_sound()
        if not sound:
            self._publisher.withdraw()
        await self._publisher.publish()
        detail = "A file of the snapshot was damaged. Another has been cut."
        return [] if sound else [Fault(part="snapshot", detail=detail, repaired=True)]


def _table_faults(connection: Connection) -> list[Fault]:
    details = []
    if connection.dialect.name == "sqlite":
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        details += [] if verdict == "ok" else [f"hub.sqlite3 is damaged: {verdict}."]
    site_ids = select(sites.c.id)
    latest = exists().where(
        versions.c.document_id == documents.c.id, versions.c.number == documents.c.version_count
    )
    is_kept = documents.c.url_hash.not_in(select(purged.c.id))
    has_document = exists().where(documents.c.id == versions.c.document_id)
    strays: list[tuple[Table, str, ColumnElement[bool]]] = [
        (documents, "documents lack their latest version", ~latest & is_kept),
        (documents, "documents belong to no site", documents.c.site_id.not_in(site_ids)),
        (versions, "versions belong to no document", ~has_document),
        (urls, "URLs belong to no site", urls.c.site_id.not_in(site_ids)),
    ]
    for table, what, which in strays:
        if count := connection.scalar(select(func.count()).select_from(table).where(which)):
            details.append(f"{count:,} {what}.")
    return [Fault(part="tables", detail=f"{each} {_RESTORE}", repaired=False) for each in details]


def _requeue_lost(connection: Connection) -> list[Fault]:
    lost = update(urls).filter_by(state=State.LEASED)
    lost = lost.where(~exists().where(leases.c.url_id == urls.c.id)).values(state=State.QUEUED)
    count = connection.execute(lost).rowcount
    detail = f"{count:,} URLs were leased to no one, and have been queued again."
    return [Fault(part="tables", detail=detail, repaired=True)] if count else []


def _damaged(blobs: ContentStore, site_id: int, names: set[str]) -> list[DamagedFileError]:
    found = {}  # A damaged base spoils all its deltas, and is named once.
    for name in sorted(names):
        try:
            blobs.verify(site_id, name)
        except DamagedFileError as error:
            found[error.name] = error
    return list(found.values())


def _clear_flags(connection: Connection, flagged: list[DocumentRow]) -> None:
    """Index again what was damaged, as its file may have been put back."""
    for row in flagged:
        again = {"damaged": False, "unindexed": documents.c.unindexed + 1}
        connection.execute(update(documents).filter_by(id=row.id).values(again))


def _owner(connection: Connection, damage: DamagedFileError) -> str:
    query = select(documents.c.url).where(
        versions.c.site_id == damage.site,
        (versions.c.content == damage.name) | (versions.c.original == damage.name),
        documents.c.id == versions.c.document_id,
    )
    url = connection.scalar(query.limit(1))
    return f"{url}: " if url else ""


def _compare(generation: Generation, labels: dict[int, str], rows: list[DocumentRow]) -> str | None:
    view = IndexReader(generation, labels)
    catalogue, (sums, expansion_sums) = view.catalogue, _sums(generation)
    expanded = expansion_sums[catalogue["expansions_at"]].astype(np.int32)
    indexed: dict[int, int | None] = {}
    for document in np.flatnonzero(catalogue.live).tolist():
        names = ("id", "first", "passages", "checksum", "stamp")
        key, first, count, stored, content = (int(catalogue[n][document]) % 2**32 for n in names)
        cards = map(view.deflated_card, range(first, first + count))
        sound = checksum(sums[first : first + count], cards) == stored
        sound &= expanded[document] == catalogue["expansions_sum"][document]
        indexed[key] = content if sound and key not in indexed else -1
    wrong = sum(
        indexed.get(row.id) != (stamp(row.content, row.search_hash) if row.content else None)
        for row in rows
        if row.site_id in labels and not (row.unindexed or row.damaged)
    )
    wrong += len(indexed.keys() - {row.id for row in rows})
    return f"The index was wrong about {wrong:,} of the documents." if wrong else None


def _sums(generation: Generation) -> np.ndarray:
    keys, count = generation.store.keys(), generation.passage_count
    sums = np.zeros((2, count), np.int64)
    for start in range(0, len(keys), KEYS_AT_ONCE):
        stored = generation.read(keys[start : start + KEYS_AT_ONCE].tolist())
        owners, postings = codec.decode_many(list(stored.values()))
        # Later batches are no concern of this check, and a damaged number may be huge.
        postings = postings._replace(passages=np.clip(postings.passages, 0, count))
        sums += passage_sums(np.array(list(stored), np.int64)[owners], postings, count)
    return sums
