"""Sites: adding, changing and removing them, and how each is getting on."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, exists, select, update

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.blobs import Blobs
from hushfind.hub.crawl import discovery, folders, frontier, scope
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import duplicate_key, url_id
from hushfind.hub.crawl.progress import describe
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.database import Database, Record, add, change, drop, get, one
from hushfind.hub.library import Library
from hushfind.sql.tables import documents, doubts, hosts, leases, links, sites, urls, versions
from hushfind.urls import origin, url_hash
from hushfind.wire.sites import NewSite, Site, SiteOptions

DEFAULT_DELAY_SECONDS = 1.0

# Options after whose change an answer of "not modified" would hide what is now wanted.
_REFETCHING = {
    "include",
    "exclude",
    "file_hosts",
    "render",
    "screenshots",
    "languages",
    "ca_certificate",
}

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Sites:
    """The operator's side of the frontier."""

    def __init__(
        self,
        database: Database,
        library: Library,
        blobs: Blobs,
        proxied: bool,
        clock: Callable[[], float],
    ) -> None:
        self._database, self._library, self._blobs = database, library, blobs
        self._proxied, self._clock = proxied, clock

    async def add(self, new: NewSite) -> Site:
        """Add a site and queue its start URL. One that is known only takes the options."""
        values = _values(new)
        if folder := await asyncio.to_thread(folders.named_folder, new.source):
            return await self.change(await self._database.write(self._add_folder, folder), new)
        start = scope.start_url(new.source)
        if (site_id := await self._database.read(_find, "crawl", start)) is None:
            addresses = await look_up(urlsplit(start).hostname or "", self._proxied)
            site_id = await self._database.write(self._create, start, addresses, values)
        return await self.change(site_id, new)

    async def change(self, site_id: int, options: SiteOptions) -> Site:
        """Set the options that are given."""
        await self._database.write(self._change, site_id, options)
        return await self.get(site_id)

    async def recrawl(self, site_id: int) -> Site:
        """Make every URL of a site due now, and its robots.txt too."""
        await self._database.write(_recrawl, site_id)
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
            _queue_start(connection, site_id, root)
        folders.rescan(connection, _require(connection, site_id))
        return site_id

    def _create(
        self, connection: Connection, start: str, addresses: list[Address], options: dict[str, Any]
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
            values["private_origin"] = origin(start)
        unpaced = addresses and all(address.is_loopback for address in addresses)
        options = {"delay_seconds": 0 if unpaced else DEFAULT_DELAY_SECONDS} | options
        site_id = add(
            connection, sites, kind="crawl", url_count=1, added_at=self._clock(), **values | options
        )
        _check_bounds(one(connection, sites, site_id))
        _queue_start(connection, site_id, start)
        # Another site may have read this host's sitemaps without keeping this one's pages.
        lists = (urls.c.host_id == url_hash(origin(start))) & (urls.c.role != "page")
        frontier.make_due(connection, lists, **frontier.UNCONDITIONAL)
        _wake_hosts(connection, site_id)
        return site_id

    def _change(self, connection: Connection, site_id: int, options: SiteOptions) -> None:
        before = _require(connection, site_id)
        values = {k: v for k, v in _values(options).items() if before._mapping[k] != v}
        if not values:
            return
        change(connection, sites, site_id, **values)
        _check_bounds(site := one(connection, sites, site_id))
        own = urls.c.site_id == site_id
        if values.get("paused") is False:
            connection.execute(
                update(urls).where(own, urls.c.state == State.PAUSED).values(state=State.QUEUED)
            )
        if site.kind != "crawl":
            return
        if values.keys() & {"include", "exclude", "file_hosts"}:
            self._drop_outsiders(connection, site)
        if values.keys() & _REFETCHING:
            _recrawl(connection, site_id, **frontier.UNCONDITIONAL)
        if values.keys() & {"max_depth", "max_pages", "trap_limit"}:
            discovery.lift_caps(
                connection, one(connection, sites, site_id), site.trap_limit > before.trap_limit
            )
        if "max_recrawl_hours" in values:
            latest = urls.c.fetched_at + site.max_recrawl_hours * 3600
            connection.execute(
                update(urls).where(own, urls.c.revisit_at > latest).values(revisit_at=latest)
            )

    def _drop_outsiders(self, connection: Connection, site: Record) -> None:
        """Forget the pages that a site's scope no longer has, and take them out of search."""
        pages = select(urls.c.id, urls.c.url, urls.c.state).filter_by(site_id=site.id, role="page")
        outside = Scope.of(site).objection
        gone = [
            r for r in connection.execute(pages).all() if r.url != site.start and outside(r.url)
        ]
        for row in gone:
            connection.execute(delete(leases).filter_by(url_id=row.id))
            for table in (urls, links, doubts):
                drop(connection, table, row.id)
            self._library.remove(connection, duplicate_key(row.url))
        counted = sum(row.state != State.CAPPED for row in gone)
        change(connection, sites, site.id, url_count=site.url_count - counted)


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


def _values(options: SiteOptions) -> dict[str, Any]:
    values = options.model_dump(include=set(SiteOptions.model_fields), exclude_none=True)
    if options.file_hosts:
        values["file_hosts"] = [scope.host_name(each) for each in options.file_hosts]
    if options.ca_certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(
                cadata=options.ca_certificate
            )
        except (ssl.SSLError, TypeError, ValueError):
            raise InputError(
                "The certificate is not PEM. Give text that has BEGIN CERTIFICATE."
            ) from None
    return values


def _check_bounds(site: Record) -> None:
    if site.min_recrawl_hours > site.max_recrawl_hours:
        raise InputError(
            f"The shortest time between visits, {site.min_recrawl_hours:g} hours, is over the "
            f"longest, {site.max_recrawl_hours:g}. Set both."
        )


def _queue_start(connection: Connection, site_id: int, start: str) -> None:
    frontier.insert_new(connection, site_id, {url_id(start): {"url": start}}, depth=0)
    # Another site may have found this page first, without following all its links.
    taken = update(urls).where(urls.c.id == url_id(start), urls.c.state != State.LEASED)
    connection.execute(
        taken.values(site_id=site_id, depth=0, **frontier.REQUEUED, **frontier.UNCONDITIONAL)
    )


def _remove(connection: Connection, site_id: int) -> None:
    gone = _require(connection, site_id)
    own = select(documents.c.id).where(documents.c.site_id == site_id)
    connection.execute(delete(versions).where(versions.c.document_id.in_(own)))
    for table in (documents, urls, links, doubts, leases):
        connection.execute(delete(table).filter_by(site_id=site_id))
    drop(connection, sites, site_id)
    connection.execute(delete(hosts).where(~exists().where(urls.c.host_id == hosts.c.id)))
    for other in connection.execute(select(sites).filter_by(kind="crawl")).all():
        # A page in two scopes belonged to this site alone. The other must find it again.
        if gone.kind == "crawl" and origin(other.scope) == origin(gone.scope):
            _queue_start(connection, other.id, other.start)
            _recrawl(connection, other.id, **frontier.UNCONDITIONAL)


def _find(connection: Connection, kind: str, start: str) -> int | None:
    named = (sites.c.source == start) | (sites.c.start == start)
    rows = connection.execute(select(sites).where(sites.c.kind == kind, named))
    # MySQL compares text without regard to case.
    return next((row.id for row in rows if start in (row.source, row.start)), None)


def _require(connection: Connection, site_id: int) -> Record:
    if row := get(connection, sites, site_id):
        return row
    raise NotFoundError(f"There is no site {site_id}. See `hushfind site list`.")


def _wake_hosts(connection: Connection, site_id: int) -> None:
    """Have a site's hosts asked for robots.txt again, and at once if they were down."""
    own = hosts.c.id.in_(select(urls.c.host_id).where(urls.c.site_id == site_id))
    connection.execute(update(hosts).where(own).values(robots_due_at=0))
    # One that asked to be left alone is left alone.
    down = update(hosts).where(own, hosts.c.is_down, hosts.c.reason != "http-429")
    connection.execute(down.values(free_at=0))


def _recrawl(connection: Connection, site_id: int, /, **values: Any) -> None:
    if (site := _require(connection, site_id)).kind == "folder":
        folders.rescan(connection, site, retrying=True)
        return
    frontier.make_due(connection, urls.c.site_id == site_id, **values)
    connection.execute(
        update(urls).filter_by(site_id=site_id, state=State.WAITING).values(due_at=0)
    )
    _wake_hosts(connection, site_id)
