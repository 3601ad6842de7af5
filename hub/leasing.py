"""Hands URLs to workers: shallowest first, then fewest attempts, taking hosts in turn.

robots.txt is leased before a host's pages. A paced host has one download in flight across all
workers, and its pause starts when that ends. A lease that expires costs its URL an attempt.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from sqlalchemy import Boolean, Connection, bindparam, exists, or_, select, update

from hushfind.hub import frontier
from hushfind.hub.database import Database, Record, add, change, drop, get, one
from hushfind.hub.fleet import Fleet
from hushfind.hub.frontier import State
from hushfind.hub.robots import rules
from hushfind.sql.tables import hosts, leases, sites, urls
from hushfind.urls import origin
from hushfind.wire.work import LEASE_SECONDS, Failure, Kind, Lease, LeaseRequest, LeaseUpdate

RESTART_GRACE_SECONDS = 12  # Workers renew more often than this.
POLL_SECONDS = 1.0

_DISALLOWED = Failure(reason="robots", detail="The site's robots.txt does not allow this URL.")
_EXPIRED = Failure(
    reason="lease-expired", detail="A worker took this URL and never reported.", retry=True
)
_IN_STATES = urls.c.state.in_(bindparam("states", expanding=True))
_HAS_WORK = exists().where(urls.c.host_id == hosts.c.id, _IN_STATES)
_REACHABLE = or_(~hosts.c.is_folder, bindparam("local", type_=Boolean))
_IS_HELD = exists().where(leases.c.host_id == hosts.c.id, leases.c.holds_host)
_OPEN_HOSTS = select(*(column for column in hosts.c if column.name != "robots"))
_OPEN_HOSTS = _OPEN_HOSTS.where(_REACHABLE, _HAS_WORK, ~_IS_HELD).order_by(hosts.c.leased_at)
_NEXT_URLS = select(urls).filter_by(host_id=bindparam("host"), state=bindparam("state"))
_NEXT_URLS = _NEXT_URLS.order_by(urls.c.depth, urls.c.attempts).limit(bindparam("count"))
_UNPAUSED = urls.c.site_id.in_(select(sites.c.id).where(~sites.c.paused))
_SLEEPING = urls.c.state.in_([State.WAITING, State.RESTING])
_WORKING = or_(hosts.c.failures == 0, hosts.c.free_at <= bindparam("now"))
_IS_BUSY = select(
    or_(
        exists(select(leases.c.id)),
        exists(select(hosts.c.id).where(_REACHABLE, _WORKING, _HAS_WORK.where(_UNPAUSED))),
        exists().where(_SLEEPING, urls.c.due_at <= bindparam("now")),
    )
)


class Leasing:
    """The frontier as workers see it."""

    def __init__(self, database: Database, fleet: Fleet, clock: Callable[[], float]) -> None:
        self._database, self._fleet, self._clock = database, fleet, clock
        self._news = asyncio.Event()
        self._tidied_at = 0.0
        self._closed = False

    async def open(self) -> None:
        """Give the workers that outlived the last hub a moment to renew their leases."""
        grace = update(leases).values(expires_at=self._clock() + RESTART_GRACE_SECONDS)
        await self._database.write(lambda connection: connection.execute(grace))

    def close(self) -> None:
        """Let waiting workers go."""
        self._closed = True
        self.wake()

    def wake(self) -> None:
        """Say that there may be new work."""
        self._news.set()
        self._news = asyncio.Event()

    async def lease(self, request: LeaseRequest, local: bool = False) -> list[Lease]:
        """Return leases, waiting for the first if asked. Only a `local` worker gets folders."""
        self._fleet.saw(request, local)
        deadline = time.monotonic() + request.wait_seconds
        while not self._closed:
            news = self._news
            granted, idle_seconds = await self._database.write(self._grant, request, local)
            if granted or time.monotonic() >= deadline:
                return granted
            if request.ocr:  # It can wait, and need not be woken by every page.
                await asyncio.sleep(POLL_SECONDS / 2)
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), min(idle_seconds, deadline - time.monotonic()))
        return []

    async def update(self, news: LeaseUpdate) -> None:
        """Renew leases, free their hosts, or take them back."""
        await self._database.write(self._update, news)
        self.wake()

    def end(self, connection: Connection, lease: Record) -> None:
        """Close a lease. The caller says what becomes of its URL."""
        drop(connection, leases, lease.id)
        self._free_host(connection, lease)
        self._fleet.forget(lease.id)

    async def is_busy(self) -> bool:
        """Say whether anything is leased, or is due and some worker can do it.

        A host that is resting after failures is not due.
        """
        can = self._fleet.can
        extra = [State.OCR] * can("ocr") + [State.BROWSER] * can("browser")
        values = {"now": self._clock(), "local": can("folder"), "states": [State.QUEUED, *extra]}
        return bool(
            await self._database.read(lambda connection: connection.scalar(_IS_BUSY, values))
        )

    def _update(self, connection: Connection, news: LeaseUpdate) -> None:
        def named(keys: Iterable[str]) -> Iterator[Record]:
            return filter(None, (get(connection, leases, key) for key in keys))

        for key in news.renew:
            change(connection, leases, key, expires_at=self._clock() + LEASE_SECONDS)
        for lease in named(news.pages_read):
            self._fleet.note_pages(lease.id, news.pages_read[lease.id])
        for lease in named(news.downloaded):
            self._free_host(connection, lease)
            change(connection, leases, lease.id, holds_host=False)
        for lease in named(news.release):
            self.end(connection, lease)
            state = State.OCR if lease.kind == "ocr" else State.QUEUED
            change(connection, urls, lease.url_id, state=state)

    def _free_host(self, connection: Connection, lease: Record) -> None:
        if lease.holds_host:
            change(connection, hosts, lease.host_id, free_at=self._clock() + lease.pause_seconds)

    def _grant(
        self, connection: Connection, request: LeaseRequest, local: bool
    ) -> tuple[list[Lease], float]:
        """Return new leases, and how long it may be until there are more."""
        now = self._clock()
        if abs(now - self._tidied_at) >= POLL_SECONDS / 2:
            self._tidy(connection, now)
        if request.ocr:
            return self._grant_scans(connection, request.count, local), 0
        states = [State.BROWSER, State.QUEUED] if request.browser else [State.QUEUED]
        candidates = connection.execute(_OPEN_HOSTS, {"states": states, "local": local}).all()
        ready = [host for host in candidates if host.free_at <= now][: request.count]
        granted: list[Lease] = []
        for turn, host in enumerate(ready):
            values = {
                "host": host.id,
                "count": (request.count - len(granted)) // (len(ready) - turn),
            }
            batches = (connection.execute(_NEXT_URLS, values | {"state": s}).all() for s in states)
            granted += self._grant_from(connection, host, next(filter(None, batches)), now)
        return granted, max(0, min([POLL_SECONDS, *(host.free_at - now for host in candidates)]))

    def _grant_scans(self, connection: Connection, count: int, local: bool) -> list[Lease]:
        """The shortest first. A folder's scans wait until its text files have been read."""
        others = urls.alias()
        has_text = exists().where(others.c.site_id == sites.c.id, others.c.state == State.QUEUED)
        open_sites = select(sites.c.id).where(
            ~sites.c.paused, (sites.c.kind != "folder") | (~has_text & local)
        )
        query = select(urls).where(urls.c.state == State.OCR, urls.c.site_id.in_(open_sites))
        rows = connection.execute(
            query.order_by(urls.c.attempts, urls.c.ocr_pages).limit(count)
        ).all()
        return [
            self._open(connection, one(connection, sites, r.site_id), r.host_id, r, "ocr")
            for r in rows
        ]

    def _tidy(self, connection: Connection, now: float) -> None:
        """Expire leases, and queue what has waited long enough."""
        self._tidied_at = now
        expired = connection.execute(select(leases).where(leases.c.expires_at <= now))
        for lease in expired.all():
            self.end(connection, lease)
            if url := get(connection, urls, lease.url_id):
                frontier.fail(connection, url, _EXPIRED, now=0, reading=lease.kind == "ocr")
        due = update(urls).where(_SLEEPING, urls.c.due_at <= now)
        connection.execute(due.values(state=State.QUEUED))

    def _grant_from(
        self, connection: Connection, host: Record, rows: Sequence[Record], now: float
    ) -> list[Lease]:
        site = one(connection, sites, rows[0].site_id)
        if site.paused:
            parked = update(urls).filter_by(site_id=site.id, state=rows[0].state)
            connection.execute(parked.values(state=State.PAUSED))
            return []
        change(connection, hosts, host.id, leased_at=now)
        if host.is_folder:
            kinds: list[Kind] = ["folder" if row.url == site.start else "file" for row in rows]
            return [
                self._open(connection, site, host.id, *each)
                for each in zip(rows, kinds, strict=True)
            ]
        pause_seconds = max(site.delay_seconds, host.crawl_delay_seconds)
        if host.robots_due_at <= now:
            return [self._open(connection, site, host.id, None, "robots", pause_seconds)]
        allowed = self._allowed(connection, host, [r for r in rows if r.site_id == site.id], now)
        wanted = allowed[:1] if pause_seconds else allowed
        return [self._open(connection, site, host.id, row, "page", pause_seconds) for row in wanted]

    def _open(
        self,
        connection: Connection,
        site: Record,
        host_id: int,
        url: Record | None,
        kind: Kind,
        pause_seconds: float = 0,
    ) -> Lease:
        address = url.url if url else f"{one(connection, hosts, host_id).origin}/robots.txt"
        lease = Lease(
            id=secrets.token_hex(16),
            url=address,
            kind=kind,
            paced=pause_seconds > 0,
            private_origin=site.private_origin if site.private_origin == origin(address) else None,
            folder=site.source if kind in ("folder", "file") else None,
            link_text=url.link_text if url else None,
            languages=site.languages,
            render=site.render,
            screenshot=site.screenshots,
        )
        add(
            connection,
            leases,
            id=lease.id,
            kind=kind,
            site_id=site.id,
            host_id=host_id,
            url_id=url and url.id,
            holds_host=lease.paced or not url,
            pause_seconds=pause_seconds,
            expires_at=self._clock() + LEASE_SECONDS,
        )
        if url:
            change(connection, urls, url.id, state=State.LEASED)
        return lease

    def _allowed(
        self, connection: Connection, host: Record, rows: list[Record], now: float
    ) -> list[Record]:
        robots = rules(one(connection, hosts, host.id).robots)
        allowed = []
        for row in rows:
            if robots.allows(row.url):
                allowed.append(row)
            else:
                frontier.fail(connection, row, _DISALLOWED, now)
        return allowed
