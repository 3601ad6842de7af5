"""Sites: adding, changing and removing them, and how each is getting on."""

import asyncio
import ipaddress
import socket
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, func, select, update

from hushfind.errors import InputError, NotFoundError
from hushfind.hub import frontier, scope
from hushfind.hub.blobs import Blobs
from hushfind.hub.database import Database, Record, add, change, drop, get
from hushfind.hub.frontier import State
from hushfind.sql.tables import documents, hosts, leases, sites, urls, versions
from hushfind.urls import origin, url_hash
from hushfind.wire.sites import NewSite, Progress, Site, SiteOptions

DEFAULT_DELAY_SECONDS = 1.0

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Sites:
    """The operator's side of the frontier."""

    def __init__(self, database: Database, blobs: Blobs, clock: Callable[[], float]) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock

    async def add(self, new: NewSite) -> Site:
        """Add a site and queue its start URL. One that is known only takes the options."""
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
        return (await self._database.read(_describe, [row]))[0]

    async def all(self) -> list[Site]:
        """Return every site, oldest first."""
        rows = await self._database.rows(select(sites).order_by(sites.c.id))
        return await self._database.read(_describe, rows)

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
    resting = update(urls).where(urls.c.site_id == site_id, urls.c.state != State.LEASED)
    connection.execute(resting.values(state=State.QUEUED, attempts=0))
    connection.execute(_retry_hosts(site_id))
    own = hosts.c.id.in_(select(urls.c.host_id).where(urls.c.site_id == site_id))
    connection.execute(update(hosts).where(own).values(robots_due_at=0))


def _describe(connection: Connection, rows: list[Record]) -> list[Site]:
    ids = [row.id for row in rows]
    states = defaultdict[int, Counter[str]](Counter)
    by_state = select(urls.c.site_id, urls.c.state, func.count()).where(urls.c.site_id.in_(ids))
    for site_id, state, count in connection.execute(by_state.group_by("site_id", "state")):
        states[site_id][State.QUEUED if state == State.PAUSED else state] += count
    current = select(documents.c.site_id, func.count()).where(
        documents.c.site_id.in_(ids), documents.c.content.is_not(None)
    )
    counts = {row[0]: row[1] for row in connection.execute(current.group_by("site_id"))}
    starts = select(urls.c.id, urls.c.detail, hosts.c.problem).where(
        urls.c.host_id == hosts.c.id, urls.c.id.in_([url_hash(row.start) for row in rows])
    )
    problems = {row.id: row.problem or row.detail for row in connection.execute(starts)}
    return [
        Site(
            **{name: row._mapping[name] for name in Site.model_fields if name in sites.c},
            added=datetime.fromtimestamp(row.added_at, UTC),
            documents=counts.get(row.id, 0),
            urls=Progress(**states[row.id]),
            problem=problems.get(url_hash(row.start)) if row.kind == "crawl" else None,
        )
        for row in rows
    ]
