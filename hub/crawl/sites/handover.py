"""Moves pages between the sites of one host when a site is added or removed.

A document's files are in its site's store, so it follows its URL at the next fetch, and keeps its
history. These functions work inside the caller's transaction.
"""

from sqlalchemy import Connection, delete, select

from hushfind.hub.crawl import ownership
from hushfind.hub.crawl.frontier import admission, url_queue
from hushfind.hub.crawl.sites import exclusion
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import GONE, Version, as_current
from hushfind.hub.storage.database import Values, change, drop, fetch_all
from hushfind.sql.tables import (
    DocumentRow,
    SiteRow,
    UrlRow,
    VersionRow,
    documents,
    doubts,
    links,
    sites,
    urls,
    versions,
)
from hushfind.urls import origin


def take_pages(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Give a site the pages under its directory that others found, and apply its options."""
    neighbours = {each.id: each for each in ownership.sites_on(connection, origin(site.scope))}
    in_order, starts = list(neighbours.values()), {each.start for each in neighbours.values()}
    others = select(*urls.c["id", "url", "site_id"]).where(
        urls.c.site_id.in_(neighbours.keys() - {site.id}),
        urls.c.role == "page",
        urls.c.url.startswith(site.scope, autoescape=True),
    )
    taken = [
        row
        for row in fetch_all(connection, others, UrlRow)
        if row.url not in starts
        and ownership.owner(in_order, neighbours[row.site_id], row.url).scope == site.scope
        and neighbours[row.site_id].scope != site.scope
    ]
    for row in taken:
        url_queue.disown_leases(connection, row.id)
        drop(connection, doubts, row.id)
        change(connection, links, row.id, site_id=site.id)
        again = url_queue.REQUEUED | url_queue.UNFETCHED
        change(connection, urls, row.id, site_id=site.id, reason=None, detail=None, **again)
    if not taken:
        return
    admission.lower_below(connection, url_id(site.start))
    exclusion.follow_scope(connection, doc_store, site)
    exclusion.follow_limits(connection, doc_store, site)
    for key in {row.site_id for row in taken}:
        exclusion.recount(connection, key)
        admission.lift_caps(connection, key, traps_too=False)


def give_documents_back(connection: Connection, leaving: SiteRow) -> None:
    """Return the documents that a site took over to the sites that hold their earlier versions."""
    staying = select(sites.c.id).filter_by(kind="crawl").where(sites.c.id != leaving.id)
    earlier = (
        select(versions)
        .where(
            versions.c.site_id.in_(staying),
            versions.c.document_id == documents.c.id,
            documents.c.site_id == leaving.id,
        )
        .order_by(versions.c.number)
    )
    latest = {row.document_id: row for row in fetch_all(connection, earlier, VersionRow)}
    taken = select(*documents.c["id", "content", "unindexed"]).filter_by(site_id=leaving.id)
    for document in fetch_all(connection, taken, DocumentRow) if latest else ():
        if not (last := latest.get(document.id)):
            continue
        later = (versions.c.document_id == document.id) & (versions.c.number > last.number)
        connection.execute(delete(versions).where(later))
        values: Values = {**GONE, "site_id": last.site_id, "version_count": last.number}
        if document.content and last.content:
            values |= as_current(Version.of(last), last.site_id)
        change(connection, documents, document.id, unindexed=document.unindexed + 1, **values)
