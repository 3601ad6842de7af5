"""Queues what pages, sitemaps and feeds lead to, within each site's scope and limits.

What a limit keeps out is recorded as capped, so that the operator can see it and lift the limit.
A URL that is known stays known, and only ever moves to a lower depth.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from sqlalchemy import Connection, select

from hushfind.hub.crawl import frontier, scope
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import url_id
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.traps import FACETS_PER_LIMIT, Traps, family_name, is_growing
from hushfind.hub.database import Record, add, change, drop, one
from hushfind.sql.tables import links, sites, urls
from hushfind.urls import origin, resolve
from hushfind.wire.work import Entry, Report

SITEMAP_DEPTH = 3  # After what a visitor would reach first.
FEED_DEPTH = 1
MAX_SITEMAP_NESTING = 3
MAX_FALSE_HINTS = 3  # Some sitemaps date every page today.
MAX_HOSTS_NOTED = 20

Rows = dict[int, dict[str, Any]]


class Discovery:
    """Works inside the caller's transaction."""

    def __init__(self) -> None:
        self._traps = Traps()

    def follow_links(
        self, connection: Connection, site: Record, page: Record, report: Report, is_copy: bool
    ) -> int:
        """Queue what a page links to, and return how many of those URLs are new."""
        admit, texts = Scope.of(site).admit, report.link_texts
        rows = {
            url_id(u): {"url": u, "link_text": texts.get(link)}
            for link in report.links
            if (u := admit(link))
        }
        if not page.fetched_at:
            _note_passed_over(connection, site, report)
        drop(connection, links, page.id)
        if rows:
            add(
                connection,
                links,
                id=page.id,
                site_id=site.id,
                targets=np.array(list(rows), "<i8").tobytes(),
            )
        if page.depth <= FEED_DEPTH:
            feeds = [
                feed
                for feed in map(resolve, report.feeds)
                if feed and scope.same_host(feed, site.scope)
            ]
            add_lists(connection, site, feeds)
        fresh = _sift(connection, site, rows, page.depth + 1)
        if fresh:
            barren, is_trap = self._assess(site, page, report, fresh, is_copy)
            _admit(connection, site, fresh, page.depth + 1, is_trap, barren=barren)
        return len(fresh)

    def _assess(
        self, site: Record, page: Record, report: Report, fresh: Rows, is_copy: bool
    ) -> tuple[int, Callable[[str], bool]]:
        """Return how many barren pages lead to these links, and a test of each for a trap."""
        name = family_name(page.url)
        family = self._traps.family((site.id, name))
        suspect = page.barren or any(family_name(row["url"]) == name for row in fresh.values())
        text = report.document.text if report.document else ""
        barren = page.barren + 1 if suspect and family.is_barren(text) else 0

        def is_trap(url: str) -> bool:
            if is_copy and page.url.endswith("/") and page.depth and url.startswith(page.url):
                return True  # The same page again, with its relative links one level deeper.
            if barren and "?" in url and family_name(url) == name:
                family.barren_queries += 1
                if family.barren_queries > FACETS_PER_LIMIT * site.trap_limit:
                    return True
            return barren >= site.trap_limit or is_growing(url)

        return barren, is_trap


def add_target(
    connection: Connection, site: Record, source: Record, target: str, redirects: int = 0
) -> None:
    """Queue the URL that another redirects to or names as canonical, at the same depth."""
    row = {"url": target, "link_text": source.link_text}
    fresh = _sift(connection, site, {url_id(target): row}, source.depth)
    _admit(
        connection,
        site,
        fresh,
        source.depth,
        is_growing,
        redirects=redirects,
        role=source.role,
        barren=source.barren,
    )


def add_lists(
    connection: Connection,
    site: Record,
    addresses: Iterable[str],
    role: str = "list",
    nesting: int = 0,
) -> None:
    """Queue sitemaps or feeds. They need not be within the scope that they serve."""
    rows = {url_id(url): {"url": url} for url in map(resolve, addresses) if url}
    frontier.insert_new(connection, site.id, rows, role=role, depth=1, barren=nesting)


def add_sitemaps(connection: Connection, host: Record, declared: list[str]) -> None:
    """Queue a host's sitemaps: those that its robots.txt names, and the usual one."""
    for site in _sites_on(connection, host.origin)[:1]:
        add_lists(connection, site, filter(None, (resolve(each, site.scope) for each in declared)))
        add_lists(connection, site, [f"{host.origin}/sitemap.xml"], role="guess")


