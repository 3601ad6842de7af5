"""Erases a document from every place that holds it, and keeps its URL out.

One transaction withdraws the document, and notes in `purged.pending` what is left to erase. Every
later step can be repeated, and the note goes last. So a purge that a crash or a fault cuts short is
finished by the hub itself, and a hub that starts hides all of it before it serves anything.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, func, or_, select, update

from hushfind.errors import HushfindError, InputError, NotFoundError, UnavailableError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import PURGED, State
from hushfind.hub.crawl.ingest import images
from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.documents.containers import container_url, forget_inner_urls, inner_documents
from hushfind.hub.documents.lookup import find, stored_url
from hushfind.hub.documents.store import DocumentStore, note_link_change
from hushfind.hub.documents.versions import GONE
from hushfind.hub.history import retention
from hushfind.hub.history.change_detector import ChangeDetector
from hushfind.hub.index.indexer import Indexer
from hushfind.hub.links.graph import LinkGraph
from hushfind.hub.maintenance import link_titles
from hushfind.hub.maintenance.link_titles import File
from hushfind.hub.meaning import editions
from hushfind.hub.monitoring.why import explain
from hushfind.hub.snapshot.publisher import Publisher
from hushfind.hub.storage.blobs import IN_FLIGHT_SECONDS, ContentStore
from hushfind.hub.storage.database import Database, add, change, drop, fetch_all, get, one
from hushfind.sql.tables import (
    DocumentRow,
    PurgedRow,
    UrlRow,
    VersionRow,
    changes,
    documents,
    doubts,
    leases,
    links,
    purged,
    unfollowed,
    urls,
    versions,
)
from hushfind.urls import url_hash
from hushfind.wire.operating import Purged

_UNFINISHED = select(purged).where(purged.c.pending.is_not(None))
_STILL_STORED = select(documents.c.url).where(
    documents.c.url_hash == purged.c.id, purged.c.document == purged.c.id
)


@dataclass
class Purger:
    """Runs one purge at a time, and finishes those that were cut short."""

    _database: Database
    _blobs: ContentStore
    _doc_store: DocumentStore
    _links: LinkGraph
    _indexer: Indexer
    _publisher: Publisher
    _change_detector: ChangeDetector
    _announce: Callable[[], Awaitable[None]]
    _wake_workers: Callable[[], None]
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def open(self) -> None:
        """Hide what the last run had begun to purge. Nothing may be served before this returns."""
        for row in await self._database.rows(_STILL_STORED.where(purged.c.pending.is_(None))):
            # Format 1 kept no note.
            await self._database.write(_shut_out, self._doc_store, row.url)
        if unfinished := await self._database.rows(_UNFINISHED, PurgedRow):
            try:
                await self._hide(unfinished)
            except (HushfindError, OSError) as error:
                raise UnavailableError(
                    f"A purge was cut short, and its text must be hidden before the start. {error}"
                ) from error

    async def purge(self, typed: str) -> Purged:
        """Return once neither search, history, the change log nor the disk has the document."""
        async with self._turn:
            url = await self._database.read(_named, typed)
            outcome = await self._database.write(_shut_out, self._doc_store, url)
            self._wake_workers()
            await self._finish()
        return outcome

    async def let_back_in(self, typed: str) -> None:
        """Let a purged URL be fetched or imported again. What was erased stays erased."""
        async with self._turn:
            await self._finish()
            await self._database.write(_let_back_in, await self._database.read(_named, typed))
        self._wake_workers()

    async def finish(self) -> None:
        """Return once no purge is unfinished."""
        async with self._turn:
            await self._finish()

    async def _finish(self) -> None:
        if not (unfinished := await self._database.rows(_UNFINISHED, PurgedRow)):
            return
        await self._hide(unfinished)
        async with self._change_detector.turn:
            for note in unfinished:
                if not note.pending:
                    continue
                for url in await self._database.read(_with_inner, note.pending["url"]):
                    await self._change_detector.erase(url)
                    await self._database.write(_erase_rows, url)
                await self._erase_files(note.pending["files"])
                await self._database.write(change, purged, note.id, pending={})
        await self._indexer.compact()  # The cards of the present generation hold its text.
        await self._publisher.flush()
        await self._announce()
        await self._database.forget_deleted()
        for note in unfinished:
            await self._database.write(change, purged, note.id, pending=None)

    async def _hide(self, unfinished: list[PurgedRow]) -> None:
        """Take the text out of searches, snapshots and the change log."""
        await self._links.catch_up()  # Other documents hold the texts of its links.
        await self._indexer.catch_up()
        self._publisher.withdraw()
        async with self._change_detector.turn:
            for titles in (note.pending["titles"] for note in unfinished if note.pending):
                await self._database.write(link_titles.erase_from_history, self._blobs, titles)
        await self._change_detector.catch_up()

    async def _erase_files(self, files: list[File]) -> None:
        for site_id in {site_id for site_id, _ in files}:
            names = {name for site, name in files if site == site_id}
            wanted = await self._database.read(retention.referenced, site_id)
            await asyncio.to_thread(self._blobs.collect, site_id, wanted, IN_FLIGHT_SECONDS, names)


def _named(connection: Connection, typed: str) -> str:
    """Return the URL that the document is, or was, stored under."""
    why = explain(connection, typed)
    exact = [stored_url(typed)] if "#" in typed and "://" in typed else []
    for url in (*exact, why.url, duplicate_key(why.url)):
        if find(connection, url) or get(connection, purged, url_hash(url)):
            return url
    if why.document:
        raise InputError(f"That URL only leads to {why.document}. Purge that, if you mean it.")
    if get(connection, urls, url_hash(duplicate_key(why.url))):
        return duplicate_key(why.url)
    raise NotFoundError(f"Nothing is stored for {typed[:200]!r}. Check it with `hushfind why`.")


def _shut_out(connection: Connection, doc_store: DocumentStore, url: str) -> Purged:
    """Keep out a URL and its known copies, and withdraw its document, images and link texts."""
    key = url_hash(url)
    _refuse_inner(connection, url)
    titles, files = link_titles.take_back(connection, doc_store, url)
    shown = select(*documents.c["site_id", "content"]).filter_by(shown_on=key)
    files |= {(image.site_id, image.content) for image in connection.execute(shown)}
    copies = select(urls.c.id).filter_by(alias_of=key, reason="duplicate")
    for each in (key, *connection.scalars(copies)):
        if not get(connection, purged, each):
            add(connection, purged, id=each, document=key)
        if known := get(connection, urls, each):
            files |= link_titles.held_files(known)
            blank = {"link_text": None, **url_queue.NOT_HELD, **url_queue.UNCONDITIONAL}
            url_queue.settle(connection, known, State.SKIPPED, PURGED, **blank)
        connection.execute(delete(leases).filter_by(url_id=each))
        connection.execute(delete(unfollowed).filter_by(page_id=each))
        for table in (links, doubts):
            drop(connection, table, each)
    images.hide(connection, doc_store, key)
    outcome = Purged(
        url=url, versions=0, changes=0, copies=[], titled=sorted(titles.keys() - {url})
    )
    if row := find(connection, url):
        outcome.copies, inner = _copies(connection, row), inner_documents(connection, row)
        waiting = select(urls).filter_by(container_id=key).where(urls.c.held.is_not(None))
        files.update(*map(link_titles.held_files, fetch_all(connection, waiting, UrlRow)))
        forget_inner_urls(connection, row)
        for document in (*inner, row):
            of_document = select(versions).filter_by(document_id=document.id)
            past = fetch_all(connection, of_document, VersionRow)
            logged = select(func.count()).where(changes.c.url_hash == document.url_hash)
            outcome.versions += len(past)
            outcome.changes += connection.scalar(logged) or 0
            holders: list[DocumentRow | VersionRow] = [document, *past]
            for stored in holders:
                names = (stored.content, stored.original, stored.screenshot)
                files |= {(stored.site_id, name) for name in names if name}
            _withdraw(connection, doc_store, document)
        editions.forget(connection)
    noted = one(connection, purged, key).pending or {"files": [], "titles": {}}
    pending = {"url": url, "files": [*noted["files"], *files], "titles": noted["titles"] | titles}
    change(connection, purged, key, pending=pending)
    return outcome


def _refuse_inner(connection: Connection, url: str) -> None:
    row = find(connection, url) or get(connection, urls, url_hash(url))
    if row and (container := container_url(connection, row.container_id)):
        raise InputError(
            f"That is a file within {container}, whose stored original holds it too. Purge that."
        )


def _with_inner(connection: Connection, url: str) -> list[str]:
    """Return the URLs of the files that a document has held, and last its own."""
    row = find(connection, url)
    return [*(each.url for each in (inner_documents(connection, row) if row else ())), url]


def _withdraw(connection: Connection, doc_store: DocumentStore, row: DocumentRow) -> None:
    """Withdraw a document so that nothing more is logged of it, not even that it went."""
    change(connection, documents, row.id, unindexed=row.unindexed + 1, **GONE)
    doc_store.withdraw(connection, row.url, "purged")
    connection.execute(update(versions).filter_by(document_id=row.id).values(stage="examined"))
    note_link_change(connection, row.site_id)


def _copies(connection: Connection, row: DocumentRow) -> list[str]:
    matching = select(versions.c.fingerprint).filter_by(document_id=row.id)
    fingerprints = list(filter(None, connection.scalars(matching)))
    others = select(documents.c.url).where(
        versions.c.fingerprint.in_(fingerprints),
        versions.c.document_id == documents.c.id,
        documents.c.id != row.id,
    )
    return sorted(connection.scalars(others.distinct()))


def _erase_rows(connection: Connection, url: str) -> None:
    if row := find(connection, url):
        drop(connection, documents, row.id)
        connection.execute(delete(versions).filter_by(document_id=row.id))
    connection.execute(delete(changes).filter_by(url_hash=url_hash(url)))


def _let_back_in(connection: Connection, url: str) -> None:
    key = url_hash(url)
    matching = or_(purged.c.id == key, purged.c.document == key)
    if not (keys := connection.scalars(select(purged.c.id).where(matching)).all()):
        raise NotFoundError(f"{url[:200]!r} has not been purged. See `hushfind why`.")
    connection.execute(delete(purged).where(matching))
    again = url_queue.REQUEUED | url_queue.AFRESH | dict.fromkeys(("reason", "detail", "alias_of"))
    connection.execute(update(urls).where(urls.c.id.in_(keys)).values(again))
