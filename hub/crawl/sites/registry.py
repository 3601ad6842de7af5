"""Sites: adding, changing and removing them, and how each is getting on."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import Connection, delete, func, select

from hushfind.errors import InputError, NotFoundError
from hushfind.hub.crawl import scope
from hushfind.hub.crawl.frontier import hosts, url_queue
from hushfind.hub.crawl.ingest import folders, takedown
from hushfind.hub.crawl.sites import handover, options
from hushfind.hub.crawl.sites.progress import describe
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.importer import default_label
from hushfind.hub.documents.lookup import IS_TEXT, not_found, stored_url
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.meaning import editions
from hushfind.hub.storage.database import Database, Values, add, change, drop, fetch_all, get
from hushfind.sql.tables import (
    SiteRow,
    documents,
    doubts,
    leases,
    links,
    outages,
    showings,
    sites,
    unfollowed,
    urls,
    versions,
)
from hushfind.urls import origin, url_hash
from hushfind.wire.site_options import NARROWING, NewSite, Preview, SiteOptions
from hushfind.wire.sites import Site

DEFAULT_DELAY_SECONDS = 1.0

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
PRIVATE = (sites.c.kind == "folder") | sites.c.private_origin.is_not(None)
_IS_LIST = urls.c.role.in_(["list", "guess"])


class _Place(NamedTuple):
    """Where a source leads. Only a web site that is new has its addresses looked up."""

    kind: str
    source: str
    addresses: list[Address]

    @property
    def is_private(self) -> bool:
        return self.kind == "folder" or not all(address.is_global for address in self.addresses)


class _RollbackError(Exception):
    """Ends a transaction whose changes are not to be kept."""


@dataclass
class Sites:
    """The operator's side of the frontier. A request is one transaction, kept whole or refused."""

    _database: Database
    _doc_store: DocumentStore
    _check_may_hold: Callable[[str], None]
    _proxied: bool
    _clock: Callable[[], float]

    async def add(self, new: NewSite) -> Site:
        """Add a site and queue its start URL. One that is known takes the options."""
        place = await self._locate(new.source)
        return await self.get(await self._database.write(self._add, place, new))

    async def change(self, site_id: int, given: SiteOptions) -> Site:
        """Set the options that are given."""
        await self._database.write(self._change, site_id, given)
        return await self.get(site_id)

    async def preview_add(self, new: NewSite) -> Preview:
        """Say what `add` would remove, or refuse what it would."""
        place = await self._locate(new.source)
        return await self._dry_run(lambda connection: self._place(connection, place, new))

    async def preview_change(self, site_id: int, given: SiteOptions) -> Preview:
        """Say what `change` would remove, or refuse what it would."""
        return await self._dry_run(lambda connection: self._change(connection, site_id, given))

    async def require(self, site_id: int) -> SiteRow:
        """Return a site's row, or raise `NotFoundError`."""
        return await self._database.read(_require, site_id)

    async def recrawl(self, site_id: int) -> Site:
        """Make every URL of a site due now, and its robots.txt too."""
        await self._database.write(_recrawl, site_id)
        return await self.get(site_id)

    async def remove(self, site_id: int) -> None:
        """Delete a site's rows. Its files are the change detector's to delete."""
        await self._database.write(_remove, site_id)

    async def delete_document(self, url: str) -> None:
        """Remove one document at a program's request."""
        if not await self._database.write(takedown.remove, self._doc_store, stored_url(url)):
            raise not_found(url)

    async def private_sources(self) -> list[str]:
        """Return the folders, and the sites at addresses that are not public."""
        query = select(sites.c.source).where(PRIVATE)
        # As a write, so that it waits for a site that is being added.
        return await self._database.write(lambda connection: list(connection.scalars(query)))

    async def get(self, site_id: int) -> Site:
        """Return one site."""
        row = await self._database.read(_require, site_id)
        return (await self._database.read(describe, [row], self._clock()))[0]

    async def all(self) -> list[Site]:
        """Return every site, oldest first."""
        rows = await self._database.rows(select(sites).order_by(sites.c.id), SiteRow)
        return await self._database.read(describe, rows, self._clock())

    async def _locate(self, source: str) -> _Place:
        try:
            if folder := await asyncio.to_thread(folders.named_folder, source):
                return _Place("folder", str(folder), [])
            if re.match(r"\s*(~|\.\.?([/\\]|$))", source):
                raise InputError(
                    "Write a folder's full path on the hub's machine, without ~ or a leading dot, "
                    "like /srv/papers."
                )
            start = scope.start_url(source)
            if await self._database.read(_find, "crawl", start):
                return _Place("crawl", start, [])
            host = urlsplit(start).hostname or ""
            return _Place("crawl", start, await look_up(host, self._proxied))
        except InputError as error:
            raise InputError(f"source: {error}") from None

    async def _dry_run(self, work: Callable[[Connection], object]) -> Preview:
        """Do some work in a transaction that is rolled back, and count the documents it removed."""
        count, removed = select(func.count()).select_from(documents).where(IS_TEXT), 0

        def attempt(connection: Connection) -> None:
            nonlocal removed
            before = connection.execute(count).scalar_one()
            work(connection)
            removed = before - connection.execute(count).scalar_one()
            raise _RollbackError

        with suppress(_RollbackError):
            await self._database.write(attempt)
        return Preview(removed=removed)

    def _add(self, connection: Connection, place: _Place, new: NewSite) -> int:
        is_known = _find(connection, place.kind, place.source)
        site_id = self._place(connection, place, new)
        if place.is_private and not is_known:
            self._check_may_hold(place.source)  # Last, as it makes the hub ask for tokens.
        return site_id

    def _place(self, connection: Connection, place: _Place, new: NewSite) -> int:
        now, known = self._clock(), _find(connection, place.kind, place.source)
        create = _create_folder if place.kind == "folder" else _create_crawl
        site_id = known or create(connection, place, now)
        before = _require(connection, site_id)
        options.apply(connection, self._doc_store, before, new, now, adding=True)
        site = _require(connection, site_id)
        if site.kind == "folder":
            folders.rescan(connection, site)
        else:
            handover.take_pages(connection, self._doc_store, site)
        return site_id

    def _change(self, connection: Connection, site_id: int, given: SiteOptions) -> None:
        site = _require(connection, site_id)
        if site.kind == "crawl" and any(getattr(given, name) is not None for name in NARROWING):
            handover.take_pages(connection, self._doc_store, site)
        options.apply(connection, self._doc_store, site, given, self._clock())


