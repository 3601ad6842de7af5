"""The change log. It is the same for everyone, and no request for it can hold a watch."""

import asyncio
import hashlib
from collections.abc import AsyncIterator

from pydantic import Field
from sqlalchemy import select
from starlette.responses import Response, StreamingResponse

from hushfind.errors import DamagedError, NotFoundError, UnavailableError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.files import BINARY
from hushfind.hub.crawl.sites import progress
from hushfind.hub.history import exports, log
from hushfind.hub.history.log_writer import is_outdated
from hushfind.hub.history.redaction import redact, with_redactions
from hushfind.hub.hub import Hub
from hushfind.hub.node import Node
from hushfind.hub.storage.database import read_state
from hushfind.sql import tables
from hushfind.wire import Request
from hushfind.wire.changes import Change, Changes, Log, LogFile

FEED_ENTRIES = 200

endpoints = Endpoints()


class SiteQuery(Request):
    """Which site's changes."""

    site: int = Field(default=0, ge=0, le=10**9)
    """Its id; 0 is all."""


class FeedQuery(SiteQuery):
    """Which site's feed."""

    author: str = Field(default="Hushfind", max_length=60)
    """Left out, it is the name of the site that serves the feed."""


class CursorQuery(SiteQuery):
    """Which site's changes, from where."""

    after: int = Field(default=0, ge=0, le=10**15)
    """Only those with higher ids, oldest first."""


class ChangesQuery(CursorQuery):
    """A page of changes."""

    before: int = Field(default=-1, ge=-1, le=10**15)
    """Newest first, and only those with lower ids unless this is 0."""
    limit: int = Field(default=100, ge=1, le=1000)


@endpoints.add("GET /changes", "history")
async def list_changes(hub: Node, query: ChangesQuery) -> Changes:
    """List changes. Keep the last id, and pass it as `after` next time."""
    changes = tables.changes
    rows = with_redactions(hub.settings.public).where(changes.c.id > query.after)
    if query.site:
        rows = rows.where(changes.c.site_id == query.site)
    if query.before > 0:
        rows = rows.where(changes.c.id < query.before)
    order = changes.c.id if query.before < 0 else changes.c.id.desc()
    found = await hub.database.rows(rows.order_by(order).limit(query.limit + 1))
    page = [redact(Change.model_validate_json(r.summary), r.required) for r in found[: query.limit]]
    return Changes(changes=page, next=page[-1].id if len(found) > query.limit else None)


@endpoints.add("GET /changes/log", "history")
async def change_log(hub: Node) -> Log:
    """List the files that hold all changes in full, and say when each site was last checked."""
    latest = (await hub.database.read(read_state)).get("latest_change", 0)
    rows = await hub.database.rows(select(tables.log_files).order_by(tables.log_files.c.id))
    files = [LogFile(name=r.name, bytes=r.bytes, first=r.first, last=r.last) for r in rows]
    sites = await hub.database.read(progress.watched_sites)
    latest = max([latest, *(file.last for file in files)])
    return Log(format=1, name=_log_name(hub), latest=latest, files=files, sites=sites)


@endpoints.add("GET /changes/files/{name}", "history")
async def change_file(hub: Node, name: str) -> Response:
    """Download a file of the log."""
    listing = select(tables.log_files).filter_by(name=name)
    for file in await hub.database.rows(listing, tables.LogFileRow) if name.isalnum() else ():
        if await hub.database.read(is_outdated, file, hub.settings.public):
            raise UnavailableError("That file is being rewritten. Try again in a minute.")
        try:
            content = await asyncio.to_thread(log.content, hub.home.changes, file.name)
            return Response(content, media_type=BINARY)
        except DamagedError:
            if await hub.database.rows(listing):
                if isinstance(hub, Hub):
                    hub.change_detector.suspect(file)
                raise
    raise NotFoundError("That file has been replaced. Fetch /api/v1/changes/log again.")


@endpoints.add("GET /changes.atom", "history")
async def change_feed(hub: Node, query: FeedQuery) -> Response:
    """Follow the latest changes in a feed reader."""
    labels = await _labels(hub, query)
    page = await list_changes(hub, ChangesQuery(site=query.site, before=0, limit=FEED_ENTRIES))
    title = f"Changes on {labels[query.site]}" if query.site else "Changes"
    name = f"{_log_name(hub)}:site:{query.site}"
    feed = exports.atom(name, title, page.changes, labels, query.author)
    return Response(feed, media_type="application/atom+xml")


@endpoints.add("GET /changes.csv", "history")
async def change_table(hub: Node, query: CursorQuery) -> Response:
    """Download changes for a spreadsheet."""
    labels = await _labels(hub, query)

    async def lines() -> AsyncIterator[str]:
        yield exports.csv_header()
        after: int | None = query.after
        while after is not None:
            page = await list_changes(hub, ChangesQuery(site=query.site, after=after))
            yield exports.csv_lines(page.changes, labels)
            after = page.next

    headers = {"content-disposition": 'attachment; filename="changes.csv"'}
    return StreamingResponse(lines(), headers=headers, media_type="text/csv")


async def _labels(hub: Node, query: SiteQuery) -> dict[int, str]:
    rows = await hub.database.rows(select(tables.sites.c.id, tables.sites.c.label))
    labels = {row.id: row.label for row in rows}
    if query.site and query.site not in labels:
        raise NotFoundError(f"There is no site {query.site}. See /api/v1/changes/log.")
    return labels


def _log_name(hub: Node) -> str:
    return hashlib.sha256(f"log {hub.home.identity}".encode()).hexdigest()[:16]
