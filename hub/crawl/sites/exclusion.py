"""Makes the pages that a crawled site knows follow its patterns and limits.

A page that they exclude is withdrawn. Its URL stays, capped with the reason, so that reports can
list it and a later change of options can let it in. These work inside the caller's transaction.
"""

from sqlalchemy import Connection, func, select

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.admission import EXCLUDED, exclusion_detail
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import inner_exclusion, inner_files, takedown
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.containers import IS_OUTER
from hushfind.hub.documents.store import DocumentStore, Withdrawal
from hushfind.hub.storage.database import change, drop, fetch_all
from hushfind.sql.tables import SiteRow, UrlRow, documents, doubts, links, sites, urls

_PAGES = select(*urls.c["id", "url", "reason", "detail", "depth", "embedded"]).filter_by(
    role="page"
)
_COUNTED = urls.c.state != State.CAPPED


def follow_scope(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Exclude the pages that a site's scope lacks. Those it has again wait for `lift_caps`."""
    objection = Scope.of(site).objection
    # Format 1 kept no URL for an excluded page, and nothing need link to it any more.
    withdrawn = select(documents.c.url).filter_by(site_id=site.id, withdrawn=EXCLUDED)
    lost = {url_id(url): {"url": url} for url in connection.scalars(withdrawn.where(IS_OUTER))}
    url_queue.insert_new(connection, site.id, lost, depth=1, state=State.CAPPED, reason=EXCLUDED)
    for row in fetch_all(connection, _PAGES.filter_by(site_id=site.id), UrlRow):
        if row.url != site.start and (why := objection(row.url, bool(row.embedded))):
            if row.detail != (detail := exclusion_detail(why)):
                _exclude(connection, doc_store, row, EXCLUDED, detail)
        elif row.reason == EXCLUDED:
            limit = "max-depth" if row.depth > site.max_depth else "max-pages"
            change(connection, urls, row.id, reason=limit, detail=None)
    follow_in_containers(connection, doc_store, site)
    recount(connection, site.id)


def follow_in_containers(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Withdraw the inner files that a site or folder excludes, and read those it lets in again."""
    shown = select(documents.c.url).filter_by(site_id=site.id, withdrawn=None).where(~IS_OUTER)
    addresses = connection.scalars(shown).all()  # With those that have left their containers.
    inner = select(*urls.c["id", "url", "reason", "held", "container_id"])
    rows = fetch_all(connection, inner.filter_by(site_id=site.id, role="inner"), UrlRow)
    excluded = inner_exclusion.among(site, [*addresses, *(row.url for row in rows)])
    let_in = {}
    for row in rows:
        if why := excluded.pop(row.url, None):
            inner_exclusion.leave_out(connection, doc_store, row, why, row.held)
        elif row.reason == EXCLUDED:
            change(connection, urls, row.id, baseline=True)
            let_in[row.container_id] = row
    for address in excluded:
        doc_store.withdraw(connection, address, "excluded")
    for row in let_in.values():
        inner_files.read_container_again(connection, row)


def follow_limits(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Exclude the pages past a site's limits: the deepest first, and of those the unfetched."""
    pages = _PAGES.filter_by(site_id=site.id).where(_COUNTED, urls.c.id != url_id(site.start))
    for row in fetch_all(connection, pages.where(urls.c.depth > site.max_depth), UrlRow):
        _exclude(connection, doc_store, row, "max-depth", None)
    in_order = pages.order_by(urls.c.depth, urls.c.state != State.DONE, urls.c.id)
    for row in fetch_all(connection, in_order.offset(site.max_pages - 1), UrlRow):
        _exclude(connection, doc_store, row, "max-pages", None)
    recount(connection, site.id)
    shown = select(urls.c.id).filter_by(site_id=site.id, role="image").where(_COUNTED)
    in_order = shown.order_by(urls.c.state != State.DONE, urls.c.id).offset(site.max_pages)
    for key in connection.scalars(in_order).all():
        url_queue.cap(connection, key, "max-images")
        change(connection, sites, site.id, image_count=site.max_pages)
        if address := connection.scalar(select(documents.c.url).filter_by(url_hash=key)):
            doc_store.remove(connection, address)


def recount(connection: Connection, site_id: int) -> None:
    """Set how many of a site's URLs count towards its limit of pages."""
    pages = select(func.count()).select_from(urls).filter_by(site_id=site_id, role="page")
    change(connection, sites, site_id, url_count=connection.scalar(pages.where(_COUNTED)) or 0)


def _exclude(
    connection: Connection, doc_store: DocumentStore, url: UrlRow, reason: str, detail: str | None
) -> None:
    url_queue.cap(connection, url.id, reason, detail=detail, alias_of=None)
    for table in (links, doubts):
        drop(connection, table, url.id)
    why: Withdrawal = "excluded" if reason == EXCLUDED else "limit"
    takedown.withdraw(connection, doc_store, duplicate_key(url.url), why)
