"""Takes a worker's report: files first, then one transaction, and only then the receipt.

A lease is closed in the transaction that records its outcome, so a repeated or late report finds
none and changes nothing.
"""

import asyncio
from collections.abc import Callable
from typing import Any, BinaryIO

from sqlalchemy import Connection, exists, select

from hushfind.hub import frontier, scope
from hushfind.hub.database import Database, Record, change, get, one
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
        if not (lease := await self._database.read(get, leases, report.lease)):
            return False
        version = None
        if report.document and lease.url_id:
            version = await asyncio.to_thread(
                self._library.write, lease.site_id, report.document, original, report.headers
            )
        accepted = await self._database.write(self._record, report, version)
        self._leasing.wake()
        return accepted

    def _record(self, connection: Connection, report: Report, version: Version | None) -> bool:
        if not (lease := get(connection, leases, report.lease)):
            return False
        self._leasing.end(connection, lease)
        if lease.url_id is None:
            self._take_robots(connection, lease, report)
        else:
            self._take_page(connection, lease, report, version)
        return True

    def _take_robots(self, connection: Connection, lease: Record, report: Report) -> None:
        now = self._clock()
        host = one(connection, hosts, lease.host_id)
        values: dict[str, Any]
        if report.robots is not None:
            delay = rules(report.robots).crawl_delay_seconds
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
        change(connection, hosts, host.id, **values)

    def _take_page(
        self, connection: Connection, lease: Record, report: Report, version: Version | None
    ) -> None:
        url = one(connection, urls, lease.url_id)
        site = one(connection, sites, lease.site_id)
        admitted = (scope.admit(link, site.scope) for link in report.links)
        frontier.enqueue(connection, site.id, filter(None, admitted), url.depth + 1)
        if version:
            self._library.record(connection, site.id, url.url, version, url.depth)
            frontier.succeed(connection, url, report.canonical)
        elif report.redirect and (target := resolve(report.redirect)):
            self._follow(connection, site, url, target)
        else:
            failure = report.failure or _NOTHING
            frontier.fail(connection, url, failure, self._clock())
            if failure.reason in _GONE:
                self._library.remove(connection, url.url)

    def _follow(self, connection: Connection, site: Record, url: Record, target: str) -> None:
        admitted = scope.admit(target, site.scope)
        if url.url == site.start and _may_move(connection, site, target):
            moved = {"start": target, "scope": scope.moved_scope(site.start, site.scope, target)}
            change(connection, sites, site.id, **moved)
            admitted = target
        if url.redirects >= MAX_REDIRECTS or admitted == url.url:
            frontier.fail(connection, url, _TOO_MANY, self._clock())
        elif admitted is None:
            detail = f"It redirects out of the site's scope, to {target[:300]}."
            frontier.fail(connection, url, Failure(reason="out-of-scope", detail=detail), 0)
        else:
            frontier.enqueue(connection, site.id, [admitted], url.depth, url.redirects + 1)
            frontier.succeed(connection, url, admitted)
            self._library.remove(connection, url.url)


def _may_move(connection: Connection, site: Record, target: str) -> bool:
    """A site that has been crawled does not follow its front page to a status or login host."""
    crawled = select(exists().where(documents.c.site_id == site.id))
    return scope.same_host(site.start, target) or not connection.scalar(crawled)
