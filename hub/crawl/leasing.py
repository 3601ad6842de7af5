"""Leases URLs to workers, in the order that `frontier/next_urls.py` chooses, and takes them back.

robots.txt is leased before a host's pages. A paced host has one download in flight across all
workers, and its pause starts when that ends. No lease expires because the hub was down, asleep or
unable to write. One that does expire costs its URL an attempt only if the one before did too.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from hushfind.errors import HushfindError, UnavailableError
from hushfind.hub.crawl import reconversion, templates, upgrade
from hushfind.hub.crawl.capabilities import Capabilities
from hushfind.hub.crawl.frontier import next_urls, url_queue
from hushfind.hub.crawl.frontier.hosts import rules
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import forbidden, images, inner_files
from hushfind.hub.crawl.ingest.visits import Visits
from hushfind.hub.jobs.clock import SteadyClock, Timekeeper
from hushfind.hub.limits import DEFAULT_LIMITS, Limits
from hushfind.hub.storage.database import Database, Values, change, fetch_all, get, one
from hushfind.hub.storage.write_behind import drop_later
from hushfind.sql.tables import (
    HostRow,
    LeaseRow,
    LiveDocumentRow,
    SiteRow,
    UrlRow,
    hosts,
    leases,
    purged,
    sites,
    urls,
)
from hushfind.urls import origin
from hushfind.wire.work import Failure, Kind, Lease, LeaseRequest, LeaseUpdate

LOCAL = 0  # The id of the worker on the hub's machine.
POLL_SECONDS = 1.0
SLEEP_SECONDS = 20
WAKING_SECONDS = 90  # Longer than a download's deadline.

_EXPIRED = Failure(
    reason="lease-expired", detail="A worker took this URL and never reported.", retry=True
)
_ADD = leases.insert()
_TAKE = update(urls).where(urls.c.id.in_(bindparam("ids", expanding=True)))
_TAKE = _TAKE.values(state=State.LEASED, revisit_at=None)
_EXPIRING = select(leases).where(leases.c.expires_at <= bindparam("now"))
_PURGED = select(purged.c.id).where(purged.c.id.in_(bindparam("ids", expanding=True)))
_REQUEUE_DUE = update(urls).where(urls.c.state == State.WAITING, urls.c.due_at <= bindparam("now"))
_REQUEUE_DUE = _REQUEUE_DUE.values(state=State.QUEUED)


class Leasing:
    """The frontier as workers see it."""

    def __init__(
        self,
        database: Database,
        visits: Visits,
        capabilities: Capabilities,
        clock: Callable[[], float],
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._database, self._capabilities, self._clock = database, capabilities, clock
        self._visits, self._limits = visits, limits
        self._woken = asyncio.Event()
        self._expired_at = self._woken_at = self._failed_at = 0.0
        self._timekeeper, self._steady = Timekeeper(database, clock), SteadyClock(clock)
        self._machine_time = SteadyClock(lambda: time.time())
        self._awake_at = self._machine_time()
        self._closed = False
        self.has_room: Callable[[], bool] = lambda: True  # For what a lease would bring.

    async def open(self) -> None:
        """Give the workers that outlived the last hub a moment to renew their leases."""
        await self._timekeeper.follow()
        await self._database.write(upgrade.follow_release, self._visits.doc_store)
        grace = update(leases).values(expires_at=self._clock() + self._limits.restart_grace_seconds)
        await self._database.write(lambda connection: connection.execute(grace))

    def close(self) -> None:
        """Let waiting workers go."""
        self._closed = True
        self.wake()

    def wake(self) -> None:
        """Say that there may be new work."""
        self._woken.set()
        self._woken = asyncio.Event()

    async def lease(self, request: LeaseRequest, worker: int) -> list[Lease]:
        """Return leases, waiting for the first if asked. Only the `LOCAL` worker gets folders."""
        self._capabilities.saw(request, worker == LOCAL)
        deadline = time.monotonic() + request.wait_seconds
        while not self._closed:
            woken = self._woken
            with self._failure_noted():
                await self._timekeeper.follow()
                granted, idle_seconds = await self._database.write(self._grant, request, worker)
            if granted or time.monotonic() >= deadline:
                return granted
            if request.ocr:  # It can wait, and need not be woken by every page.
                await asyncio.sleep(POLL_SECONDS / 2)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(min(idle_seconds, deadline - time.monotonic())):
                    await woken.wait()
        return []

    async def update(self, given: LeaseUpdate) -> None:
        """Renew leases, free their hosts, or take them back."""
        with self._failure_noted():
            await self._database.write(self._update, given)
        self.wake()

    def end(self, connection: Connection, lease: LeaseRow) -> None:
        """Close a lease. The caller says what becomes of its URL."""
        drop_later(connection, leases, lease.id)
        self._free_host(connection, lease)
        self._capabilities.forget(lease.id)
        if lease.kind == "convert":
            reconversion.resume(connection, lease.url_id)

    async def is_busy(self) -> bool:
        """Say whether anything is leased, or is due and some worker can do it."""
        can = self._capabilities.can
        states = [State.QUEUED] + [State.OCR] * can("ocr") + [State.BROWSER] * can("browser")
        local = can("folder")
        # In this order, as the end of a conversion can queue a URL.
        if await self._database.read(reconversion.count_left, local):
            return True
        return await self._database.read(next_urls.is_busy, states, local, self._clock())

    async def keep_time(self) -> None:
        """Note the time. Call it every `POLL_SECONDS`: a gap shows that the machine slept."""
        self.has_just_woken()
        with suppress(HushfindError):  # The jobs that need the tables say why they fail.
            await self._timekeeper.follow()

    def has_just_woken(self) -> bool:
        """Say whether work that was under way may have been cut off by this machine's sleep."""
        now, before = self._machine_time(), self._awake_at
        self._awake_at = now
        if now - before > SLEEP_SECONDS:
            self._woken_at = now
        return now - self._woken_at < WAKING_SECONDS

    @contextmanager
    def _failure_noted(self) -> Iterator[None]:
        """While the tables cannot be written, no worker can renew a lease."""
        try:
            yield
        except UnavailableError:
            self._failed_at = self._steady()
            raise

    def _update(self, connection: Connection, given: LeaseUpdate) -> None:
        def named(keys: Iterable[str]) -> Iterator[LeaseRow]:
            return filter(None, (get(connection, leases, key) for key in keys))

        for key in given.renew:
            change(connection, leases, key, expires_at=self._clock() + self._limits.lease_seconds)
        for lease in named(given.pages_read):
            self._capabilities.note_pages(lease.id, given.pages_read[lease.id])
        for lease in named(given.downloaded):
            self._free_host(connection, lease)
            change(connection, leases, lease.id, holds_host=False)
        for lease in named(given.release):
            self.end(connection, lease)
            if lease.kind != "convert":
                state = State.OCR if lease.kind == "ocr" else State.QUEUED
                change(connection, urls, lease.url_id, state=state)

    def _free_host(self, connection: Connection, lease: LeaseRow) -> None:
        if lease.holds_host:
            before = one(connection, hosts, lease.host_id).free_at
            free_at = max(before, self._clock() + lease.pause_seconds)
            change(connection, hosts, lease.host_id, free_at=free_at)

    def _grant(
        self, connection: Connection, request: LeaseRequest, worker: int
    ) -> tuple[list[Lease], float]:
        """Return new leases, and how long it may be until there are more."""
        if not self.has_room():
            return [], POLL_SECONDS
        now, local = self._clock(), worker == LOCAL
        if abs(now - self._expired_at) >= POLL_SECONDS / 2:
            self._expire_and_requeue(connection, now)
        if request.ocr:
            scans = next_urls.next_scans(connection, request.count, local)
            opening = ((one(connection, sites, r.site_id), r.host_id, r) for r in scans)
            return [self._open(connection, worker, s, h, [(r, "ocr")])[0] for s, h, r in opening], 0
        states = [State.BROWSER, State.QUEUED] if request.browser else [State.QUEUED]
        candidates = next_urls.open_hosts(connection, states, local, now)
        ready = [host for host in candidates if host.free_at <= now][: request.count]
        granted: list[Lease] = []
        for turn, host in enumerate(ready):
            share = (request.count - len(granted)) // (len(ready) - turn)
            rows = next_urls.next_urls(connection, host, states, share, now)
            granted += self._grant_from(connection, worker, host, rows, now)
        if not granted:
            outdated = reconversion.next_documents(connection, worker, request.count, local)
            granted = [self._open_conversion(connection, worker, row) for row in outdated]
        return granted, max(0, min([POLL_SECONDS, *(host.free_at - now for host in candidates)]))

    def _expire_and_requeue(self, connection: Connection, now: float) -> None:
        """Expire leases, and queue or place what has waited long enough."""
        self._expired_at, grace = now, self._limits.restart_grace_seconds
        for lease in fetch_all(connection, _EXPIRING, LeaseRow, now=now):
            if self.has_just_woken() or self._steady() < self._failed_at + grace:
                change(connection, leases, lease.id, expires_at=now + grace)
                continue
            self.end(connection, lease)
            if lease.kind == "convert":
                reconversion.note_failure(connection, lease)
            elif url := get(connection, urls, lease.url_id):
                _expire(connection, url, lease.kind == "ocr", now)
        connection.execute(_REQUEUE_DUE, {"now": now})
        self._visits.deduplicator.release_held(connection, now)

    def _grant_from(
        self, connection: Connection, worker: int, host: HostRow, rows: list[UrlRow], now: float
    ) -> list[Lease]:
        site = one(connection, sites, rows[0].site_id)
        rows = [row for row in rows if row.site_id == site.id]
        if site.paused:
            due = urls.c.state.in_([State.QUEUED, State.BROWSER]) | (urls.c.revisit_at <= now)
            parked = update(urls).where(urls.c.site_id == site.id, due)
            connection.execute(parked.values(state=State.PAUSED, revisit_at=None))
            return []
        change(connection, hosts, host.id, leased_at=now, revisits_next=rows[0].revisit_at is None)
        for row in rows:
            if row.container_id:
                inner_files.read_container_again(connection, row)
        rows = _unless_purged(connection, [row for row in rows if not row.container_id])
        if outdated := reconversion.outdated_among(connection, [row.id for row in rows]):
            return self._convert_first(connection, worker, outdated)
        lease = partial(self._open, connection, worker, site, host.id)
        if host.is_folder:
            return lease([(row, "folder" if row.url == site.start else "file") for row in rows])
        pause_seconds = max(site.delay_seconds, host.crawl_delay_seconds, host.slowdown_seconds)
        if host.robots_due_at <= now:
            return lease([(None, "robots")], pause_seconds)
        allowed = self._allowed(connection, host, rows, now)
        wanted = allowed[:1] if pause_seconds else allowed
        return lease([(r, "image" if r.role == "image" else "page") for r in wanted], pause_seconds)

    def _convert_first(
        self, connection: Connection, worker: int, outdated: list[LiveDocumentRow]
    ) -> list[Lease]:
        """Have URLs that are due wait until their documents have been converted again."""
        for row in outdated:
            change(connection, urls, row.url_hash, state=State.LEASED, revisit_at=None)
        free = (row for row in outdated if not reconversion.is_leased(connection, row.url_hash))
        return [self._open_conversion(connection, worker, row) for row in free]

    def _open_conversion(self, connection: Connection, worker: int, row: LiveDocumentRow) -> Lease:
        site, url = one(connection, sites, row.site_id), get(connection, urls, row.url_hash)
        lease = _lease(worker, site, url.url if url else row.url, "convert")
        lease.link_text = url.link_text if url else None
        reconversion.describe_original(connection, lease, row.url_hash)
        connection.execute(_ADD, self._row(lease, site.id, url.host_id if url else 0, row.url_hash))
        return lease

    def _open(
        self,
        connection: Connection,
        worker: int,
        site: SiteRow,
        host_id: int,
        work: list[tuple[UrlRow | None, Kind]],
        pause_seconds: float = 0,
    ) -> list[Lease]:
        """Lease some URLs of one host, in two statements for them all."""
        granted, rows = [], []
        for url, kind in work:
            lease = self._describe(connection, worker, site, host_id, url, kind, pause_seconds)
            granted.append(lease)
            rows.append(self._row(lease, site.id, host_id, url.id if url else None))
        if rows:
            connection.execute(_ADD, rows)
            connection.execute(_TAKE, {"ids": [url.id for url, _ in work if url]})
        return granted

    def _describe(
        self,
        connection: Connection,
        worker: int,
        site: SiteRow,
        host_id: int,
        url: UrlRow | None,
        kind: Kind,
        pause_seconds: float,
    ) -> Lease:
        address = (
            (url.latest_url or url.url)
            if url
            else f"{one(connection, hosts, host_id).origin}/robots.txt"
        )
        lease = _lease(
            worker,
            site,
            address,
            kind,
            paced=pause_seconds > 0,
            pause_seconds=pause_seconds,
            max_pages=site.max_pages,
            private_origin=site.private_origin if site.private_origin == origin(address) else None,
            folder=site.source if kind in ("folder", "file") else None,
            link_text=url.link_text if url else None,
            showing=images.showing(connection, url.id) if url and kind == "image" else None,
            screenshot=site.screenshots,
            etag=url.etag if url else None,
            last_modified=url.last_modified if url else None,
            ca_certificate=site.ca_certificate or None,
        )
        if url and kind == "ocr":
            reconversion.describe_original(connection, lease, url.id)
        if url and kind == "page":
            templates.inform(lease, site, url, self._capabilities.can("browser"), self._clock())
        return lease

    def _row(self, lease: Lease, site_id: int, host_id: int, url_id: int | None) -> Values:
        return {
            "id": lease.id,
            "kind": lease.kind,
            "site_id": site_id,
            "host_id": host_id,
            "url_id": url_id,
            "holds_host": lease.paced or not url_id,
            "pause_seconds": lease.pause_seconds,
            "opened_at": self._clock(),
            "expires_at": self._clock() + self._limits.lease_seconds,
        }

    def _allowed(
        self, connection: Connection, host: HostRow, rows: list[UrlRow], now: float
    ) -> list[UrlRow]:
        robots = rules(one(connection, hosts, host.id).robots)
        allowed = []
        for row in rows:
            if robots.allows(row.latest_url or row.url):
                allowed.append(row)
            else:
                forbidden.skip(connection, row, now)
        return allowed


