"""Hands URLs to workers: shallowest first, then fewest attempts, taking hosts in turn.

robots.txt is leased before a host's pages. A paced host has one download in flight across all
workers, and its pause starts when that ends. A lease that expires costs its URL an attempt.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy import Connection, bindparam, exists, or_, select, update

from hushfind.hub import frontier
from hushfind.hub.database import Database, Record, add, change, drop, get, one
from hushfind.hub.frontier import State
from hushfind.hub.robots import rules
from hushfind.sql.tables import hosts, leases, sites, urls
from hushfind.wire.work import LEASE_SECONDS, Failure, Lease, LeaseUpdate

RESTART_GRACE_SECONDS = 12  # Workers renew more often than this.
POLL_SECONDS = 1.0

_DISALLOWED = Failure(reason="robots", detail="The site's robots.txt does not allow this URL.")
_EXPIRED = Failure(
    reason="lease-expired", detail="A worker took this URL and never reported.", retry=True
)
_HAS_WORK = exists().where(urls.c.host_id == hosts.c.id, urls.c.state == State.QUEUED)
_IS_HELD = exists().where(leases.c.host_id == hosts.c.id, leases.c.holds_host)
_OPEN_HOSTS = select(*(column for column in hosts.c if column.name != "robots"))
_OPEN_HOSTS = _OPEN_HOSTS.where(_HAS_WORK, ~_IS_HELD).order_by(hosts.c.leased_at)
_NEXT_URLS = select(urls).where(urls.c.host_id == bindparam("host"), urls.c.state == State.QUEUED)
_NEXT_URLS = _NEXT_URLS.order_by(urls.c.depth, urls.c.attempts).limit(bindparam("count"))
_IS_BUSY = select(
    or_(
        exists(select(leases.c.id)),
        exists(
            select(hosts.c.id).where(
                _HAS_WORK, or_(hosts.c.failures == 0, hosts.c.free_at <= bindparam("now"))
            )
        ),
        exists().where(urls.c.state == State.WAITING, urls.c.due_at <= bindparam("now")),
    )
)


class Leasing:
    """The frontier as workers see it."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock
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

    async def lease(self, count: int, wait_seconds: float = 0) -> list[Lease]:
        """Return up to `count` leases, waiting for the first if need be."""
        deadline = time.monotonic() + wait_seconds
        while not self._closed:
            news = self._news
            granted, idle_seconds = await self._database.write(self._grant, count)
            if granted or time.monotonic() >= deadline:
                return granted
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

    async def is_busy(self) -> bool:
        """Say whether anything is due or leased. A host that is resting after failures is not."""
        now = {"now": self._clock()}
        return bool(await self._database.read(lambda connection: connection.scalar(_IS_BUSY, now)))

    def _update(self, connection: Connection, news: LeaseUpdate) -> None:
        for key in news.renew:
            change(connection, leases, key, expires_at=self._clock() + LEASE_SECONDS)
        for lease in filter(None, (get(connection, leases, key) for key in news.downloaded)):
            self._free_host(connection, lease)
            change(connection, leases, lease.id, holds_host=False)
        for lease in filter(None, (get(connection, leases, key) for key in news.release)):
            self.end(connection, lease)
            change(connection, urls, lease.url_id, state=State.QUEUED)

    def _free_host(self, connection: Connection, lease: Record) -> None:
        if lease.holds_host:
            change(connection, hosts, lease.host_id, free_at=self._clock() + lease.pause_seconds)

    def _grant(self, connection: Connection, count: int) -> tuple[list[Lease], float]:
        """Return new leases, and how long it may be until there are more."""
        now = self._clock()
        if abs(now - self._tidied_at) >= POLL_SECONDS / 2:
            self._tidy(connection, now)
        candidates = connection.execute(_OPEN_HOSTS).all()
        ready = [host for host in candidates if host.free_at <= now][:count]
        granted: list[Lease] = []
        for turn, host in enumerate(ready):
            share = (count - len(granted)) // (len(ready) - turn)
            granted += self._grant_from(connection, host, share, now)
        return granted, max(0, min([POLL_SECONDS, *(host.free_at - now for host in candidates)]))

    def _tidy(self, connection: Connection, now: float) -> None:
        """Expire leases, and queue what has waited long enough."""
        self._tidied_at = now
        expired = connection.execute(select(leases).where(leases.c.expires_at <= now))
        for lease in expired.all():
            self.end(connection, lease)
            if url := get(connection, urls, lease.url_id):
                frontier.fail(connection, url, _EXPIRED, now=0)
        due = update(urls).where(urls.c.state == State.WAITING, urls.c.due_at <= now)
        connection.execute(due.values(state=State.QUEUED))

    def _grant_from(
        self, connection: Connection, host: Record, share: int, now: float
    ) -> list[Lease]:
        rows = connection.execute(_NEXT_URLS, {"host": host.id, "count": share}).all()
        site = one(connection, sites, rows[0].site_id)
        if site.paused:
            parked = update(urls).filter_by(site_id=site.id, state=State.QUEUED)
            connection.execute(parked.values(state=State.PAUSED))
            return []
        pause_seconds = max(site.delay_seconds, host.crawl_delay_seconds)
        if host.robots_due_at <= now:
            wanted: Sequence[Record | None] = [None]
        else:
            own = [row for row in rows if row.site_id == site.id]
            wanted = (self._allowed(connection, host, own, now))[: 1 if pause_seconds else None]
        if wanted:
            change(connection, hosts, host.id, leased_at=now)
        return [self._open(connection, site, host, url, pause_seconds) for url in wanted]

    def _open(
        self,
        connection: Connection,
        site: Record,
        host: Record,
        url: Record | None,
        pause_seconds: float,
    ) -> Lease:
        """Lease a URL, or with none the host's robots.txt."""
        lease = Lease(
            id=secrets.token_hex(16),
            url=url.url if url else f"{host.origin}/robots.txt",
            kind="page" if url else "robots",
            paced=pause_seconds > 0,
            private_origin=site.private_origin if site.private_origin == host.origin else None,
        )
        add(
            connection,
            leases,
            id=lease.id,
            site_id=site.id,
            host_id=host.id,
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
