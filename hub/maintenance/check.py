"""Compares the tables, the files and the index, and repairs what can be rebuilt.

The crawl and searches go on meanwhile. Nothing is deleted while it runs.
"""

import asyncio
from contextlib import closing

import numpy as np
from sqlalchemy import Connection, exists, func, select, update

from hushfind.errors import DamagedError, DamagedFileError
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.history import log, retention
from hushfind.hub.hub import Hub
from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.maintenance.repair import FROM_BACKUP
from hushfind.hub.postings import codec
from hushfind.hub.postings.checksums import checksum, passage_sums, stamp
from hushfind.hub.storage.blobs import Blobs
from hushfind.hub.storage.database import Record
from hushfind.sql.tables import documents, leases, log_files, purged, sites, urls, versions
from hushfind.wire.operating import Check, Fault

KEYS_AT_ONCE = 2000

_RESTORE = "Restore a backup."


async def check(hub: Hub) -> Check:
    """Look at everything once."""
    async with hub.purger.turn:
        await hub.purger.finish()
    faults = await hub.database.read(_table_faults) + await hub.database.write(_requeue_lost)
    file_count, file_faults = await check_files(hub)
    faults += file_faults
    faults += await _index_faults(hub) + await _snapshot_faults(hub) + await _copy_faults(hub)
    found = hub.indexer.view.catalogue.text_count
    return Check(documents=found, files=file_count, faults=faults)


async def check_files(hub: Hub) -> tuple[int, list[Fault]]:
    """Read the documents and the change log through. Return the count of documents' files too."""
    rebuilt = "is missing or damaged. It has been rebuilt from the versions."
    faults = [
        Fault(part="changes", detail=f"changes/{name} {rebuilt}", repaired=True)
        for name in await hub.change_detector.mend_log()
    ]
    async with hub.change_detector.turn:
        count, file_faults = await _file_faults(hub)
        return count, file_faults + faults + await _log_faults(hub)


def _table_faults(connection: Connection) -> list[Fault]:
    details = []
    if connection.dialect.name == "sqlite":
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        details += [] if verdict == "ok" else [f"hub.sqlite3 is damaged: {verdict}."]
    site_ids = select(sites.c.id)
    latest = exists().where(
        versions.c.document_id == documents.c.id, versions.c.number == documents.c.version_count
    )
    strays = {
        "documents lack their latest version": ~latest
        & documents.c.url_hash.not_in(select(purged.c.id)),
        "documents belong to no site": documents.c.site_id.not_in(site_ids),
        "versions belong to no document": ~exists().where(documents.c.id == versions.c.document_id),
        "URLs belong to no site": urls.c.site_id.not_in(site_ids),
    }
    tables = (documents, documents, versions, urls)
    for table, (what, which) in zip(tables, strays.items(), strict=True):
        if count := connection.scalar(select(func.count()).select_from(table).where(which)):
            details.append(f"{count:,} {what}.")
    return [Fault(part="tables", detail=f"{each} {_RESTORE}", repaired=False) for each in details]


def _requeue_lost(connection: Connection) -> list[Fault]:
    lost = update(urls).filter_by(state=State.LEASED)
    lost = lost.where(~exists().where(leases.c.url_id == urls.c.id)).values(state=State.QUEUED)
    count = connection.execute(lost).rowcount
    detail = f"{count:,} URLs were leased to no one, and have been queued again."
    return [Fault(part="tables", detail=detail, repaired=True)] if count else []


async def _file_faults(hub: Hub) -> tuple[int, list[Fault]]:
    count, faults = 0, []
    for site in await hub.database.rows(select(sites.c.id)):
        flagged = await hub.database.rows(
            select(documents).filter_by(site_id=site.id, damaged=True)
        )
        names = await hub.database.read(retention.recorded, site.id)
        damaged = await asyncio.to_thread(_damaged, hub.blobs, site.id, names)
        await hub.database.write(_clear_flags, flagged)
        for damage in damaged:
            remedy = await hub.mend(damage)
            owner = await hub.database.read(_owner, damage)
            faults.append(Fault(part="documents", detail=f"{owner}{remedy}", repaired=False))
        count += len(names)
    return count, faults


