"""Takes a worker's reports: files first, then one transaction, and only then the receipt.

A lease is closed in the transaction that records its outcome, so a repeated or late report finds
none and changes nothing.
"""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from sqlalchemy import Connection, select

from hushfind.hub.crawl import reconversion, templates
from hushfind.hub.crawl.capabilities import Capabilities
from hushfind.hub.crawl.frontier import hosts, url_queue
from hushfind.hub.crawl.frontier.revisits import validators
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import discovery, folders, forbidden, images, inner_files, rotation
from hushfind.hub.crawl.ingest.deduplication import Fetch
from hushfind.hub.crawl.ingest.inner_files import Stored
from hushfind.hub.crawl.ingest.visits import Visits
from hushfind.hub.crawl.leasing import Leasing
from hushfind.hub.crawl.sites import health
from hushfind.hub.crawl.url_keys import duplicate_key, is_signed, strip_links
from hushfind.hub.documents.containers import CONTAINER
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import Content, DocumentStore
from hushfind.hub.documents.versions import Version, converted_before
from hushfind.hub.storage import memo, row_cache, write_behind
from hushfind.hub.storage.database import Database, change, get, get_all, one
from hushfind.sql.tables import (
    LeaseRow,
    SiteRow,
    UrlRow,
    documents,
    doubts,
    leases,
    links,
    purged,
    showings,
    sites,
    urls,
)
from hushfind.urls import is_folder_url, resolve
from hushfind.wire.work import CONVERTER_VERSION, Failure, Report

CHECKED_PRECISION_SECONDS = 60
WAITING_REVISIT_SECONDS = 86_400

_READING_WHOLE = ("page", "file", "convert")  # These leases report the files within a file.
_NOTHING = Failure(reason="bad-report", detail="The worker reported no outcome.", retry=True)
_NOT_A_LIST = Failure(reason="no-sitemap", detail="It is no sitemap or feed.")
_NEEDS_BROWSER = Failure(
    reason="needs-browser", detail="It is waiting for a worker with a browser."
)


class Delivery(NamedTuple):
    """A report, and the other parts that came with it. All but the screenshot are compressed."""

    report: Report
    original: BinaryIO | None = None
    screenshot: bytes | None = None
    inner: BinaryIO | None = None


@dataclass
class _Arrival:
    """A delivery for an open lease, with what is made of it before the transaction."""

    delivery: Delivery
    lease: LeaseRow
    version: Version | None = None
    files: list[Stored] = field(default_factory=list)
    survey: forbidden.Survey | None = None


