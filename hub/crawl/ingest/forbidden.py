"""What becomes of documents that robots.txt has come to forbid.

They are withdrawn as soon as the file is read, unless it forbids most of a site. That is more often
a mistake, so it is doubted for a week, like most of a site answering 404. These functions work
inside the caller's transaction.
"""

from collections import defaultdict

from sqlalchemy import Connection, delete, select

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.hosts import rules
from hushfind.hub.crawl.ingest import removals, takedown
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.store import IS_TEXT, DocumentStore
from hushfind.hub.storage.database import fetch_all, get, one
from hushfind.sql.tables import DocumentRow, UrlRow, documents, doubts, sites, urls
from hushfind.wire.work import Failure

_FORBIDDEN = Failure(reason="robots", detail="The site's robots.txt does not allow this URL.")


class _Page(DocumentRow):
    fetched_url: str
    is_text: bool


def skip(connection: Connection, url: UrlRow, now: float) -> None:
    """Skip a forbidden URL. Some come due daily, so that robots.txt is read again."""
    is_start = url.id == url_id(one(connection, sites, url.site_id).start)
    is_watched = is_start or removals.pending(connection, url.id)
    plan = {"revisit_at": now + removals.LONGEST_LOOK_SECONDS} if is_watched else {}
    url_queue.fail(connection, url, _FORBIDDEN, now, **plan)


def review(
    connection: Connection, doc_store: DocumentStore, host_id: int, robots: str, now: float
) -> None:
    """Apply a robots.txt that has just been read to the documents of its host."""
    query = select(documents.c.url_hash, urls.c.site_id, documents.c.url, IS_TEXT.label("is_text"))
    query = query.add_columns(urls.c.url.label("fetched_url")).where(
        urls.c.host_id == host_id,
        documents.c.url_hash == urls.c.id,
        documents.c.withdrawn.is_(None),
    )
    allows, by_site = rules(robots).allows, defaultdict[int, list[_Page]](list)
    for row in fetch_all(connection, query, _Page):
        if not allows(row.fetched_url):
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
        for row in rows:
            if not is_doubted:
                takedown.withdraw(connection, doc_store, row.url, "robots")
            elif row.is_text:
                removals.open_doubt(connection, site_id, row.url_hash, _FORBIDDEN.reason, first_at)
            _stop_fetching(connection, row.url_hash, now)


def _stop_fetching(connection: Connection, key: int, now: float) -> None:
    """A download that is under way must not bring the document back."""
    if url := get(connection, urls, key):  # An image's URL goes with the page that shows it.
        url_queue.disown_leases(connection, key)
        skip(connection, url, now)
