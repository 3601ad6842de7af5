"""Erases a document from every place that holds it, and keeps its URL out.

Its versions' rows go last of what names its files, so a purge that was cut short can be run again.
"""

import asyncio

from sqlalchemy import Connection, delete, or_, select, update

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.blobs import IN_FLIGHT_SECONDS
from hushfind.hub.care import link_titles
from hushfind.hub.crawl import frontier, images, outlinks
from hushfind.hub.crawl.explanation import explain
from hushfind.hub.crawl.frontier import PURGED, State
from hushfind.hub.crawl.keys import duplicate_key
from hushfind.hub.database import Record, add, change, drop, get
from hushfind.hub.history import collection
from hushfind.hub.hub import Hub
from hushfind.hub.library import GONE, Library, find, stored_url
from hushfind.hub.meaning import editions
from hushfind.sql.tables import changes, documents, doubts, leases, links, purged, urls, versions
from hushfind.urls import url_hash
from hushfind.wire.operating import Purged

MAX_COPIES = 100


async def purge(hub: Hub, typed: str) -> Purged:
    """Return once neither search, history, the change log nor the disk has the document."""
    url = await hub.database.read(_named, typed)
    row, images_files, lent = await hub.database.write(_shut_out, hub.library, url)
    titled = await link_titles.titled(hub, lent)
    outcome = Purged(url=url, versions=0, changes=0, copies=[], titled=titled)
    await hub.links.catch_up()  # Other documents hold the texts of its links.
    await hub.indexer.catch_up()
    hub.publisher.withdraw()
    if row:
        async with hub.historian.turn:
            outcome.copies = await hub.database.read(_copies, row)
            await _erase_files(hub, row, images_files)
            await hub.historian.erase(url)
            outcome.versions, outcome.changes = await hub.database.write(_erase_rows, row)
    await hub.indexer.rebuild()  # The cards of the present generation hold its text.
    await hub.publisher.flush()
    await hub.herald.announce()
    await hub.database.forget_deleted()
    return outcome


async def let_back_in(hub: Hub, typed: str) -> None:
    """Let a purged URL be fetched or imported again. What was erased stays erased."""
    await hub.database.write(_let_back_in, await hub.database.read(_named, typed))
    hub.leasing.wake()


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


def _shut_out(
    connection: Connection, library: Library, url: str
) -> tuple[Record | None, set[str], link_titles.Fetched]:
    """Keep out a URL and its known copies, and take its document and its images out of search.

    Return its row, the files that hold its words for those images, and what its links led to.
    """
    key = url_hash(url)
    images_files = set(connection.scalars(select(documents.c.content).filter_by(shown_on=key)))
    lent = link_titles.erase(connection, key)
    copies = select(urls.c.id).filter_by(alias_of=key, reason="duplicate")
    for each in (key, *connection.scalars(copies)):
        if not get(connection, purged, each):
            add(connection, purged, id=each, document=key)
        if known := get(connection, urls, each):
            blank = {"held": None, "link_text": None, "ocr_pages": 0, **frontier.UNCONDITIONAL}
            frontier.settle(connection, known, State.SKIPPED, PURGED, **blank)
        connection.execute(delete(leases).filter_by(url_id=each))
        for table in (links, doubts):
            drop(connection, table, each)
    images.hide(connection, library, key)
    if row := find(connection, url):
        change(connection, documents, row.id, unindexed=row.unindexed + 1, **GONE)
        outlinks.note_change(connection, row.site_id)
        connection.execute(update(versions).filter_by(document_id=row.id).values(stage="examined"))
        editions.forget(connection)
    return row, images_files, lent


def _copies(connection: Connection, row: Record) -> list[str]:
    own = select(versions.c.fingerprint).filter_by(document_id=row.id)
    fingerprints = list(filter(None, connection.scalars(own)))
    others = (
        select(documents.c.url)
        .distinct()
        .where(
            versions.c.fingerprint.in_(fingerprints),
            versions.c.document_id == documents.c.id,
            documents.c.id != row.id,
        )
    )
    return sorted(connection.scalars(others.limit(MAX_COPIES)))


async def _erase_files(hub: Hub, row: Record, more: set[str]) -> None:
    own = await hub.database.rows(select(versions).filter_by(document_id=row.id))
    names = {name for v in (row, *own) for name in (v.content, v.original, v.screenshot) if name}
    names |= more
    for site_id in {row.site_id, *(version.site_id for version in own)}:
        wanted = await hub.database.read(collection.referenced, site_id, row.id)
        await asyncio.to_thread(hub.blobs.collect, site_id, wanted, IN_FLIGHT_SECONDS, names)


def _erase_rows(connection: Connection, row: Record) -> tuple[int, int]:
    drop(connection, documents, row.id)
    return (
        connection.execute(delete(versions).filter_by(document_id=row.id)).rowcount,
        connection.execute(delete(changes).filter_by(url_hash=row.url_hash)).rowcount,
    )


def _let_back_in(connection: Connection, url: str) -> None:
    key = url_hash(url)
    own = or_(purged.c.id == key, purged.c.document == key)
    if not (keys := connection.scalars(select(purged.c.id).where(own)).all()):
        raise NotFoundError(f"{url[:200]!r} has not been purged. See `hushfind why`.")
    connection.execute(delete(purged).where(own))
    again = frontier.REQUEUED | frontier.AFRESH | {"reason": None, "detail": None, "alias_of": None}
    connection.execute(update(urls).where(urls.c.id.in_(keys)).values(again))
