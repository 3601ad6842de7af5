"""Folders as sites. A local worker lists one now and then, and the difference is queued.

A file that is deleted or excluded is withdrawn. A folder that is missing, or empty and on another
file system than before, is taken for an unplugged drive: nothing is withdrawn.
"""

import os
import re
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from sqlalchemy import Connection, select, update

from hushfind.errors import InputError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.scope import matches
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.storage.database import change, drop, fetch_all
from hushfind.sql.tables import SiteRow, UrlRow, leases, sites, urls
from hushfind.urls import url_hash
from hushfind.wire.work import Failure, Listing, Report

RESCAN_SECONDS = 60
FILES_PER_SECOND = 100  # A larger folder is listed less often.

_EMPTY = Failure(
    reason="empty-folder",
    detail="It holds no file that Hushfind can read. If its drive is unplugged, plug it in: "
    "its documents are kept until the site is removed.",
)
_EMPTIED = Failure(reason="empty-folder", detail="It holds no file that Hushfind can read.")
_EXCLUDED = "excluded"


def named_folder(source: str) -> Path | None:
    """Return the folder that a source names, or None if it is no path."""
    text = url2pathname(urlsplit(source).path) if source.lower().startswith("file:") else source
    if not re.match(r"/(?!/)|[A-Za-z]:[\\/]|\\\\", text):
        return None
    if not os.path.isdir(text):  # noqa: PTH112, as Path's raises for a name that is too long.
        what = (
            "is a file. Name the folder that it is in"
            if os.path.lexists(text)
            else "is no folder on the hub's machine. Check the path"
        )
        raise InputError(f"{text!r} {what}.")
    if not (folder := Path(text).resolve()).name:
        raise InputError("That is a whole drive. Name a folder on it.")
    return folder


def root_url(site_id: int, folder: Path) -> str:
    """Return what the URLs of a folder's files start with."""
    return f"folder://{site_id}/{quote(os.fsencode(folder.name))}/"


def objection(site: SiteRow, url: str) -> Failure | None:
    """Say why a folder's patterns leave a file out, if they do.

    A pattern that starts with `/` starts at the folder, unless it is a whole path within that.
    """
    within = f"folder://{site.id}/{url.removeprefix(site.scope)}"

    def fits(pattern: str) -> bool:
        path, root = pattern.replace("\\", "/"), site.source.replace("\\", "/")
        return matches(path.removeprefix(root) if path.startswith(f"{root}/") else path, within)

    if pattern := next(filter(fits, site.exclude), None):
        return Failure(reason=_EXCLUDED, detail=f"It matches the exclude pattern {pattern}")
    if site.include and not any(map(fits, site.include)):
        return Failure(reason=_EXCLUDED, detail="It matches no include pattern.")
    return None


def rescan(connection: Connection, site: SiteRow, retrying: bool = False) -> None:
    """Have a folder listed now. When `retrying`, also redo what failed or was read in part."""
    which = urls.c.id == url_hash(site.start)
    if retrying:
        failed = urls.c.reason != _EXCLUDED  # Null, and so false, where there is no reason.
        which |= (urls.c.site_id == site.id) & failed & (urls.c.state != State.OCR)
    resting = update(urls).where(which, urls.c.state != State.LEASED)
    connection.execute(resting.values(**url_queue.REQUEUED))


def follow_options(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Withdraw the files that a folder's patterns leave out, and queue those that they let in."""
    for row in _files(connection, site):
        if why := objection(site, row.url):
            leave_out(connection, doc_store, row, why)
        elif row.reason == _EXCLUDED:
            url_queue.settle(connection, row, State.QUEUED, None, attempts=0, baseline=True)


def leave_out(connection: Connection, doc_store: DocumentStore, file: UrlRow, why: Failure) -> None:
    """Withdraw an excluded file. Its row stays, so that reports can list it."""
    connection.execute(leases.delete().filter_by(url_id=file.id))
    url_queue.settle(connection, file, State.SKIPPED, why, **url_queue.NOT_HELD)
    doc_store.withdraw(connection, file.url, "excluded")


def take_listing(
    connection: Connection,
    doc_store: DocumentStore,
    site: SiteRow,
    root: UrlRow,
    report: Report,
    now: float,
) -> None:
    """Queue the files that are new or changed, and withdraw those that are gone."""
    listing, problem = report.listing, report.failure or _EMPTY
    files, file_system = (listing.files, listing.file_system) if listing else ({}, None)
    is_there = bool(files) or (file_system is not None and file_system == site.file_system)
    if listing and is_there:
        _follow_listing(connection, doc_store, site, root, listing)
        change(connection, sites, site.id, checked_at=now, file_system=file_system)
        problem = _EMPTIED
    due_at = now + max(RESCAN_SECONDS, len(files) / FILES_PER_SECOND)
    plan = {"attempts": 0, "revisit_at": due_at, "baseline": root.baseline and not listing}
    url_queue.settle(connection, root, State.DONE, None if files else problem, **plan)


def _follow_listing(
    connection: Connection, doc_store: DocumentStore, site: SiteRow, root: UrlRow, listing: Listing
) -> None:
    stamps = {site.scope + path: stamp for path, stamp in listing.files.items()}
    unknown = tuple(site.scope + path for path in listing.unreadable)
    listed = {url_hash(url): {"url": url} for url in stamps}
    url_queue.insert_new(connection, site.id, listed, depth=1, baseline=root.baseline)
    for row in _files(connection, site):
        if row.url not in stamps:
            if not row.url.startswith(unknown):
                connection.execute(leases.delete().filter_by(url_id=row.id))
                drop(connection, urls, row.id)
                doc_store.withdraw(connection, row.url, "deleted")
        elif row.file_stamp != stamps[row.url] and row.state != State.LEASED:
            change(connection, urls, row.id, file_stamp=stamps[row.url], **url_queue.REQUEUED)
            if why := objection(site, row.url):
                leave_out(connection, doc_store, row, why)
    if root.reason:  # The drive is back.
        lost = update(urls).filter_by(site_id=site.id, state=State.FAILED, reason="unreadable")
        connection.execute(lost.values(url_queue.REQUEUED))


def _files(connection: Connection, site: SiteRow) -> list[UrlRow]:
    query = select(*urls.c["id", "url", "file_stamp", "state", "reason"]).filter_by(site_id=site.id)
    return fetch_all(connection, query.where(urls.c.id != url_hash(site.start)), UrlRow)