@dataclass
class Ingester:
    """Checks each report against its lease, and passes it on by its kind."""

    _database: Database
    _leasing: Leasing
    _visits: Visits
    _doc_store: DocumentStore
    _capabilities: Capabilities
    _clock: Callable[[], float]

    async def take_all(self, deliveries: Sequence[Delivery]) -> list[bool]:
        """Record reports. One gets False if its lease is no longer open, or its copy is unknown."""
        arrivals = await self._database.read(_arrivals, deliveries)
        if not (opened := list(filter(None, arrivals))):
            return [False] * len(deliveries)
        for arrival in opened:
            await self._prepare(arrival)
        await asyncio.to_thread(self._write, opened)
        accepted = await self._database.write(self._record_all, arrivals)
        self._leasing.wake()
        return accepted

    async def _prepare(self, arrival: _Arrival) -> None:
        lease, report = arrival.lease, arrival.delivery.report
        if lease.kind == "robots" and report.robots is not None:
            arrival.survey = await forbidden.survey(self._database, lease.host_id, report.robots)
        if lease.kind == "page" and lease.url_id and rotation.has_tokens(report):
            rotations = await self._database.read(rotation.find, lease.url_id, report)
            rotation.rename(report, rotations)
            if rotations:
                await self._database.write(rotation.renew, rotations)

    def _write(self, arrivals: list[_Arrival]) -> None:
        """Put the documents and their files on disk."""
        owners, contents = [], []
        for arrival in arrivals:
            lease, (report, original, screenshot, inner) = arrival.lease, arrival.delivery
            if not (report.document and lease.url_id):
                continue
            strip_links(report.document)
            owners.append(arrival)
            contents.append(Content(lease.site_id, report.document, original, screenshot))
            if report.inner and lease.kind in _READING_WHOLE:
                given = report.inner, inner, report.document.via
                arrival.files = inner_files.write(self._doc_store, lease.site_id, *given)
        for arrival, version in zip(owners, self._doc_store.write_all(contents), strict=True):
            arrival.version = version

    def _record_all(self, connection: Connection, arrivals: list[_Arrival | None]) -> list[bool]:
        with (
            memo.batch(connection),
            row_cache.holding(connection),
            write_behind.holding(connection),
        ):
            _read_ahead(connection, list(filter(None, arrivals)))
            return [bool(each and self._record(connection, each)) for each in arrivals]

    def _record(self, connection: Connection, arrival: _Arrival) -> bool:
        report, version = arrival.delivery.report, arrival.version
        files, survey = arrival.files, arrival.survey
        if not (lease := get(connection, leases, report.lease)):
            return False
        site, url = one(connection, sites, lease.site_id), get(connection, urls, lease.url_id)
        recipe, now = _recipe(site), self._clock()
        if lease.kind == "convert":
            self._leasing.end(connection, lease)
            row = reconversion.outdated(connection, lease.url_id)
            reconversion.take(connection, self._doc_store, lease, report, version)
            discovery.follow_overlooked(connection, lease.url_id, report)
            if url and row and files and report.converted == row.original:
                self._take_inner(connection, site, url, files, baseline=True)
            return True
        kept = None  # A container that is as it was keeps its inner files.
        if report.copy_of:
            if url:
                kept = inner_files.unchanged_container(
                    connection, site, url, report.copy_of, recipe
                )
            version = kept or converted_before(connection, site.id, report.copy_of, recipe)
            if not version:
                return False
        is_container = bool(
            files
            or kept
            or (url and lease.kind == "ocr" and inner_files.holds_any(connection, url))
        )
        if version:
            whole = report.rendered or not (report.ocr_pages or report.note or report.needs_browser)
            recipe += " rendered" * report.rendered + f" {CONTAINER}" * is_container
            headers = json.dumps(report.headers) if report.headers else None
            version = version._replace(headers=headers, recipe=recipe if whole else None)
        if url and lease.kind == "ocr":
            self._capabilities.note_pages(lease.id, url.ocr_pages if version else 0)
        self._leasing.end(connection, lease)
        if lease.kind == "robots":
            hosts.take_robots(connection, lease, report, report.failure or _NOTHING, now)
            if survey:
                declared = hosts.rules(survey.robots).sitemaps
                discovery.add_sitemaps(connection, lease.host_id, declared)
                forbidden.review(connection, self._doc_store, survey, now)
        elif url is None:
            pass  # An image that was dropped, or given other words, while it was being fetched.
        elif lease.kind == "folder":
            folders.take_listing(connection, self._doc_store, site, url, report, now)
        elif (
            site.kind == "folder"
            and not url.container_id
            and (why := folders.objection(site, url.url))
        ):
            folders.leave_out(connection, self._doc_store, url, why)
        elif lease.kind in ("page", "image"):
            self._take_page(connection, site, url, lease, report, version, is_container)
        else:
            self._take_file(connection, site, url, lease, report, version, is_container)
        if (
            url
            and version
            and not kept
            and _has_new_contents(connection, lease, url, version, files)
        ):
            self._take_inner(connection, site, url, files, url.baseline)
        is_suspect = report.failure or report.listing or not url or get(connection, doubts, url.id)
        health.note_outage(connection, site, bool(is_suspect), now)
        return True

    def _take_inner(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        files: list[Stored],
        baseline: bool,
    ) -> None:
        manner = _recipe(site), baseline, self._capabilities.can("ocr"), self._clock()
        inner_files.Contents(connection, self._doc_store, site, url, *manner).replace(files)

    def _take_page(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        lease: LeaseRow,
        report: Report,
        version: Version | None,
        is_container: bool,
    ) -> None:
        visits, now, failure = self._visits, self._clock(), report.failure
        known = url.url == site.start or bool(
            failure and url.role != "image" and current(connection, duplicate_key(url.url))
        )
        known &= not (
            url.latest_url or is_signed(url.url)
        )  # Its refusal says only that the signature has expired.
        if failure and failure.retry and not report.status and self._leasing.has_just_woken():
            due_at = now + url_queue.FIRST_RETRY_SECONDS
            url_queue.settle(connection, url, State.WAITING, failure, due_at=due_at)
            return
        # A wrong guess says nothing about its host, unless that asks to be left alone.
        is_about_host = url.role != "guess" or report.retry_after_seconds
        if is_about_host and hosts.note_answer(connection, site, lease, report, known, now):
            url_queue.settle(connection, url, State.QUEUED, failure, **url_queue.UNCONDITIONAL)
            return
        if (version or report.unchanged) and now - site.checked_at > CHECKED_PRECISION_SECONDS:
            change(connection, sites, site.id, checked_at=now)
        if url.role == "page" and (version or report.links or report.nofollow):
            url = visits.follow_links(connection, site, url, report, version, now)
        if url.role == "image":
            images.take(connection, self._doc_store, url, report, version, now)
        elif report.unchanged:
            visits.unchanged(connection, site, url, now)
        elif report.entries is not None:
            visits.listed(connection, site, url, report, now)
        elif report.redirect and (target := resolve(report.redirect)):
            visits.redirected(connection, site, url, target, report.sets_cookie, now)
        elif url.role != "page":
            visits.failed(connection, site, url, failure or _NOT_A_LIST, now)
        elif report.needs_browser or (version and report.ocr_pages):
            self._await_more(connection, url, report, version)
        elif report.note and templates.is_worth_a_retry(url, report.note):
            visits.failed(connection, site, url, report.note, now)
        elif version:
            if report.rendered and url.baseline and url.fetched_at:
                version = version._replace(published=0)  # A recent date would make it news.
            fetch = Fetch(site, url, version, now, is_container=is_container)
            visits.deduplicator.take(connection, fetch, report)
            templates.take(connection, site, url, report, now)
        else:
            visits.failed(connection, site, url, failure or _NOTHING, now)

    def _take_file(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        lease: LeaseRow,
        report: Report,
        version: Version | None,
        is_container: bool,
    ) -> None:
        """Take a folder's file, or what OCR has read."""
        reading, now = lease.kind == "ocr", self._clock()
        if not version:
            failure = report.failure or _NOTHING
            url_queue.fail(connection, url, failure, now, reading)
            if reading and one(connection, urls, url.id).state != State.OCR:
                # What could be read without OCR is better than what it said before.
                held, address = Version(*url.held or ()), duplicate_key(url.url)
                self._doc_store.record(
                    connection, site.id, address, held, url.baseline, container_id=url.container_id
                )
            elif not (reading or failure.retry):
                self._doc_store.withdraw(connection, url.url, "unreadable")
            return
        if reading:
            download = Version(*url.held or ())
            version = version._replace(original=download.original, headers=download.headers)
        if report.ocr_pages and not reading:
            self._await_more(connection, url, report, version)
        elif site.kind == "crawl" and not url.container_id:
            fetch = Fetch(site, url, version, now, is_container=is_container)
            self._visits.deduplicator.place(connection, fetch, report.note)
        else:
            self._doc_store.record(
                connection, site.id, url.url, version, url.baseline, container_id=url.container_id
            )
            done = {"attempts": 0, "held": None, "fetched_at": now, "baseline": False}
            url_queue.settle(connection, url, State.DONE, report.note, **done)

    def _await_more(
        self, connection: Connection, url: UrlRow, report: Report, version: Version | None
    ) -> None:
        """Keep what there is of a document that needs a browser or OCR."""
        address = duplicate_key(url.url)
        # A part does not replace the whole that is about to be renewed.
        soon = self._capabilities.can("browser" if report.needs_browser else "ocr")
        if version and not (soon and current(connection, address)):
            self._doc_store.record(connection, url.site_id, address, version, url.baseline, soon)
        # No worker may ever come, and the page can change or go meanwhile.
        revisit_at = None if is_folder_url(url.url) else self._clock() + WAITING_REVISIT_SECONDS
        if report.needs_browser or not (version and version.original):
            state, why, values = State.BROWSER, _NEEDS_BROWSER, url_queue.UNCONDITIONAL
        else:
            job = {"ocr_pages": report.ocr_pages, "held": version, "attempts": 0}
            state, why, values = State.OCR, url_queue.NEEDS_OCR, job | validators(report)
        url_queue.settle(connection, url, state, why, revisit_at=revisit_at, **values)


