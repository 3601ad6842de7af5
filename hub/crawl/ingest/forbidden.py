"""What becomes of documents that robots.txt has come to forbid.

They are withdrawn as soon as the file is read, unless it forbids most of a site. That is more often
a mistake, so it is doubted for a week, like most of a site answering 404. A host may have
many documents, so `survey` goes through them first, without holding up other writes. The other
functions work inside the caller's transaction.
"""

import asyncio
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.hosts import rules
from hushfind.hub.crawl.ingest import removals, takedown
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents import visibility
from hushfind.hub.documents.containers import IS_OUTER
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.storage.database import KEYS_PER_STATEMENT, Database, fetch_all, get, one
from hushfind.sql.tables import DocumentRow, UrlRow, documents, doubts, sites, urls, versions
from hushfind.wire.work import Failure

_FORBIDDEN = Failure(reason="robots", detail="The site's robots.txt does not allow this URL.")


class _Page(DocumentRow):
    fetched_url: str
    is_text: bool


class Survey(NamedTuple):
    """The documents that a robots.txt forbade, and how far the tables had come by then."""

    host_id: int
    robots: str
    document_ids: list[int]
    latest_version: int
    withdrawals: int


def skip(connection: Connection, url: UrlRow, now: float) -> None:
    """Skip a forbidden URL. Some come due daily, so that robots.txt is read again."""
    is_start = url.id == url_id(one(connection, sites, url.site_id).start)
    is_watched = is_start or removals.pending(connection, url.id)
    plan = {"revisit_at": now + removals.LONGEST_LOOK_SECONDS} if is_watched else {}
    url_queue.fail(connection, url, _FORBIDDEN, now, **plan)


async def survey(database: Database, host_id: int, robots: str) -> Survey:
    """Find the documents of a host that a robots.txt forbids, for `review`."""
    [(latest,)] = await database.rows(select(func.coalesce(func.max(versions.c.id), 0)))
    withdrawals = await database.read(visibility.withdrawals)
    pages = await database.read(_pages, host_id)
    found = await asyncio.to_thread(_forbidden, pages, robots)
    return Survey(host_id, robots, [page.id for page in found], latest, withdrawals)


def review(connection: Connection, doc_store: DocumentStore, found: Survey, now: float) -> None:
    """Apply a robots.txt that has just been read to the documents of its host."""
    host_id, by_site = found.host_id, defaultdict[int, list[_Page]](list)
    for row in _forbidden(_suspects(connection, found), found.robots):
        by_site[row.site_id].append(row)
    on_host = doubts.c.id.in_(select(urls.c.id).filter_by(host_id=host_id))
    earlier = (doubts.c.sign == _FORBIDDEN.reason) & on_host
    since = dict(connection.execute(select(doubts.c.id, doubts.c.first_at).where(earlier)).all())
    connection.execute(delete(doubts).where(earlier))
    for site_id, rows in by_site.items():
        site, texts = one(connection, sites, site_id), {row.url_hash for row in rows if row.is_text}
        is_mass = removals.is_most_of(connection, site, len(texts), url_id(site.start) in texts)
        first_at = min((since[key] for key in texts if key in since), default=now)
        is_doubted = is_mass and now - first_at < removals.MASS_LOSS_SECONDS
        if not is_doubted:
            doc_store.keep_back_history(connection, [row.id for row in rows], "robots")
        for row in rows:
            if not is_doubted:
                takedown.remove(connection, doc_store, row.url)
            elif row.is_text:
                removals.open_doubt(connection, site_id, row.url_hash, _FORBIDDEN.reason, first_at)
            _stop_fetching(connection, row.url_hash, now)


def _stop_fetching(connection: Connection, key: int, now: float) -> None:
    """A download that is under way must not bring the document back."""
    if url := get(connection, urls, key):  # An image's URL goes with the page that shows it.
        url_queue.disown_leases(connection, key)
        skip(connection, url, now)


def _pages(connection: Connection, host_id: int, *which: ColumnElement[bool]) -> list[_Page]:
    query = select(*documents.c["id", "url_hash", "url"], urls.c.site_id, IS_TEXT.label("is_text"))
    query = query.add_columns(urls.c.url.label("fetched_url")).where(
        urls.c.host_id == host_id,
        documents.c.url_hash == urls.c.id,
        documents.c.withdrawn.is_(None),
        IS_OUTER,
    )
    return fetch_all(connection, query.where(*which), _Page)


def _forbidden(pages: list[_Page], robots: str) -> list[_Page]:
    allows = rules(robots).allows
    return [page for page in pages if not allows(page.fetched_url)]


def _suspects(connection: Connection, found: Survey) -> list[_Page]:
    """Return the pages that a survey found, as they are now, and those that it could not see."""
    if visibility.withdrawals(connection) != found.withdrawals:  # Some may have been given back.
        return _pages(connection, found.host_id)
    later = select(versions.c.document_id).where(versions.c.id > found.latest_version)
    ids, pages = sorted({*found.document_ids, *connection.scalars(later)}), []
    for at in range(0, len(ids), KEYS_PER_STATEMENT):
        some = documents.c.id.in_(ids[at : at + KEYS_PER_STATEMENT])
        pages += _pages(connection, found.host_id, some)
    return pages
