"""Folders as sites. A local worker lists one now and then, and the difference is queued.

A file that is deleted or excluded is withdrawn. A folder that is missing, or empty and on another
file system than before, is taken for an unplugged drive: nothing is withdrawn.

What is not to be read, such as a link, has a row too, so that reports name it. That has no stamp.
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
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.storage.database import change, drop, fetch_all
from hushfind.sql.tables import SiteRow, UrlRow, leases, sites, urls
from hushfind.urls import url_hash
from hushfind.wire.work import Failure, Listing, Report, Unread

RESCAN_SECONDS = 60
FILES_PER_SECOND = 100  # A larger folder is listed less often.

_EMPTY = Failure(
    reason="empty-folder",
    detail="It holds no file that Hushfind can read. If its drive is unplugged, plug it in: "
    "its documents are kept until the site is removed.",
)
_EMPTIED = Failure(reason="empty-folder", detail="It holds no file that Hushfind can read.")
_EXCLUDED = "excluded"
_UNREAD: dict[Unread, str] = {
    "hidden": "It is hidden, or is Office's lock on an open file. To have it read, rename it.",
    "link": "It is a link. Copy what it leads to into the folder, or add that as a folder.",
    "special-file": "It is a pipe, a socket or a device. Save what it gives as a file.",
    "empty-file": "It has no bytes. If it should have, copy or download it again.",
    "data-folder": "It is a hub's data folder, which visitors must not read. Keep files elsewhere.",
    "long-path": "Its path is too long, and is cut short here. Shorten its name or its folders'.",
    "unreadable-folder": "It cannot be listed. Check its permissions and its drive. "
    "What was read from it before is kept.",
}
_FAULTS = ("long-path", "unreadable-folder")
# All that release 0.1 listed.
_DOCUMENT = re.compile(
    r"\.(pdf|png|jpe?g|tiff?|gif|bmp|webp|(doc|xls|ppt)[xm]?|ppsx?|od[tsp]|rtf|x?html|htm|[ct]sv"
    r"|md|markdown|te?xt)$",
    re.IGNORECASE,
)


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
    """Say why a folder's patterns leave a file out, if they do."""
    if why := exclusion(site, url):
        return why
    if site.include and not any(_fits(site, url, pattern) for pattern in site.include):
        return Failure(reason=_EXCLUDED, detail="It matches no include pattern.")
    return None


def exclusion(site: SiteRow, url: str) -> Failure | None:
    """Say which exclude pattern a file matches, if any. An inner file may be a crawled site's."""
    if pattern := next((each for each in site.exclude if _fits(site, url, each)), None):
        return Failure(reason=_EXCLUDED, detail=f"It matches the exclude pattern {pattern}")
    return None


def _fits(site: SiteRow, url: str, pattern: str) -> bool:
    """A pattern that starts with `/` starts at the folder, unless it is a whole path in that."""
    if site.kind != "folder":
        return matches(pattern, url)
    within = f"folder://{site.id}/{url.removeprefix(site.scope)}"
    path, root = pattern.replace("\\", "/"), site.source.replace("\\", "/")
    return matches(path.removeprefix(root) if path.startswith(f"{root}/") else path, within)


def rescan(connection: Connection, site: SiteRow, retrying: bool = False) -> None:
    """Have a folder listed now. When `retrying`, also redo what failed or was read in part."""
    which = urls.c.id == url_hash(site.start)
    if retrying:
        failed = urls.c.reason != _EXCLUDED  # Null, and so false, where there is no reason.
        which |= (
            (urls.c.site_id == site.id)
            & failed
            & (urls.c.state != State.OCR)
            & urls.c.file_stamp.is_not(None)
        )
    resting = update(urls).where(which, urls.c.state != State.LEASED)
    connection.execute(resting.values(**url_queue.REQUEUED))


def follow_options(connection: Connection, doc_store: DocumentStore, site: SiteRow) -> None:
    """Withdraw the files that a folder's patterns leave out, and queue those that they let in."""
    for row in _files(connection, site):
        if not row.file_stamp:
            continue  # The next listing sees to it.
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
    listing = report.listing
    problem: Failure | None = report.failure or _EMPTY
    files = listing.files if listing else {}
    # An upgrade sets a baseline too, which must outlast an unplugged drive.
    is_followed = listing and not site.checked_at
    if listing and _is_there(connection, site, listing):
        _follow_listing(connection, doc_store, site, root, listing)
        change(connection, sites, site.id, checked_at=now, file_system=listing.file_system)
        is_followed, problem = True, None if files else _EMPTIED
    due_at = now + max(RESCAN_SECONDS, len(files) / FILES_PER_SECOND)
    plan = {"attempts": 0, "revisit_at": due_at, "baseline": root.baseline and not is_followed}
    url_queue.settle(connection, root, State.DONE, problem, **plan)


def _is_there(connection: Connection, site: SiteRow, listing: Listing) -> bool:
    """Say whether a listing is the folder's, and not of a stray file under its mount point."""
    if listing.file_system and listing.file_system == site.file_system:
        return True
    if not site.checked_at:
        return bool(listing.files or listing.unread)
    known = url_queue.known(connection, (url_hash(site.scope + path) for path in listing.files))
    return any(map(_DOCUMENT.search, listing.files)) or any(known)


def _follow_listing(
    connection: Connection, doc_store: DocumentStore, site: SiteRow, root: UrlRow, listing: Listing
) -> None:
    stamps = {site.scope + path: stamp for path, stamp in listing.files.items()}
    unread = {site.scope + path: reason for path, reason in listing.unread.items()}
    unknown = tuple(url for url, reason in unread.items() if reason == "unreadable-folder")

    def is_baseline(url: str) -> bool:
        """After an upgrade, a file was there all along only if 0.1 would have passed it over."""
        return root.baseline and url in stamps and not (site.checked_at and _DOCUMENT.search(url))

    listed = {url_hash(url): {"url": url, "baseline": is_baseline(url)} for url in stamps | unread}
    url_queue.insert_new(connection, site.id, listed, depth=1)
    for row in _files(connection, site):
        if row.url in unread:
            _name_unread(connection, doc_store, site, row, unread[row.url])
        elif row.url not in stamps:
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


def _name_unread(
    connection: Connection, doc_store: DocumentStore, site: SiteRow, row: UrlRow, reason: Unread
) -> None:
    why = objection(site, row.url) or Failure(reason=reason, detail=_UNREAD[reason])
    if row.reason in (why.reason, "purged") and not row.file_stamp:
        return
    connection.execute(leases.delete().filter_by(url_id=row.id))
    state = State.FAILED if why.reason in _FAULTS else State.SKIPPED
    url_queue.settle(connection, row, state, why, file_stamp=None, **url_queue.NOT_HELD)
    if (document := current(connection, row.url)) and not document.fingerprint:
        doc_store.remove(connection, row.url, news=False)  # It was found only by its name.
    doc_store.withdraw(connection, row.url, "unreadable")


def _files(connection: Connection, site: SiteRow) -> list[UrlRow]:
    query = select(*urls.c["id", "url", "file_stamp", "state", "reason"]).filter_by(site_id=site.id)
    listed = query.where(urls.c.id != url_hash(site.start), urls.c.container_id.is_(None))
    return fetch_all(connection, listed, UrlRow)
