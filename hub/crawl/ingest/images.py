"""The images that pages show: which are fetched, in whose words, and when they go.

An image has a URL in the frontier only while a few pages show it: one on many pages is decoration.
It is fetched again when its words change, as they decide how much room its thumbnail has.
These functions work inside the caller's transaction.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select

from hushfind.hub.crawl.frontier import revisits, url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage.database import change, fetch_all, fetch_first, get, one
from hushfind.hub.storage.row_cache import is_ruled_out
from hushfind.sql.tables import (
    DocumentRow,
    ShowingRow,
    SiteRow,
    UrlRow,
    documents,
    showings,
    sites,
    urls,
)
from hushfind.urls import origin
from hushfind.wire.work import Failure, Report, Showing

DEPTH = 1_000_001  # Past any page's, so that images wait behind pages.
MAX_PAGES = 8  # A photo may be on its article, the front page and a few lists.
MAX_REDIRECTS = 5

_NOTHING = Failure(reason="bad-report", detail="The worker reported no image.", retry=True)
_OF_PAGE = select(showings).filter_by(page_id=bindparam("page"))
_OF_IMAGE = select(showings).filter_by(image_id=bindparam("image")).limit(MAX_PAGES + 1)
_DOCUMENT = select(documents).filter_by(url_hash=bindparam("image"))
_DOCUMENT = _DOCUMENT.where(documents.c.shown_on.is_not(None))


class _Choice(NamedTuple):
    """The showing that an image is described by."""

    site_id: int
    showing: Showing
    digest: str
    page_ids: list[int]  # Of all that show it.


def show(
    connection: Connection,
    doc_store: DocumentStore,
    site: SiteRow,
    page: UrlRow,
    shown: Sequence[Showing],
) -> None:
    """Take the images of a page whose document has just been recorded."""
    in_scope, address = Scope.of(site).admit, duplicate_key(page.url)
    rows = {
        url_id(url): each.model_copy(update={"url": url, "page": address}).model_dump_json()
        for each in shown
        if site.images and (url := in_scope(each.url, anywhere=True))
    }
    if not rows and is_ruled_out(connection, showings.c.page_id, page.id):
        return
    before = {
        r.image_id: r.showing for r in fetch_all(connection, _OF_PAGE, ShowingRow, page=page.id)
    }
    if rows != before:
        connection.execute(delete(showings).filter_by(page_id=page.id))
        place = {"page_id": page.id, "site_id": site.id}
        if values := [place | {"image_id": key, "showing": each} for key, each in rows.items()]:
            connection.execute(insert(showings), values)
    _review(connection, doc_store, rows | before)


def hide(connection: Connection, doc_store: DocumentStore, page_id: int) -> None:
    """Forget the images of a page that has lost its document."""
    _drop_showings(connection, doc_store, showings.c.page_id == page_id)


def follow_options(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Drop the images that a site no longer wants, and queue those that it now has room for."""
    of_site, in_scope = showings.c.site_id == site.id, Scope.of(site).admit
    if not site.images:
        _drop_showings(connection, doc_store, of_site)
    known = select(urls.c.id, urls.c.url, urls.c.state).filter_by(site_id=site.id, role="image")
    for row in fetch_all(connection, known, UrlRow):
        if not in_scope(row.url, anywhere=True):
            _drop_showings(connection, doc_store, of_site & (showings.c.image_id == row.id))
        elif row.state == State.CAPPED and _take_room(connection, site.id):
            change(connection, urls, row.id, state=State.QUEUED, reason=None)


def showing(connection: Connection, image_id: int) -> Showing | None:
    """Return how an image is to be described, unless it is on no page or on too many."""
    choice = _choose(connection, image_id)
    return choice.showing if choice else None


def is_decoration(connection: Connection, image_id: int) -> bool:
    """Say whether an image is on too many pages."""
    return len(fetch_all(connection, _OF_IMAGE, ShowingRow, image=image_id)) > MAX_PAGES