def follow_entries(connection: Connection, site: Record, source: Record, report: Report) -> bool:
    """Queue what a sitemap or feed lists. Return whether any of that is within a scope."""
    entries = report.entries or []
    homes = (origin(source.url), site.scope)
    nested = [
        e
        for e in entries
        if e.is_sitemap and (u := resolve(e.url)) and any(scope.same_host(u, h) for h in homes)
    ]
    if source.barren < MAX_SITEMAP_NESTING:
        add_lists(connection, site, (entry.url for entry in nested), nesting=source.barren + 1)
    depth, useful = FEED_DEPTH if report.is_feed else SITEMAP_DEPTH, bool(nested)
    for each in _sites_on(connection, origin(site.scope)):
        admit = Scope.of(each).admit
        rows = {
            url_id(url): {"url": url, "stamp": _stamp(entry, report)}
            for entry in entries
            if not entry.is_sitemap and (url := admit(entry.url))
        }
        useful |= bool(rows)
        _admit(connection, each, _sift(connection, each, rows, depth), depth, is_growing)
    return useful


def lift_caps(connection: Connection, site: Record, traps_too: bool) -> None:
    """Queue what a site's limits, as they are now, no longer keep out."""
    reasons = ["max-depth", "max-pages", *(["trap"] if traps_too else [])]
    capped = select(urls.c.id).filter_by(site_id=site.id, state=State.CAPPED)
    capped = capped.where(urls.c.reason.in_(reasons), urls.c.depth <= site.max_depth)
    room = max(0, site.max_pages - site.url_count)
    ids = connection.scalars(capped.order_by(urls.c.depth).limit(room)).all()
    for key in ids:
        change(connection, urls, key, state=State.QUEUED, reason=None, detail=None)
    change(connection, sites, site.id, url_count=site.url_count + len(ids))


def _stamp(entry: Entry, report: Report) -> str | None:
    # A feed and a sitemap spell one date in two ways, and would undo each other's for ever.
    return None if report.is_feed else entry.modified


def _sift(connection: Connection, site: Record, rows: Rows, depth: int) -> Rows:
    """Return the rows that are new. Known URLs move up to this depth, and heed a new `lastmod`."""
    fresh, lowered = dict(rows), False
    for row in frontier.known(connection, rows):
        stamp = fresh.pop(row.id).get("stamp")
        if row.depth > depth:
            change(connection, urls, row.id, depth=depth)
            lowered |= row.reason == "max-depth"
        if stamp and stamp != row.stamp:
            change(connection, urls, row.id, stamp=stamp)
            if row.stamp and row.hints < MAX_FALSE_HINTS:
                frontier.make_due(connection, urls.c.id == row.id, hints=row.hints + 1)
    if lowered:
        lift_caps(connection, one(connection, sites, site.id), traps_too=False)
    return fresh


def _admit(
    connection: Connection,
    site: Record,
    fresh: Rows,
    depth: int,
    is_trap: Callable[[str], bool],
    **shared: Any,
) -> None:
    if not fresh:
        return
    count = one(connection, sites, site.id).url_count
    for row in fresh.values():
        limits = {
            "max-depth": depth > site.max_depth,
            "trap": is_trap(row["url"]),
            "max-pages": count >= site.max_pages,
        }
        reason = next((name for name, reached in limits.items() if reached), None)
        row |= {"state": State.CAPPED if reason else State.QUEUED, "reason": reason}
        count += not reason
    frontier.insert_rows(connection, site.id, fresh, depth=depth, **shared)
    change(connection, sites, site.id, url_count=count)


def _note_passed_over(connection: Connection, site: Record, report: Report) -> None:
    files = filter(None, map(resolve, filter(scope.is_document, report.links)))
    others = [
        origin(url).partition("//")[2].removeprefix("www.")
        for url in files
        if not scope.same_host(url, site.scope)
    ]
    if others:
        counts = Counter(site.passed_over) + Counter(others)
        change(connection, sites, site.id, passed_over=dict(counts.most_common(MAX_HOSTS_NOTED)))


def _sites_on(connection: Connection, name: str) -> list[Record]:
    """Return the crawled sites of an origin, the narrowest first."""
    crawled = connection.execute(select(sites).filter_by(kind="crawl"))
    return sorted((s for s in crawled if origin(s.scope) == name), key=lambda s: -len(s.scope))
