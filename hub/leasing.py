"""Hands URLs to workers: shallowest first, then fewest attempts, taking hosts in turn.

robots.txt is leased before a host's pages. A paced host has one download in flight across all
workers, and its pause starts when that ends. A lease that expires costs its URL an attempt.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Row, delete, exists, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from hushfind.hub import frontier
from hushfind.hub.database import Database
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


class Leasing:
    """The frontier as workers see it."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock
        self._news = asyncio.Event()
        self._tidied_at = 0.0
        self._closed = False

    async def open(self) -> None:
        """Give the workers that outlived the last hub a moment to renew their leases."""
        async with self._database.write() as connection:
            expires_at = self._clock() + RESTART_GRACE_SECONDS
            await connection.execute(update(leases).values(expires_at=expires_at))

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
            async with self._database.write() as connection:
                granted, idle_seconds = await self._grant(connection, count)
            if granted or time.monotonic() >= deadline:
                return granted
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), min(idle_seconds, deadline - time.monotonic()))
        return []

    async def update(self, news: LeaseUpdate) -> None:
        """Renew leases, free their hosts, or take them back."""
        async with self._database.write() as connection:
            if news.renew:
                renewal = update(leases).values(expires_at=self._clock() + LEASE_SECONDS)
                await connection.execute(renewal.where(leases.c.id.in_(news.renew)))
            named = select(leases).where(leases.c.id.in_(news.downloaded + news.release))
            for lease in (await connection.execute(named)).all():
                if lease.id in news.release:
                    await self.end(connection, lease)
                    requeue = update(urls).values(state=State.QUEUED)
                    await connection.execute(requeue.where(urls.c.id == lease.url_id))
                else:
                    await self._free_host(connection, lease)
                    freed = update(leases).values(holds_host=False)
                    await connection.execute(freed.where(leases.c.id == lease.id))
        self.wake()

    async def end(self, connection: AsyncConnection, lease: Row[Any]) -> None:
        """Close a lease. The caller says what becomes of its URL."""
        await connection.execute(delete(leases).where(leases.c.id == lease.id))
        await self._free_host(connection, lease)

    async def is_busy(self) -> bool:
        """Say whether anything is due or leased. A host that is resting after failures is not."""
        now = self._clock()
        working = or_(hosts.c.failures == 0, hosts.c.free_at <= now)
        busy = or_(
            exists(select(leases.c.id)),
            exists(select(hosts.c.id).where(_HAS_WORK, working)),
            exists().where(urls.c.state == State.WAITING, urls.c.due_at <= now),
        )
        async with self._database.read() as connection:
            return bool(await connection.scalar(select(busy)))

    async def _free_host(self, connection: AsyncConnection, lease: Row[Any]) -> None:
        if lease.holds_host:
            pause = update(hosts).values(free_at=self._clock() + lease.pause_seconds)
            await connection.execute(pause.where(hosts.c.id == lease.host_id))

    async def _grant(self, connection: AsyncConnection, count: int) -> tuple[list[Lease], float]:
        """Return new leases, and how long it may be until there are more."""
        now = self._clock()
        if abs(now - self._tidied_at) >= POLL_SECONDS / 2:
            await self._tidy(connection, now)
        columns = [column for column in hosts.c if column.name != "robots"]
        query = select(*columns).where(_HAS_WORK, ~_IS_HELD).order_by(hosts.c.leased_at)
        candidates = (await connection.execute(query)).all()
        ready = [host for host in candidates if host.free_at <= now][:count]
        granted: list[Lease] = []
        for turn, host in enumerate(ready):
            share = (count - len(granted)) // (len(ready) - turn)
            granted += await self._grant_from(connection, host, share, now)
        return granted, max(0, min([POLL_SECONDS, *(host.free_at - now for host in candidates)]))

    async def _tidy(self, connection: AsyncConnection, now: float) -> None:
        """Expire leases, and queue what has waited long enough."""
        self._tidied_at = now
        expired = await connection.execute(select(leases).where(leases.c.expires_at <= now))
        for lease in expired.all():
            await self.end(connection, lease)
            if url := (await connection.execute(select(urls).filter_by(id=lease.url_id))).first():
                await frontier.fail(connection, url, _EXPIRED, now=0)
        due = update(urls).where(urls.c.state == State.WAITING, urls.c.due_at <= now)
        await connection.execute(due.values(state=State.QUEUED))

    async def _grant_from(
        self, connection: AsyncConnection, host: Row[Any], share: int, now: float
    ) -> list[Lease]:
        query = select(urls).where(urls.c.host_id == host.id, urls.c.state == State.QUEUED)
        query = query.order_by(urls.c.depth, urls.c.attempts).limit(share)
        rows = (await connection.execute(query)).all()
        site = (await connection.execute(select(sites).filter_by(id=rows[0].site_id))).one()
        if site.paused:
            parked = update(urls).filter_by(site_id=site.id, state=State.QUEUED)
            await connection.execute(parked.values(state=State.PAUSED))
            return []
        pause_seconds = max(site.delay_seconds, host.crawl_delay_seconds)
        if host.robots_due_at <= now:
            wanted: Sequence[Row[Any] | None] = [None]
        else:
            own = [row for row in rows if row.site_id == site.id]
            wanted = (await self._allowed(connection, host, own, now))[
                : 1 if pause_seconds else None
            ]
        granted = [
            Lease(
                id=secrets.token_hex(16),
                url=row.url if row else f"{host.origin}/robots.txt",
                kind="page" if row else "robots",
                paced=pause_seconds > 0,
                private_origin=site.private_origin,
            )
            for row in wanted
        ]
        records = [
            {"id": lease.id, "url_id": row and row.id, "holds_host": lease.paced or not row}
            for lease, row in zip(granted, wanted, strict=True)
        ]
        if records:
            shared = {"site_id": site.id, "host_id": host.id, "pause_seconds": pause_seconds}
            shared["expires_at"] = now + LEASE_SECONDS
            await connection.execute(insert(leases), [record | shared for record in records])
            taken = urls.c.id.in_([row.id for row in wanted if row])
            await connection.execute(update(urls).where(taken).values(state=State.LEASED))
            await connection.execute(update(hosts).filter_by(id=host.id).values(leased_at=now))
        return granted

    async def _allowed(
        self, connection: AsyncConnection, host: Row[Any], rows: list[Row[Any]], now: float
    ) -> list[Row[Any]]:
        robots = rules(await connection.scalar(select(hosts.c.robots).filter_by(id=host.id)))
        allowed = []
        for row in rows:
            if robots.allows(row.url):
                allowed.append(row)
            else:
                await frontier.fail(connection, row, _DISALLOWED, now)
        return allowed
