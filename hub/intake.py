"""Takes a worker's report: files first, then one transaction, and only then the receipt.

A lease is closed in the transaction that records its outcome, so a repeated or late report finds
none and changes nothing.
"""

import asyncio
import json
from collections.abc import Callable
from typing import Any, BinaryIO

from sqlalchemy import Connection, exists, select

from hushfind.hub import folders, frontier, scope
from hushfind.hub.database import Database, Record, change, get, one
from hushfind.hub.fleet import Fleet
from hushfind.hub.frontier import State
from hushfind.hub.leasing import Leasing
from hushfind.hub.library import Library, Version, converted_before, current
from hushfind.hub.robots import rules
from hushfind.sql.tables import documents, hosts, leases, sites, urls
from hushfind.urls import resolve
from hushfind.wire.work import CONVERTER_VERSION, Failure, Report

ROBOTS_LIFE_SECONDS = 86_400
MAX_REDIRECTS = 10

_NOTHING = Failure(reason="bad-report", detail="The worker reported no outcome.", retry=True)
_TOO_MANY = Failure(reason="redirect-loop", detail=f"Over {MAX_REDIRECTS} redirects in a row.")
_NEEDS_BROWSER = Failure(
    reason="needs-browser", detail="It is waiting for a worker with a browser."
)
_NEEDS_OCR = Failure(reason="needs-ocr", detail="It is waiting for OCR.")
_GONE = ("http-404", "http-410", "noindex")


class Intake:
    """Checks each report against its lease and its site's scope."""

    def __init__(
        self,
        database: Database,
        leasing: Leasing,
        library: Library,
        fleet: Fleet,
        clock: Callable[[], float],
    ) -> None:
        self._database, self._leasing, self._library = database, leasing, library
        self._fleet, self._clock = fleet, clock

    async def take(
        self, report: Report, original: BinaryIO | None = None, screenshot: bytes | None = None
    ) -> bool:
        """Record a report. Return False if its lease is no longer open, or its copy is unknown."""
        if not (lease := await self._database.read(get, leases, report.lease)):
            return False
        version = None
        if report.document and lease.url_id:
            write = self._library.write
            version = await asyncio.to_thread(
                write, lease.site_id, report.document, original, screenshot
            )
        accepted = await self._database.write(self._record, report, version)
        self._leasing.wake()
        return accepted

    def _record(self, connection: Connection, report: Report, version: Version | None) -> bool:
        if not (lease := get(connection, leases, report.lease)):
            return False
        site, url = one(connection, sites, lease.site_id), get(connection, urls, lease.url_id)
        recipe = " ".join([str(CONVERTER_VERSION), *site.languages])
        if report.copy_of and not (
            version := converted_before(connection, site.id, report.copy_of, recipe)
        ):
            return False
        if version:
            whole = not (report.ocr_pages or report.note)
            headers = json.dumps(report.headers) if report.headers else None
            version = version._replace(headers=headers, recipe=recipe if whole else None)
        if url and lease.kind == "ocr":
            self._fleet.note_pages(lease.id, url.ocr_pages if version else 0)
        self._leasing.end(connection, lease)
        if url is None:
            self._take_robots(connection, lease, report)
        elif lease.kind == "folder":
            folders.take_listing(connection, self._library, site, url, report, self._clock())
        elif lease.kind == "ocr":
            self._take_scan(connection, url, report, version)
        else:
            self._take_page(connection, site, url, report, version)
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

    def _take_scan(
        self, connection: Connection, url: Record, report: Report, version: Version | None
    ) -> None:
        if version:
            version = version._replace(original=url.ocr_original, headers=url.ocr_headers)
            self._library.record(connection, url.site_id, url.url, version, url.depth)
            frontier.succeed(connection, url, url.final_url, report.note)
        else:
            frontier.fail(connection, url, report.failure or _NOTHING, self._clock(), reading=True)

    def _take_page(
        self,
        connection: Connection,
        site: Record,
        url: Record,
        report: Report,
        version: Version | None,
    ) -> None:
        crawled = site.kind == "crawl"
        if crawled:
            admitted = filter(None, (scope.admit(link, site.scope) for link in report.links))
            frontier.enqueue(connection, site.id, admitted, url.depth + 1, texts=report.link_texts)
        # What is only part of a document does not replace the whole that is about to be renewed.
        partial = (report.ocr_pages and self._fleet.can("ocr")) or (
            report.needs_browser and self._fleet.can("browser")
        )
        if version and not (partial and current(connection, url.url)):
            self._library.record(connection, site.id, url.url, version, url.depth)
        if report.needs_browser and crawled:
            frontier.settle(connection, url, State.BROWSER, _NEEDS_BROWSER)
        elif version and version.original and report.ocr_pages:
            job = {
                "ocr_pages": report.ocr_pages,
                "ocr_original": version.original,
                "ocr_headers": version.headers,
            }
            frontier.settle(connection, url, State.OCR, _NEEDS_OCR, attempts=0, **job)
        elif version:
            frontier.succeed(connection, url, report.canonical, report.note)
        elif crawled and report.redirect and (target := resolve(report.redirect)):
            self._follow(connection, site, url, target)
        else:
            failure = report.failure or _NOTHING
            frontier.fail(connection, url, failure, self._clock())
            if failure.reason in _GONE or not (crawled or failure.retry):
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
