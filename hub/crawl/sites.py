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
from hushfind.hub.crawl import folders, frontier, hosts, options, scope
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import url_id
from hushfind.hub.crawl.progress import describe
from hushfind.hub.database import Database, Record, add, change, drop, get, one
from hushfind.hub.library import Library
from hushfind.hub.meaning import editions
from hushfind.sql.tables import documents, doubts, leases, links, showings, sites, urls, versions
from hushfind.urls import origin, url_hash
from hushfind.wire.sites import NewSite, Site, SiteOptions

DEFAULT_DELAY_SECONDS = 1.0

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
PRIVATE = (sites.c.kind == "folder") | sites.c.private_origin.is_not(None)
_IS_LIST = urls.c.role.in_(["list", "guess"])


class Sites:
    """The operator's side of the frontier."""

    def __init__(
        self,
        database: Database,
        library: Library,
        check_may_hold: Callable[[str], None],
        proxied: bool,
        clock: Callable[[], float],
    ) -> None:
        self._database, self._library, self._check_may_hold = database, library, check_may_hold
        self._proxied, self._clock = proxied, clock

    async def add(self, new: NewSite) -> Site:
        """Add a site and queue its start URL. One that is known only takes the options."""
        values = options.columns(new)
        if folder := await asyncio.to_thread(folders.named_folder, new.source):
            return await self.change(await self._database.write(self._add_folder, folder), new)
        start = scope.start_url(new.source)
        if (site_id := await self._database.read(_find, "crawl", start)) is None:
            addresses = await look_up(urlsplit(start).hostname or "", self._proxied)
            site_id = await self._database.write(self._create, start, addresses, values)
        return await self.change(site_id, new)

    async def change(self, site_id: int, given: SiteOptions) -> Site:
        """Set the options that are given."""
        await self._database.write(self._change, site_id, given)
        return await self.get(site_id)

    async def recrawl(self, site_id: int) -> Site:
        """Make every URL of a site due now, and its robots.txt too."""
        await self._database.write(_recrawl, site_id)
        return await self.get(site_id)

    async def remove(self, site_id: int) -> None:
        """Delete a site's rows. Its files are the historian's to delete."""
        await self._database.write(_remove, site_id)

    async def private_sources(self) -> list[str]:
        """Return the folders, and the sites at addresses that are not public."""
        query = select(sites.c.source).where(PRIVATE)
        # As a write, so that it waits for a site that is being added.
        return await self._database.write(lambda connection: list(connection.scalars(query)))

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
            self._check_may_hold(str(folder))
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
            _queue_start(connection, site_id, root)
        folders.rescan(connection, _require(connection, site_id))
        return site_id

    def _create(
        self, connection: Connection, start: str, addresses: list[Address], given: dict[str, Any]
    ) -> int:
        if known := _find(connection, "crawl", start):
            return known
        covered = scope.default_scope(start)
        values = {
            "source": start,
            "start": start,
            "scope": covered,
            "label": scope.default_label(covered),
        }
        if not all(address.is_global for address in addresses):
            self._check_may_hold(start)
            values["private_origin"] = origin(start)
        unpaced = addresses and all(address.is_loopback for address in addresses)
        given = {"delay_seconds": 0 if unpaced else DEFAULT_DELAY_SECONDS} | given
        site_id = add(
            connection, sites, kind="crawl", url_count=1, added_at=self._clock(), **values | given
        )
        options.check_bounds(one(connection, sites, site_id))
        _queue_start(connection, site_id, start)
        # Another site may have read this host's sitemaps without keeping this one's pages.
        lists = (urls.c.host_id == url_hash(origin(start))) & _IS_LIST
        frontier.make_due(connection, lists, **frontier.AFRESH)
        hosts.wake(connection, site_id)
        return site_id

    def _change(self, connection: Connection, site_id: int, given: SiteOptions) -> None:
        options.apply(connection, self._library, _require(connection, site_id), given)


async def look_up(host: str, proxied: bool = False) -> list[Address]:
    """Return a host's addresses. They decide, once, whether workers may go inside for it."""
    try:
        found = await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        if proxied:
            return []  # Only the proxy can look names up.
        raise InputError(
            f"The name {host} was not found. Check its spelling and this machine's connection."
        ) from None
    return [ipaddress.ip_address(entry[4][0]) for entry in found]


def _queue_start(connection: Connection, site_id: int, start: str) -> None:
    if (known := get(connection, urls, url_id(start))) and known.role == "image":
        frontier.forget_image(connection, known)
    frontier.insert_new(connection, site_id, {url_id(start): {"url": start}}, depth=0)
    # Another site may have found this page first, without following all its links.
    taken = update(urls).where(urls.c.id == url_id(start), urls.c.state != State.LEASED)
    connection.execute(
        taken.values(site_id=site_id, depth=0, **frontier.REQUEUED, **frontier.AFRESH)
    )


def _remove(connection: Connection, site_id: int) -> None:
    gone = _require(connection, site_id)
    own = select(documents.c.id).where(documents.c.site_id == site_id)
    if connection.execute(delete(versions).where(versions.c.document_id.in_(own))).rowcount:
        editions.forget(connection)
    for table in (documents, urls, links, showings, doubts, leases):
        connection.execute(delete(table).filter_by(site_id=site_id))
    drop(connection, sites, site_id)
    hosts.forget_unused(connection)
    for other in connection.execute(select(sites).filter_by(kind="crawl")).all():
        # A page in two scopes belonged to this site alone. The other must find it again.
        if gone.kind == "crawl" and origin(other.scope) == origin(gone.scope):
            _queue_start(connection, other.id, other.start)
            _recrawl(connection, other.id, **frontier.AFRESH)


def _find(connection: Connection, kind: str, start: str) -> int | None:
    named = (sites.c.source == start) | (sites.c.start == start)
    rows = connection.execute(select(sites).where(sites.c.kind == kind, named))
    # MySQL compares text without regard to case.
    return next((row.id for row in rows if start in (row.source, row.start)), None)


def _require(connection: Connection, site_id: int) -> Record:
    if row := get(connection, sites, site_id):
        return row
    raise NotFoundError(f"There is no site {site_id}. See `hushfind site list`.")


def _recrawl(connection: Connection, site_id: int, /, **values: Any) -> None:
    if (site := _require(connection, site_id)).kind == "folder":
        folders.rescan(connection, site, retrying=True)
        return
    frontier.make_site_due(connection, site_id, **values)
    # Another site on its host may own the sitemaps, and pages that both cover.
    shared = _IS_LIST | urls.c.url.startswith(site.scope, autoescape=True)
    neighbours = (urls.c.host_id == url_hash(origin(site.scope))) & (urls.c.site_id != site_id)
    frontier.make_due(connection, neighbours, shared)
    hosts.wake(connection, site_id)