def _damaged(blobs: Blobs, site_id: int, names: set[str]) -> list[DamagedFileError]:
    found = {}  # A damaged base spoils all its deltas, and is named once.
    for name in sorted(names):
        try:
            blobs.verify(site_id, name)
        except DamagedFileError as error:
            found[error.name] = error
    return list(found.values())


def _clear_flags(connection: Connection, flagged: list[Record]) -> None:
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


async def _log_faults(hub: Hub) -> list[Fault]:
    faults = []
    for file in await hub.database.rows(select(log_files)):
        try:
            await asyncio.to_thread(log.content, hub.change_detector.folder, file.name)
        except DamagedError:
            detail = f"changes/{file.name} is missing or damaged. {FROM_BACKUP}"
            faults.append(Fault(part="changes", detail=detail, repaired=False))
    return faults


async def _index_faults(hub: Hub) -> list[Fault]:
    await hub.indexer.catch_up()
    if not (problem := await _index_problem(hub)):
        return []
    await hub.indexer.rebuild()
    await hub.indexer.catch_up()
    if lasting := await _index_problem(hub):
        detail = f"{lasting} Rebuilding it did not help. See the hub's log."
        return [Fault(part="index", detail=detail, repaired=False)]
    return [Fault(part="index", detail=f"{problem} It has been rebuilt.", repaired=True)]


async def _index_problem(hub: Hub) -> str | None:
    """Read the index afresh from its store, and say how it differs from the tables."""
    while True:
        number = hub.indexer.view.generation.number
        try:
            async with hub.indexer.turn:
                labels = hub.indexer.view.labels
                stored = await asyncio.to_thread(Generation, hub.stores, number)
                columns = documents.c["id", "site_id", "content", "unindexed", "damaged"]
                rows = await hub.database.rows(select(*columns))
            with closing(stored.store):
                problem = await asyncio.to_thread(_compare, stored, labels, rows)
        except DamagedError as error:
            problem = str(error)
        if number == hub.indexer.view.generation.number and not hub.indexer.incomplete:
            return problem
        await hub.indexer.catch_up()  # It was replaced while it was being read.


def _compare(generation: Generation, labels: dict[int, str], rows: list[Record]) -> str | None:
    view = IndexReader(generation, labels)
    catalogue, sums = view.catalogue, _sums(generation)
    indexed: dict[int, int | None] = {}
    for document in np.flatnonzero(catalogue.live).tolist():
        names = ("id", "first", "passages", "checksum", "stamp")
        key, first, count, stored, content = (int(catalogue[n][document]) % 2**32 for n in names)
        cards = map(view.deflated_card, range(first, first + count))
        sound = checksum(sums[first : first + count], cards) == stored
        indexed[key] = content if sound and key not in indexed else -1
    wrong = sum(
        indexed.get(row.id) != (stamp(row.content) if row.content else None)
        for row in rows
        if row.site_id in labels and not (row.unindexed or row.damaged)
    )
    wrong += len(indexed.keys() - {row.id for row in rows})
    return f"The index was wrong about {wrong:,} of the documents." if wrong else None


def _sums(generation: Generation) -> np.ndarray:
    keys, count = generation.store.keys(), generation.passage_count
    sums = np.zeros(count, np.int64)
    for start in range(0, len(keys), KEYS_AT_ONCE):
        stored = generation.read(keys[start : start + KEYS_AT_ONCE].tolist())
        owners, postings = codec.decode_many(list(stored.values()))
        # Later batches are no concern of this check, and a damaged number may be huge.
        postings = postings._replace(passages=np.clip(postings.passages, 0, count))
        sums += passage_sums(np.array(list(stored), np.int64)[owners], postings, count)
    return sums


async def _snapshot_faults(hub: Hub) -> list[Fault]:
    sound = await hub.publisher.is_sound()
    if not sound:
        hub.publisher.withdraw()
    await hub.publisher.publish()
    detail = "A file of the snapshot was damaged. Another has been cut."
    return [] if sound else [Fault(part="snapshot", detail=detail, repaired=True)]


async def _copy_faults(hub: Hub) -> list[Fault]:
    detail = "A file of the snapshot was damaged in the bucket. It has been sent again."
    return (
        [Fault(part="snapshot", detail=detail, repaired=True)] if await hub.announcer.mend() else []
    )
