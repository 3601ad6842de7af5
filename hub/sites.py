"""Sites: adding, changing and removing them, and how each is getting on."""

import asyncio
import ipaddress
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, select, update

from hushfind.errors import InputError, NotFoundError
from hushfind.hub import folders, frontier, scope
from hushfind.hub.blobs import Blobs
from hushfind.hub.database import Database, Record, add, change, drop, get
from hushfind.hub.frontier import State
from hushfind.hub.progress import describe
from hushfind.sql.tables import documents, hosts, leases, sites, urls, versions
from hushfind.urls import origin, url_hash
from hushfind.wire.sites import NewSite, Site, SiteOptions

DEFAULT_DELAY_SECONDS = 1.0

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Sites:
    """The operator's side of the frontier."""

    def __init__(self, database: Database, blobs: Blobs, clock: Callable[[], float]) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock

    async def add(self, new: NewSite) -> Site:
        """Add a site and queue its start URL. One that is known only takes the options."""
        if folder := await asyncio.to_thread(folders.named_folder, new.source):
            return await self.change(await self._database.write(self._add_folder, folder), new)
        start = scope.start_url(new.source)
        if (site_id := await self._database.read(_find, "crawl", start)) is None:
            addresses = await look_up(urlsplit(start).hostname or "")
            site_id = await self._database.write(self._create, start, addresses, new)
        return await self.change(site_id, new)

    async def change(self, site_id: int, options: SiteOptions) -> Site:
        """Set the options that are given."""
        await self._database.write(_change, site_id, options)
        return await self.get(site_id)

    async def recrawl(self, site_id: int) -> Site:
        """Make every URL of a site due now, and its robots.txt too."""
        await self._database.write(_requeue, site_id)
        return await self.get(site_id)

    async def remove(self, site_id: int) -> None:
        """Delete a site with its URLs, documents and versions."""
        await self._database.write(_remove, site_id)
        await asyncio.to_thread(self._blobs.remove_site, site_id)

    async def get(self, site_id: int) -> Site:
        """Return one site."""
        row = await self._database.read(_require, site_id)
        return (await self._database.read(describe, [row]))[0]

    async def all(self) -> list[Site]:
        """Return every site, oldest first."""
        rows = await self._database.rows(select(sites).order_by(sites.c.id))
        return await self._database.read(describe, rows)

    def _add_folder(self, connection: Connection, folder: Path) -> int:
        if not (site_id := _find(connection, "folder", str(folder))):
            label = folder.name.encode(errors="replace").decode().replace('"', "")[:200]
            named = {
                "kind": "folder",
                "source": str(folder),
                "label": label,
                "added_at": self._clock(),
            }
            site_id = add(connection, sites, start="", scope="", **named)
            root = folders.root_url(site_id, folder)
            change(connection, sites, site_id, start=root, scope=root)
            frontier.enqueue(connection, site_id, [root], depth=0)
        folders.rescan(connection, _require(connection, site_id))
        return site_id

    def _create(
        self, connection: Connection, start: str, addresses: list[Address], new: NewSite
    ) -> int:
        if known := _find(connection, "crawl", start):
            return known
        values = _new_row("crawl", start, self._clock())
        if not all(address.is_global for address in addresses):
            values["private_origin"] = origin(start)
        if not all(address.is_loopback for address in addresses):
            values["delay_seconds"] = DEFAULT_DELAY_SECONDS
        site_id = add(connection, sites, **values | _values(new))
        frontier.enqueue(connection, site_id, [start], depth=0)
        # Another site may have found this page first, without following all its links.
        taken = update(urls).where(urls.c.id == url_hash(start), urls.c.state != State.LEASED)
        connection.execute(taken.values(site_id=site_id, state=State.QUEUED, attempts=0))
        connection.execute(_retry_hosts(site_id))
        return site_id


def import_site(connection: Connection, name: str, now: float) -> int:
    """Return the site that holds the documents pushed for an origin, making it if need be."""
    found = _find(connection, "import", f"{name}/")
    return found or add(connection, sites, **_new_row("import", f"{name}/", now))


async def look_up(host: str) -> list[Address]:
    """Return a host's addresses. They decide, once, whether workers may go inside for it."""
    try:
        found = await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(
            f"The name {host} was not found. Check its spelling and this machine's connection."
        ) from None
    return [ipaddress.ip_address(entry[4][0]) for entry in found]


def _new_row(kind: str, start: str, now: float) -> dict[str, Any]:
    covered = scope.default_scope(start)
    row = {"kind": kind, "source": start, "start": start, "scope": covered, "added_at": now}
    return row | {"label": scope.default_label(covered)}


def _values(options: SiteOptions) -> dict[str, Any]:
    return options.model_dump(include=set(SiteOptions.model_fields), exclude_none=True)


def _change(connection: Connection, site_id: int, options: SiteOptions) -> None:
    _require(connection, site_id)
    if values := _values(options):
        change(connection, sites, site_id, **values)
    if options.paused is False:
        parked = update(urls).filter_by(site_id=site_id, state=State.PAUSED)
        connection.execute(parked.values(state=State.QUEUED))


def _remove(connection: Connection, site_id: int) -> None:
    gone = _require(connection, site_id)
    own = select(documents.c.id).where(documents.c.site_id == site_id)
    connection.execute(delete(versions).where(versions.c.document_id.in_(own)))
    for table in (documents, urls, leases):
        connection.execute(delete(table).filter_by(site_id=site_id))
    drop(connection, sites, site_id)
    for other in connection.execute(select(sites).filter_by(kind="crawl")).all():
        # A page in two scopes belonged to this site alone. The other must find it again.
        if gone.kind == "crawl" and origin(other.scope) == origin(gone.scope):
            frontier.enqueue(connection, other.id, [other.start], depth=0)
            _requeue(connection, other.id)


def _find(connection: Connection, kind: str, start: str) -> int | None:
    named = (sites.c.source == start) | (sites.c.start == start)
    rows = connection.execute(select(sites).where(sites.c.kind == kind, named))
    # MySQL compares text without regard to case.
    return next((row.id for row in rows if start in (row.source, row.start)), None)


def _require(connection: Connection, site_id: int) -> Record:
    if row := get(connection, sites, site_id):
        return row
    raise NotFoundError(f"There is no site {site_id}. See `hushfind site list`.")


def _retry_hosts(site_id: int) -> Any:
    own = hosts.c.id.in_(select(urls.c.host_id).where(urls.c.site_id == site_id))
    return (
        update(hosts).where(own, hosts.c.failures > 0).values(failures=0, free_at=0, problem=None)
    )


def _requeue(connection: Connection, site_id: int) -> None:
    if (site := _require(connection, site_id)).kind == "folder":
        folders.rescan(connection, site, retrying=True)
        return
    resting = update(urls).where(urls.c.site_id == site_id, urls.c.state != State.LEASED)
    connection.execute(resting.values(state=State.QUEUED, attempts=0))
    connection.execute(_retry_hosts(site_id))
    own = hosts.c.id.in_(select(urls.c.host_id).where(urls.c.site_id == site_id))
    connection.execute(update(hosts).where(own).values(robots_due_at=0))
