"""Has workers convert stored documents again, after an upgrade or a change of ignore selectors.

The result takes the place of the document's latest version, so it is never a change. A document
waits until workers have nothing else to do, unless its URL is due: then it goes first, so that what
is fetched is compared with a version that was read in the same way.

These functions work inside the caller's transaction.
"""

import json
import logging
from contextlib import suppress
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, exists, func, select, update

from hushfind.errors import DamagedError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.documents.containers import CONTAINER, IS_OUTER
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version, latest_version, replace_content
from hushfind.hub.storage.database import change, fetch_all, fetch_first, get
from hushfind.sql.tables import LeaseRow, LiveDocumentRow, documents, leases, sites, urls, versions
from hushfind.wire.work import CONVERTER_VERSION, Lease, Report

ATTEMPTS = 3
MOST_AT_ONCE = 8  # For each worker, so that a page that comes due does not wait behind many.

_DOCUMENT = select(documents).where(documents.c.url_hash == bindparam("key"))
_OUTDATED = select(documents).where(documents.c.outdated > 0)
_OF_URL = _OUTDATED.where(documents.c.url_hash == bindparam("key"))
_OF_URLS = _OUTDATED.where(documents.c.url_hash.in_(bindparam("keys", expanding=True)))

logger = logging.getLogger(__name__)


def mark(connection: Connection, site_id: int | None = None) -> None:
    """Have the documents of one site, or of all, converted again, and what is under way redone."""
    stored = update(documents).where(IS_TEXT, IS_OUTER, documents.c.original.is_not(None))
    converting: list[ColumnElement[bool]] = [leases.c.kind.in_(["page", "file", "convert"])]
    if site_id:
        stored = stored.filter_by(site_id=site_id)
        converting.append(leases.c.site_id == site_id)
    connection.execute(stored.values(outdated=ATTEMPTS))
    for lease in fetch_all(connection, select(leases).where(*converting), LeaseRow):
        change(connection, leases, lease.id, url_id=None)
        resume(connection, lease.url_id)


def outdated(connection: Connection, url_id: int | None) -> LiveDocumentRow | None:
    """Return a URL's document, if that is to be converted again."""
    return fetch_first(connection, _OF_URL, LiveDocumentRow, key=url_id)


def outdated_among(connection: Connection, url_ids: list[int]) -> list[LiveDocumentRow]:
    """Return those of the URLs' documents that are to be converted again."""
    return fetch_all(connection, _OF_URLS, LiveDocumentRow, keys=url_ids)


def count_left(connection: Connection, local: bool = True) -> int:
    """Return how many documents are to be converted again. Only a `local` worker reads folders."""
    counted = _within_reach(local).with_only_columns(func.count(documents.c.id))
    return connection.execute(counted).scalar_one()


def next_documents(
    connection: Connection, worker: int, count: int, local: bool
) -> list[LiveDocumentRow]:
    """Return the documents to give a worker that has nothing else to do."""
    free = _within_reach(local).where(~exists().where(leases.c.url_id == documents.c.url_hash))
    if not (rows := fetch_all(connection, free.limit(min(count, MOST_AT_ONCE)), LiveDocumentRow)):
        return []
    held = select(func.count()).where(leases.c.kind == "convert", leases.c.id.like(f"{worker}-%"))
    return rows[: max(0, MOST_AT_ONCE - connection.execute(held).scalar_one())]


def is_leased(connection: Connection, url_id: int) -> bool:
    """Say whether a worker has a URL or its document."""
    return bool(connection.scalar(select(exists().where(leases.c.url_id == url_id))))


def describe_original(connection: Connection, lease: Lease, url_id: int) -> None:
    """Put in a lease what the server called the original of a URL's document."""
    if row := fetch_first(connection, _DOCUMENT, LiveDocumentRow, key=url_id):
        headers = json.loads(latest_version(connection, row).headers or "{}")
        lease.content_type = headers.get("content-type", "")
        lease.content_disposition = headers.get("content-disposition", "")


def resume(connection: Connection, url_id: int | None) -> None:
    """Queue a URL that waited for a lease that has ended."""
    if url_id and not is_leased(connection, url_id):
        waiting = update(urls).filter_by(id=url_id, state=State.LEASED)
        connection.execute(waiting.values(url_queue.REQUEUED))


def take(
    connection: Connection,
    doc_store: DocumentStore,
    lease: LeaseRow,
    report: Report,
    version: Version | None,
) -> None:
    """Record what a worker made of an original. A pure scan or a rendered page keeps its text."""
    if not (row := outdated(connection, lease.url_id)):
        return
    if (report.failure and report.failure.retry) or (version and report.converted != row.original):
        note_failure(connection, lease)
        return
    change(connection, urls, row.url_hash, template=report.template)  # So that it is sampled.
    latest = latest_version(connection, row)
    manner = (latest.recipe or "").split()[1:]
    manner += [CONTAINER] * bool(report.inner and CONTAINER not in manner)
    recipe = latest.recipe and " ".join([str(CONVERTER_VERSION), *manner])
    is_whole = not (report.ocr_pages or report.needs_browser or "rendered" in manner)
    if version and report.ocr_pages and _queue_ocr(connection, row, version, report.ocr_pages):
        if not _was_scanned(doc_store, row):
            replace_content(connection, row, version, None)
    elif version and is_whole and not _was_scanned(doc_store, row):
        replace_content(
            connection, row, version, recipe if row.original == latest.original else None
        )
    elif version or not is_whole:  # The same bytes need not be read again when they are next seen.
        change(connection, versions, latest.id, recipe=recipe)
    else:
        _warn(row)
    change(connection, documents, row.id, outdated=0)


def note_failure(connection: Connection, lease: LeaseRow) -> None:
    """Use up one of a document's attempts."""
    if row := outdated(connection, lease.url_id):
        change(connection, documents, row.id, outdated=row.outdated - 1)
        if row.outdated == 1:
            _warn(row)


def _within_reach(local: bool) -> Select[*tuple[Any, ...]]:
    on_web = documents.c.site_id.in_(select(sites.c.id).where(sites.c.kind != "folder"))
    return _OUTDATED if local else _OUTDATED.where(on_web)


def _queue_ocr(connection: Connection, row: LiveDocumentRow, version: Version, pages: int) -> bool:
    """Have OCR complete a document that has both text and pictures. Say whether it will."""
    url, latest = get(connection, urls, row.url_hash), latest_version(connection, row)
    if not (
        url and url.state == State.DONE and version.fingerprint and row.original == latest.original
    ):
        return False
    change(connection, versions, latest.id, recipe=None)  # So what OCR adds is not news.
    held = version._replace(original=row.original, headers=latest.headers)
    job = {"ocr_pages": pages, "held": held, "attempts": 0}
    url_queue.settle(
        connection, url, State.OCR, url_queue.NEEDS_OCR, revisit_at=url.revisit_at, **job
    )
    return True


def _was_scanned(doc_store: DocumentStore, row: LiveDocumentRow) -> bool:
    with suppress(DamagedError):
        return doc_store.load(row.site_id, row.content).ocr
    return False


def _warn(row: LiveDocumentRow) -> None:
    logger.warning("%s could not be converted again, and keeps the text that it has.", row.url)