def _create_folder(connection: Connection, place: _Place, now: float) -> int:
    folder = Path(place.source)
    label = folder.name.encode(errors="replace").decode().replace('"', "")[:200]
    named: Values = {"kind": "folder", "source": place.source, "label": label, "added_at": now}
    site_id = add(connection, sites, start="", scope="", **named)
    root = folders.root_url(site_id, folder)
    change(connection, sites, site_id, start=root, scope=root)
    _queue_start(connection, site_id, root)
    return site_id


def _create_crawl(connection: Connection, place: _Place, now: float) -> int:
    start, covered = place.source, scope.default_scope(place.source)
    unpaced = place.addresses and all(address.is_loopback for address in place.addresses)
    site_id = add(
        connection,
        sites,
        kind="crawl",
        source=start,
        start=start,
        scope=covered,
        label=default_label(covered),
        private_origin=origin(start) if place.is_private else None,
        delay_seconds=0 if unpaced else DEFAULT_DELAY_SECONDS,
        url_count=1,
        added_at=now,
    )
    _queue_start(connection, site_id, start)
    # Another site may have read this host's sitemaps without keeping this one's pages.
    lists = (urls.c.host_id == url_hash(origin(start))) & _IS_LIST
    url_queue.make_due(connection, lists, **url_queue.AFRESH)
    hosts.wake(connection, site_id)
    return site_id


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
        url_queue.forget_image(connection, known)
    url_queue.insert_new(connection, site_id, {url_id(start): {"url": start}}, depth=0)
    # Another site may have found this page first, without following all its links.
    url_queue.disown_leases(connection, url_id(start))
    afresh = url_queue.REQUEUED | url_queue.AFRESH
    afresh.update(reason=None, detail=None)
    change(connection, urls, url_id(start), site_id=site_id, depth=0, **afresh)


def _remove(connection: Connection, site_id: int) -> None:
    gone = _require(connection, site_id)
    handover.give_documents_back(connection, gone)
    of_site = select(documents.c.id).where(documents.c.site_id == site_id)
    # A document that a narrower site took over has earlier versions in this one's store.
    own_versions = delete(versions).filter_by(site_id=site_id)
    connection.execute(own_versions.where(versions.c.document_id.not_in(of_site)))
    if connection.execute(delete(versions).where(versions.c.document_id.in_(of_site))).rowcount:
        editions.forget(connection)
    for table in (documents, urls, links, unfollowed, showings, doubts, outages, leases):
        connection.execute(delete(table).filter_by(site_id=site_id))
    drop(connection, sites, site_id)
    hosts.forget_unused(connection)
    for other in fetch_all(connection, select(sites).filter_by(kind="crawl"), SiteRow):
        # A page in two scopes belonged to this site alone. The other must find it again.
        if gone.kind == "crawl" and origin(other.scope) == origin(gone.scope):
            _queue_start(connection, other.id, other.start)
            _recrawl(connection, other.id, **url_queue.AFRESH)


def _find(connection: Connection, kind: str, start: str) -> int | None:
    named = (sites.c.source == start) | (sites.c.start == start)
    rows = fetch_all(connection, select(sites).where(sites.c.kind == kind, named), SiteRow)
    # MySQL compares text without regard to case.
    return next((row.id for row in rows if start in (row.source, row.start)), None)


def _require(connection: Connection, site_id: int) -> SiteRow:
    if row := get(connection, sites, site_id):
        return row
    raise NotFoundError(f"There is no site {site_id}. See `hushfind site list`.")


def _recrawl(connection: Connection, site_id: int, /, **values: Any) -> None:
    if (site := _require(connection, site_id)).kind == "folder":
        folders.rescan(connection, site, retrying=True)
        return
    if site.kind == "import":
        raise InputError(f"{site.label} was imported, and is never fetched. Import it again.")
    url_queue.make_site_due(connection, site_id, **values)
    # Another site on its host may own the sitemaps, and pages that both cover.
    shared = _IS_LIST | urls.c.url.startswith(site.scope, autoescape=True)
    neighbours = (urls.c.host_id == url_hash(origin(site.scope))) & (urls.c.site_id != site_id)
    url_queue.make_due(connection, neighbours, shared)
    hosts.wake(connection, site_id)
