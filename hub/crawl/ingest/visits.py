"""What becomes of a crawled URL once a worker has reported on it. Pages go to `deduplication`."""

import re

from sqlalchemy import Connection, exists, select

from hushfind.hub.crawl import scope
from hushfind.hub.crawl.frontier import admission, hops, revisits, url_queue
from hushfind.hub.crawl.frontier.traps import Traps
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import discovery, removals, rotation
from hushfind.hub.crawl.ingest.deduplication import Deduplicator
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import DocumentStore, note_link_change
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage import memo
from hushfind.hub.storage.database import Values, change, get, one
from hushfind.sql.tables import SiteRow, UrlRow, documents, sites, urls
from hushfind.wire.work import REDIRECT_LOOP, Failure, Report

MAX_REDIRECTS = 10
LISTING_LINKS = 3  # A page that is the first to link to so many is watched from the start.

_LIST_ADDRESS = re.compile("sitemap|xml|feed|rss|atom", re.IGNORECASE)
_NO_SITEMAP = Failure(reason="no-sitemap", detail="There is no sitemap or feed here.")


class Visits:
    """Works inside the caller's transaction. `url` is always the row as it was when leased."""

    def __init__(self, doc_store: DocumentStore) -> None:
        self.doc_store, self._traps = doc_store, Traps()
        self.deduplicator = Deduplicator(doc_store)

    def follow_links(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        report: Report,
        version: Version | None,
        now: float,
    ) -> UrlRow:
        """Queue a page's links. Return its row, which may now say that it gains links."""
        found = discovery.follow_links(connection, self._traps, site, url, report, version)
        if found < (1 if url.fetched_at else LISTING_LINKS):
            return url
        change(connection, urls, url.id, gained_at=now)
        return one(connection, urls, url.id)

    def unchanged(self, connection: Connection, site: SiteRow, url: UrlRow, now: float) -> None:
        """Record an answer of "not modified"."""
        rest = State.OCR if url.ocr_pages else State.DONE
        state = State.SKIPPED if url.reason in url_queue.SKIPS else rest
        plan = revisits.next_visit(site, url, False, url.role == "list", now)
        change(connection, urls, url.id, state=state, **plan)
        if document := current(connection, duplicate_key(url.url)):
            self.doc_store.confirm(connection, document)
            removals.answered_normally(connection, url)

    def listed(
        self, connection: Connection, site: SiteRow, url: UrlRow, report: Report, now: float
    ) -> None:
        """Record a sitemap or feed. One that lists only others' URLs is not fetched daily."""
        useful = discovery.follow_entries(connection, site, url, report) or not report.entries
        plan = revisits.next_visit(site, url, False, useful, now) | revisits.validators(report)
        role = "list" if useful else "guess"
        url_queue.settle(connection, url, State.DONE, None, role=role, **plan)

    def redirected(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        target: str,
        sets_cookie: bool,
        now: float,
    ) -> None:
        """Record a redirect. That of a start URL moves the site's scope too."""
        if url.role != "page" and not _LIST_ADDRESS.search(target.split("/", 3)[3]):
            self.failed(connection, site, url, _NO_SITEMAP, now)  # Such as the front page.
            return
        admitted = (
            target if url.role != "page" else Scope.of(site).admit(target, bool(url.embedded))
        )
        if url.url == site.start and _may_move(connection, site, target):
            moved = scope.moved_scope(site.start, site.scope, target)
            change(connection, sites, site.id, start=target, scope=moved)
            memo.forget(connection)
            admitted = target
        may_be_gate = sets_cookie and admitted != url.url and url.redirects < MAX_REDIRECTS
        if admitted and not may_be_gate and _loops(connection, url, admitted):
            url_queue.fail(connection, url, REDIRECT_LOOP, now, redirects=0, alias_of=None)
            return
        if admitted and url_id(admitted) == url.id:  # It only wants a session in its address.
            again = {"url": admitted, "redirects": url.redirects + 1}
            url_queue.settle(connection, url, State.QUEUED, None, **again)
            return
        if admitted:
            admission.add_target(connection, site, url, admitted, url.redirects + 1)
        reason = "redirect" if admitted else "out-of-scope"
        does = hops.GATE_DETAIL if sets_cookie else "It redirects to"
        why = Failure(reason=reason, detail=f"{does} {target[:400]}")
        if sets_cookie and not hops.is_gate(url):  # What leads here can now be followed through.
            url_queue.make_due(connection, urls.c.alias_of == url.id, urls.c.reason == "redirect")
        plan = revisits.next_visit(site, url, False, False, now) | url_queue.UNCONDITIONAL
        plan["alias_of"] = admitted and url_id(admitted)
        url_queue.settle(connection, url, State.SKIPPED, why, **plan)
        if (url.alias_of, url.reason) != (plan["alias_of"], reason):
            note_link_change(connection, site.id)
        sign = f"{fingerprint(target.partition('?')[0]):x}"
        self.deduplicator.remove_if_confirmed(connection, site, url, sign, False, now)

    def failed(
        self, connection: Connection, site: SiteRow, url: UrlRow, failure: Failure, now: float
    ) -> None:
        """Record a failure. The URL's document stays unless it proves to be gone."""
        # A guess is not retried, but one that met a passing fault is still an open question.
        daily = url.role == "list" or (url.role == "guess" and failure.retry)
        failure = _NO_SITEMAP if url.role == "guess" else failure
        plan: Values = {"fetched_at": now}
        resting = not failure.retry or url.attempts + 1 >= url_queue.MAX_ATTEMPTS
        if resting and (daily or url.url == site.start or failure.reason == "noindex"):
            plan = revisits.next_visit(site, url, False, daily, now)
        # A page that was missing is news when it comes. One that was out of reach is not.
        missing = failure.reason in removals.SIGNS and url.role == "page" and url.url != site.start
        plan["baseline"] = url.baseline and not (missing or failure.reason == "noindex")
        url_queue.fail(connection, url, failure, now, False, **plan)
        if rotation.may_expire(url) and not url.reason:  # What led to it has a new signature.
            leads_here = (urls.c.id == url.link_from) | (urls.c.alias_of == url.id)
            url_queue.make_due(connection, leads_here, **url_queue.UNCONDITIONAL)
        elif failure.reason in hops.REFUSALS and url.redirects and not url.reason:
            gates = urls.c.detail.startswith(hops.GATE_DETAIL)  # It may need their cookies.
            url_queue.make_due(connection, urls.c.alias_of == url.id, gates)
        if url.alias_of:
            note_link_change(connection, site.id)
        if sign := removals.SIGNS.get(failure.reason):
            self.deduplicator.remove_if_confirmed(
                connection, site, url, sign, sign != "noindex", now
            )


def _loops(connection: Connection, url: UrlRow, target: str) -> bool:
    """Say whether a redirect is one too many, or the redirects after it lead back to it."""
    if url.redirects >= MAX_REDIRECTS or target == url.url:
        return True
    if current(connection, duplicate_key(url.url)):
        # It has only begun to redirect, so a redirect from its target to it is out of date.
        url_queue.make_due(connection, urls.c.id == url_id(target), urls.c.reason == "redirect")
        return False
    step = get(connection, urls, url_id(target))
    for _ in range(MAX_REDIRECTS):
        if not step or step.id == url.id or step.reason != "redirect":
            return False
        if step.alias_of == url.id:
            return True
        step = get(connection, urls, step.alias_of)
    return False


def _may_move(connection: Connection, site: SiteRow, target: str) -> bool:
    """A site that has been crawled follows its front page only to https or www, not to a notice."""
    crawled = connection.scalar(select(exists().where(documents.c.site_id == site.id)))
    same_path = site.start.split("/", 3)[3] == target.split("/", 3)[3]
    return not crawled or (same_path and scope.same_host(site.start, target))