def _read_ahead(connection: Connection, arrivals: list[_Arrival]) -> None:
    """Read what every report asks for."""
    held = [each.lease for each in arrivals]
    keys = [lease.url_id for lease in held]
    row_cache.look_up_all(connection, leases.c.id, [lease.id for lease in held])
    for column in (urls.c.id, documents.c.url_hash, links.c.id, doubts.c.id, purged.c.id):
        row_cache.look_up_all(connection, column, keys)
    for column in (urls.c.container_id, showings.c.page_id):
        row_cache.rule_out(connection, column, keys)
    fingerprints = [each.version.fingerprint for each in arrivals if each.version]
    of_sites = documents.c.site_id.in_({lease.site_id for lease in held})
    row_cache.rule_out(connection, documents.c.fingerprint, fingerprints, of_sites)


def _recipe(site: SiteRow) -> str:
    return " ".join([str(CONVERTER_VERSION), *site.languages])


def _has_new_contents(
    connection: Connection, lease: LeaseRow, url: UrlRow, version: Version, files: list[Stored]
) -> bool:
    """Say whether a download decides a URL's inner files: it is the document, or is after OCR."""
    if lease.kind not in _READING_WHOLE or not (files or inner_files.has_any(connection, url.id)):
        return False
    row, held = current(connection, duplicate_key(url.url)), one(connection, urls, url.id).held
    return bool(row and version.original in (row.original, held and Version(*held).original))


def _arrivals(connection: Connection, deliveries: Sequence[Delivery]) -> list[_Arrival | None]:
    """Find each delivery's lease, if it is open, and tell its document where links to it lead."""
    held = get_all(connection, leases, [each.report.lease for each in deliveries])
    leased = get_all(connection, urls, [lease.url_id for lease in held.values()])
    arrivals: list[_Arrival | None] = []
    for each in deliveries:
        lease = held.get(each.report.lease)
        if lease and each.report.document:
            each.report.document.via = _via(connection, leased.get(lease.url_id))
        arrivals.append(_Arrival(each, lease) if lease else None)
    return arrivals


def _via(connection: Connection, url: UrlRow | None) -> str | None:
    """Return what gives a signed URL afresh: a redirect to it, or the page with its link."""
    if url and url.container_id:
        return _via(connection, get(connection, urls, url.container_id))
    if not (url and (url.latest_url or is_signed(url.url))):
        return None
    for leads_here in (
        (urls.c.alias_of == url.id) & (urls.c.reason == "redirect"),
        urls.c.id == url.link_from,
    ):
        for address in connection.scalars(
            select(urls.c.url).where(leads_here).order_by(urls.c.id)
        ).all():
            if not is_signed(address):
                return str(address)
    return None
