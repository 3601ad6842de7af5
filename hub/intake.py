"""Takes a worker's report: files first, then one transaction, and only then the receipt.

A lease is closed in the transaction that records its outcome, so a repeated or late report finds
none and changes nothing.
"""

import asyncio
from collections.abc import Callable
from typing import Any, BinaryIO

from sqlalchemy import Row, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from hushfind.hub import frontier, scope
from hushfind.hub.database import Database
from hushfind.hub.leasing import Leasing
from hushfind.hub.library import Library, Version
from hushfind.hub.robots import rules
from hushfind.sql.tables import documents, hosts, leases, sites, urls
from hushfind.urls import resolve
from hushfind.wire.work import Failure, Report

ROBOTS_LIFE_SECONDS = 86_400
MAX_REDIRECTS = 10

_NOTHING = Failure(reason="bad-report", detail="The worker reported no outcome.", retry=True)
_TOO_MANY = Failure(reason="redirect-loop", detail=f"Over {MAX_REDIRECTS} redirects in a row.")
_GONE = ("http-404", "http-410", "noindex")


class Intake:
    """Checks each report against its lease and its site's scope."""

    def __init__(
        self, database: Database, leasing: Leasing, library: Library, clock: Callable[[], float]
    ) -> None:
        self._database, self._leasing, self._library = database, leasing, library
        self._clock = clock

    async def take(self, report: Report, original: BinaryIO | None = None) -> bool:
        """Record a report. Return False if its lease is no longer open."""
        open_lease = select(leases).where(leases.c.id == report.lease)
        async with self._database.read() as connection:
            if not (lease := (await connection.execute(open_lease)).first()):
                return False
        version = None
        if report.document and lease.url_id:
            version = await asyncio.to_thread(
                self._library.write, lease.site_id, report.document, original, report.headers
            )
        async with self._database.write() as connection:
            if not (lease := (await connection.execute(open_lease)).first()):
                return False
            await self._leasing.end(connection, lease)
            if lease.url_id is None:
                await self._take_robots(connection, lease, report)
            else:
                await self._take_page(connection, lease, report, version)
        self._leasing.wake()
        return True

    async def _take_robots(
        self, connection: AsyncConnection, lease: Row[Any], report: Report
    ) -> None:
        now = self._clock()
        host = (await connection.execute(select(hosts).filter_by(id=lease.host_id))).one()
        values: dict[str, Any]
        if report.robots is not None:
            delay = (await asyncio.to_thread(rules, report.robots)).crawl_delay_seconds
            values = {"robots": report.robots, "robots_due_at": now + ROBOTS_LIFE_SECONDS}
            values |= {"crawl_delay_seconds": delay, "free_at": max(host.free_at, now + delay)}
            values |= {"failures": 0, "problem": None}
        elif host.robots is not None:
            values = {"robots_due_at": now + frontier.LONGEST_RETRY_SECONDS}
        else:
            # Without its rules, nothing may be fetched from a host.
            rest_seconds = max(frontier.retry_seconds(host.failures + 1), lease.pause_seconds)
            values = {"failures": host.failures + 1, "free_at": now + rest_seconds}
            values["problem"] = (report.failure or _NOTHING).detail
        await connection.execute(update(hosts).filter_by(id=host.id).values(values))

    async def _take_page(
        self, connection: AsyncConnection, lease: Row[Any], report: Report, version: Version | None
    ) -> None:
        url = (await connection.execute(select(urls).filter_by(id=lease.url_id))).one()
        site = (await connection.execute(select(sites).filter_by(id=lease.site_id))).one()
        admitted = (scope.admit(link, site.scope) for link in map(resolve, report.links) if link)
        await frontier.enqueue(connection, site.id, filter(None, admitted), url.depth + 1)
        if version:
            await self._library.record(connection, site.id, {url.url: version}, url.depth)
            await frontier.succeed(connection, url, report.canonical)
        elif report.redirect and (target := resolve(report.redirect)):
            await self._follow(connection, site, url, target)
        else:
            failure = report.failure or _NOTHING
            await frontier.fail(connection, url, failure, self._clock())
            if failure.reason in _GONE:
                await self._library.remove(connection, url.url)

    async def _follow(
        self, connection: AsyncConnection, site: Row[Any], url: Row[Any], target: str
    ) -> None:
        admitted = scope.admit(target, site.scope)
        if url.url == site.start and await _may_move(connection, site, target):
            moved = {"start": target, "scope": scope.moved_scope(site.start, site.scope, target)}
            await connection.execute(update(sites).filter_by(id=site.id).values(moved))
            admitted = target
        if url.redirects >= MAX_REDIRECTS or admitted == url.url:
            await frontier.fail(connection, url, _TOO_MANY, self._clock())
        elif admitted is None:
            detail = f"It redirects out of the site's scope, to {target[:300]}."
            await frontier.fail(connection, url, Failure(reason="out-of-scope", detail=detail), 0)
        else:
            await frontier.enqueue(connection, site.id, [admitted], url.depth, url.redirects + 1)
            await frontier.succeed(connection, url, admitted)
            await self._library.remove(connection, url.url)


async def _may_move(connection: AsyncConnection, site: Row[Any], target: str) -> bool:
    """A site that has been crawled does not follow its front page to a status or login host."""
    crawled = select(exists().where(documents.c.site_id == site.id))
    return scope.same_host(site.start, target) or not await connection.scalar(crawled)