def _lease(worker: int, site: SiteRow, address: str, kind: Kind, **fields: Any) -> Lease:
    """Return a new lease, with the site's options for converting."""
    return Lease(
        id=f"{worker}-{secrets.token_hex(11)}",
        url=address,
        kind=kind,
        languages=site.languages,
        ignore_selectors=site.ignore_selectors,
        render=site.render,
        **fields,
    )


def holder(lease: str) -> int | None:
    """Return the worker that a lease was given to, whose id its own begins with."""
    worker = lease.partition("-")[0]
    return int(worker) if worker.isascii() and worker.isdigit() else None


def _expire(connection: Connection, url: UrlRow, reading: bool, now: float) -> None:
    """Workers die of many things. A URL is suspected only when that happens twice in a row."""
    if url.reason == _EXPIRED.reason:
        url_queue.fail(connection, url, _EXPIRED, now, reading, due_at=now)
    else:
        state = State.OCR if reading else State.QUEUED
        url_queue.settle(connection, url, state, _EXPIRED, **url_queue.UNCONDITIONAL)


def _unless_purged(connection: Connection, rows: list[UrlRow]) -> list[UrlRow]:
    kept_out = set(connection.scalars(_PURGED, {"ids": [row.id for row in rows]}))
    for row in rows:
        if row.id in kept_out:
            url_queue.settle(connection, row, State.SKIPPED, url_queue.PURGED)
    return [row for row in rows if row.id not in kept_out]
