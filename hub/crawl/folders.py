"""Folders as sites. A local worker lists one now and then, and the difference is queued.

A folder that is missing or wholly empty is taken for an unplugged drive: nothing is removed.
"""

import os
import re
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from sqlalchemy import Connection, select, update

from hushfind.errors import InputError
from hushfind.hub.crawl import frontier
from hushfind.hub.crawl.frontier import State
from hushfind.hub.database import Record, change, drop
from hushfind.hub.library import Library
from hushfind.sql.tables import leases, sites, urls
from hushfind.urls import url_hash
from hushfind.wire.work import Failure, Report

RESCAN_SECONDS = 60
FILES_PER_SECOND = 100  # A larger folder is listed less often.

_EMPTY = Failure(
    reason="empty-folder",
    detail="It holds no file that Hushfind can read. If its drive is unplugged, plug it in: "
    "its documents are kept until the site is removed.",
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


def rescan(connection: Connection, site: Record, retrying: bool = False) -> None:
    """Have a folder listed now. When `retrying`, also redo what failed or was read in part."""
    which = urls.c.id == url_hash(site.start)
    if retrying:
        which |= (
            (urls.c.site_id == site.id) & urls.c.reason.is_not(None) & (urls.c.state != State.OCR)
        )
    resting = update(urls).where(which, urls.c.state != State.LEASED)
    connection.execute(resting.values(**frontier.REQUEUED))


def take_listing(
    connection: Connection, library: Library, site: Record, root: Record, report: Report, now: float
) -> None:
    """Queue the files that are new or changed, and remove those that are gone."""
    files = report.listing.files if report.listing else {}
    if report.listing and files:
        stamps = {site.scope + path: stamp for path, stamp in files.items()}
        unknown = tuple(site.scope + path for path in report.listing.unreadable)
        frontier.insert_new(
            connection,
            site.id,
            {url_hash(url): {"url": url} for url in stamps},
            depth=1,
            baseline=root.baseline,
        )
        own = select(urls.c.id, urls.c.url, urls.c.stamp, urls.c.state).filter_by(site_id=site.id)
        for row in connection.execute(own.where(urls.c.id != root.id)).all():
            if row.url in stamps and row.stamp != stamps[row.url] and row.state != State.LEASED:
                change(connection, urls, row.id, stamp=stamps[row.url], **frontier.REQUEUED)
            elif row.url not in stamps and not row.url.startswith(unknown):
                connection.execute(leases.delete().filter_by(url_id=row.id))
                drop(connection, urls, row.id)
                library.remove(connection, row.url)
        if root.reason:  # The drive is back.
            lost = update(urls).filter_by(site_id=site.id, state=State.FAILED, reason="unreadable")
            connection.execute(lost.values(frontier.REQUEUED))
        change(connection, sites, site.id, checked_at=now)
    due_at = now + max(RESCAN_SECONDS, len(files) / FILES_PER_SECOND)
    problem = None if files else report.failure or _EMPTY
    frontier.settle(
        connection,
        root,
        State.DONE,
        problem,
        attempts=0,
        revisit_at=due_at,
        baseline=root.baseline and not report.listing,
    )
