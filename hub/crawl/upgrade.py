"""Makes what an earlier release has crawled agree with this one's converters and duplicate keys."""

from collections import defaultdict

from sqlalchemy import Connection, delete, insert, select, update

from hushfind.hub.crawl import reconversion
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import takedown
from hushfind.hub.crawl.sites import exclusion
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version, latest_version
from hushfind.hub.storage.database import (
    Values,
    change,
    drop,
    fetch_first,
    get,
    read_state,
    write_state,
)
from hushfind.sql.tables import (
    LiveDocumentRow,
    UrlRow,
    documents,
    doubts,
    links,
    showings,
    urls,
    versions,
)
from hushfind.wire.work import CONVERTER_VERSION


def follow_release(connection: Connection, doc_store: DocumentStore) -> None:
    """Do it once for each version of the converters, inside the caller's transaction."""
    if read_state(connection).get("converter") == CONVERTER_VERSION:
        return
    by_key, site_ids = defaultdict[int, list[UrlRow]](list), set[int]()
    queried = select(urls.c.id, urls.c.url).where(
        urls.c.url.contains("?") | urls.c.url.contains("/(")
    )
    for key, address in connection.execute(queried).all():
        # An image that is being redirected has the address of its target.
        row = get(connection, urls, key) if key != url_id(address) else None
        if row and row.reason != "purged" and not (row.role == "image" and row.redirects):
            by_key[url_id(address)].append(row)
            site_ids.add(row.site_id)
    for key, rows in by_key.items():
        _merge(connection, doc_store, key, sorted(rows, key=lambda row: row.fetched_at))
    for site_id in site_ids:
        exclusion.recount(connection, site_id)
    reconversion.mark(connection)
    unread = update(urls).filter_by(state=State.SKIPPED, role="page", reason="unsupported-type")
    connection.execute(unread.values(url_queue.REQUEUED | url_queue.AFRESH))
    write_state(connection, converter=CONVERTER_VERSION)


def _merge(connection: Connection, doc_store: DocumentStore, key: int, rows: list[UrlRow]) -> None:
    """Make one of the URLs that differ only by their signatures.

    Its document starts with their newest version. Theirs leave search, and keep their histories.
    """
    stored = list(filter(None, (_document(connection, row) for row in rows)))
    pages = [row for row in rows if row.role != "image"]
    if pages and not get(connection, urls, key):
        kept = {
            name: value for name, value in pages[-1]._mapping.items() if name != "revisit_order"
        }
        kept |= url_queue.REQUEUED | url_queue.UNFETCHED | {"id": key, "alias_of": None}
        if pages[-1].state == State.CAPPED:
            kept["state"] = State.CAPPED
        connection.execute(insert(urls), kept)
        if texts := [each for each in stored if not each.shown_on]:
            _continue(connection, doc_store, max(texts, key=lambda each: each.seen_at))
    for document in stored:
        takedown.remove(connection, doc_store, document.url, news=False)
    for row in rows:
        connection.execute(update(urls).filter_by(alias_of=row.id).values(alias_of=key))
        connection.execute(delete(showings).filter_by(image_id=row.id))
        url_queue.disown_leases(connection, row.id)
        if row.role == "image":
            url_queue.forget_image(connection, row)
        for table in (urls, links, doubts):
            drop(connection, table, row.id)


def _document(connection: Connection, url: UrlRow) -> LiveDocumentRow | None:
    live = select(documents).filter_by(url_hash=url.id).where(documents.c.content.is_not(None))
    return fetch_first(connection, live, LiveDocumentRow)


def _continue(connection: Connection, doc_store: DocumentStore, old: LiveDocumentRow) -> None:
    latest, address = latest_version(connection, old), duplicate_key(old.url)
    version = Version.of(latest)._replace(published=0)  # A recent date would make it news.
    doc_store.record(connection, old.site_id, address, version, baseline=True)
    if new := current(connection, address):
        seen: Values = {"seen_at": latest.seen_at, "last_seen_at": latest.last_seen_at}
        change(connection, versions, latest_version(connection, new).id, **seen)
