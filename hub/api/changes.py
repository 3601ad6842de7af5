"""The change log. It is the same for everyone, and no request for it can hold a watch."""

import asyncio
from collections.abc import AsyncIterator

from pydantic import Field
from sqlalchemy import select
from starlette.responses import Response, StreamingResponse

from hushfind.errors import DamagedError, NotFoundError, UnavailableError
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.files import BINARY
from hushfind.hub.crawl.sites import progress
from hushfind.hub.history import log
from hushfind.hub.history.listing import exports, timeline
from hushfind.hub.history.listing.timeline import ChangesQuery, Period, Selection
from hushfind.hub.history.log_writer import is_outdated
from hushfind.hub.history.numbering import log_name
from hushfind.hub.hub import Hub
from hushfind.hub.node import Node
from hushfind.hub.storage.database import read_state
from hushfind.sql import tables
from hushfind.wire.changes import FORMAT, Changes, Log, LogFile

FEED_ENTRIES = 200
FEED_GROUP_PAGES = 100  # A group's item lists this many pages, and counts the rest.

endpoints = Endpoints()


class FeedQuery(Selection):
    """Which feed."""

    author: str = Field(default="Hushfind", max_length=60)
    """Left out, it is the name of the site that serves the feed."""


@endpoints.add("GET /changes", "history")
async def list_changes(hub: Node, query: ChangesQuery) -> Changes:
    """List the news. Keep the last id, and pass it as `after` next time."""
    return await hub.database.read(timeline.page, query, hub.settings.public)


@endpoints.add("GET /changes/log", "history")
async def change_log(hub: Node) -> Log:
    """List the files that hold all changes in full, and say when each site was last checked."""
    state = await hub.database.read(read_state)
    rows = await hub.database.rows(select(tables.log_files).order_by(tables.log_files.c.id))
    files = [LogFile(name=r.name, bytes=r.bytes, first=r.first, last=r.last) for r in rows]
    sites = await hub.database.read(progress.watched_sites)
    latest = max([state.get("latest_change", 0), *(file.last for file in files)])
    return Log(format=FORMAT, name=log_name(state), latest=latest, files=files, sites=sites)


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
    newest = ChangesQuery(**query.model_dump(exclude={"author"}), before=0, limit=FEED_ENTRIES)
    items = []
    for change in (await list_changes(hub, newest.model_copy(update={"fold": True}))).changes:
        members = newest.model_copy(update={"group": change.group, "limit": FEED_GROUP_PAGES})
        pages = (await list_changes(hub, members)).changes if change.group_size > 1 else []
        items.append(exports.Item(change, pages))
    title = f"Changes on {labels[query.site]}" if query.site else "Changes"
    name = f"{log_name(await hub.database.read(read_state))}:site:{query.site}"
    name += f":{query.kind}" * bool(query.kind) + (":minor" if query.minor else ":all" * query.all)
    feed = exports.atom(name, title, items, labels, query.author)
    return Response(feed, media_type="application/atom+xml")


@endpoints.add("GET /changes.csv", "history")
async def change_table(hub: Node, query: Period) -> Response:
    """Download changes for a spreadsheet."""
    labels = await _labels(hub, query)

    async def lines() -> AsyncIterator[str]:
        yield exports.csv_header()
        after: int | None = query.after
        while after is not None:
            page = await list_changes(hub, ChangesQuery(**dict(query) | {"after": after}))
            yield exports.csv_lines(page.changes, labels)
            after = page.next

    headers = {"content-disposition": 'attachment; filename="changes.csv"'}
    return StreamingResponse(lines(), headers=headers, media_type="text/csv")


async def _labels(hub: Node, query: Selection) -> dict[int, str]:
    rows = await hub.database.rows(select(tables.sites.c.id, tables.sites.c.label))
    labels = {row.id: row.label for row in rows}
    if query.site and query.site not in labels:
        raise NotFoundError(f"There is no site {query.site}. See /api/v1/changes/log.")
    return labels