def take(
    connection: Connection,
    doc_store: DocumentStore,
    url: UrlRow,
    report: Report,
    version: Version | None,
    now: float,
) -> None:
    """Record what an image's URL gave. Nobody is told of its loss, so that needs no proof."""
    site, failure = one(connection, sites, url.site_id), report.failure or _NOTHING
    address = (shown.url if (shown := showing(connection, url.id)) else None) or url.url
    rest = _at(connection, address) | {"redirects": 0, "fetched_at": now}
    if report.redirect:
        target = Scope.of(site).admit(report.redirect, anywhere=True)
        if target and url.redirects < MAX_REDIRECTS:
            step = _at(connection, target) | {"redirects": url.redirects + 1}
            url_queue.settle(connection, url, State.QUEUED, None, **step | url_queue.UNCONDITIONAL)
            return
        failure = Failure(reason="out-of-scope", detail=f"It redirects to {report.redirect[:400]}")
    if version and version.shown_on:
        doc_store.record(connection, site.id, duplicate_key(address), version)
        rest |= {} if url.redirects else revisits.validators(report)
    elif not report.unchanged:
        url_queue.fail(connection, url, failure, now, **rest)
        if not failure.retry and (document := _document(connection, url.id)):
            doc_store.remove(connection, document.url)
        return
    due_at = now + site.max_recrawl_hours * revisits.HOUR
    url_queue.settle(connection, url, State.DONE, None, attempts=0, revisit_at=due_at, **rest)


def _drop_showings(
    connection: Connection, doc_store: DocumentStore, which: ColumnElement[bool]
) -> None:
    if image_ids := connection.scalars(select(showings.c.image_id).where(which).distinct()).all():
        connection.execute(delete(showings).where(which))
        _review(connection, doc_store, image_ids)


def _review(connection: Connection, doc_store: DocumentStore, image_ids: Iterable[int]) -> None:
    """Make each image's URL and document agree with the pages that show it."""
    for key in image_ids:
        choice, url = _choose(connection, key), get(connection, urls, key)
        document = _document(connection, key)
        if document and not (choice and document.shown_on in choice.page_ids):
            doc_store.remove(connection, document.url)
        if url and url.role != "image":
            continue  # A link leads to it too, so it is read as a scan.
        if url and not (choice and choice.site_id == url.site_id):
            url_queue.forget_image(connection, url)
            url = None
        if choice and not url:
            _admit(connection, key, choice)
        elif choice and url and url.showing_hash != choice.digest:
            url_queue.disown_leases(connection, key)
            again = url_queue.REQUEUED if url.state in (State.DONE, State.LEASED) else {}
            again = again | url_queue.UNCONDITIONAL | _at(connection, choice.showing.url)
            change(connection, urls, key, showing_hash=choice.digest, **again)


def _choose(connection: Connection, image_id: int) -> _Choice | None:
    """The page that says most of an image describes it, whichever was fetched first."""
    rows = fetch_all(connection, _OF_IMAGE, ShowingRow, image=image_id)
    if not 0 < len(rows) <= MAX_PAGES:
        return None
    row, best = max(
        ((row, Showing.model_validate_json(row.showing)) for row in rows),
        key=lambda each: (len(each[1].caption), len(each[1].alt), len(each[1].page), each[1].page),
    )
    return _Choice(row.site_id, best, f"{fingerprint(row.showing):x}", [r.page_id for r in rows])


def _admit(connection: Connection, key: int, choice: _Choice) -> None:
    row = {"url": choice.showing.url, "showing_hash": choice.digest}
    if not _take_room(connection, choice.site_id):
        row |= {"state": State.CAPPED, "reason": "max-images"}
    url_queue.insert_rows(connection, choice.site_id, {key: row}, role="image", depth=DEPTH)


def _take_room(connection: Connection, site_id: int) -> bool:
    site = one(connection, sites, site_id)
    if has_room := site.image_count < site.max_pages:
        change(connection, sites, site.id, image_count=site.image_count + 1)
    return has_room


def _document(connection: Connection, image_id: int) -> DocumentRow | None:
    return fetch_first(connection, _DOCUMENT, DocumentRow, image=image_id)


def _at(connection: Connection, address: str) -> dict[str, Any]:
    """Return the columns that have a URL's row fetched from this address."""
    return {"url": address, "host_id": url_queue.host_id(connection, origin(address))}
