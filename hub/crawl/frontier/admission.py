"""Lets URLs into the frontier, within each site's limits, inside the caller's transaction.

What a limit or a pattern keeps out is recorded as capped, so that the operator can see it.
A URL that is known stays known, and only ever moves to a lower depth.
"""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, select

from hushfind.hub.crawl import ownership
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.traps import is_growing
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.scope import SESSION_IN_PATH, Scope, is_document
from hushfind.hub.crawl.url_keys import duplicate_key, is_signed, url_id
from hushfind.hub.links.outlinks import unpack
from hushfind.hub.storage.database import Values, change, get, one
from hushfind.sql.tables import SiteRow, UrlRow, leases, links, sites, urls
from hushfind.urls import origin

MAX_FALSE_LASTMODS = 3  # Some sitemaps date every page today.
EXCLUDED = "excluded"

Rows = dict[int, dict[str, Any]]


def keep_new(connection: Connection, rows: Rows, depth: int) -> Rows:
    """Return the rows that are new. Known URLs move up to this depth, and heed a new `lastmod`."""
    fresh, deeper = dict(rows), []
    for row in url_queue.known(connection, rows):
        if row.role == "image":  # A picture that is linked is read as a scan.
            url_queue.forget_image(connection, row)
            continue
        is_renewed = (address := fresh[row.id]["url"]) != row.url and _expires(address)
        if is_renewed and (_expires(row.url) or row.state != State.DONE):  # Or it needs none.
            readdress(connection, row, url=address)
        if (lastmod := fresh.pop(row.id).get("lastmod")) and lastmod != row.lastmod:
            change(connection, urls, row.id, lastmod=lastmod)
            # A page that was fetched before it had a date may have changed since.
            if row.fetched_at and row.lastmod_changes < MAX_FALSE_LASTMODS:
                changes = row.lastmod_changes + 1
                url_queue.make_due(connection, urls.c.id == row.id, lastmod_changes=changes)
        if row.depth > depth:
            deeper.append(row)
    _lower(connection, deeper, depth)
    return fresh


def admit(
    connection: Connection,
    site: SiteRow,
    fresh: Rows,
    depth: int,
    is_trap: Callable[[str], bool] = is_growing,
    **shared: Any,
) -> None:
    """Add new URLs, queued or capped, each to the site that owns it."""
    if not fresh:
        return
    neighbours = ownership.sites_on(connection, origin(site.scope))
    shares: dict[int, Rows] = {}
    for key, row in fresh.items():
        shares.setdefault(ownership.owner(neighbours, site, row["url"]).id, {})[key] = row
    for site_id, rows in shares.items():
        owner = one(connection, sites, site_id)
        count, objection = owner.url_count, Scope.of(owner).objection
        for row in rows.values():
            is_page = shared.get("role", "page") == "page" and row["url"] != owner.start
            why = objection(row["url"], bool(row.get("embedded"))) if is_page else None
            limits = {
                EXCLUDED: why,
                "max-depth": depth > owner.max_depth,
                "trap": is_trap(row["url"]),
                "max-pages": count >= owner.max_pages,
            }
            reason = next((name for name, reached in limits.items() if reached), None)
            row |= {"state": State.CAPPED if reason else State.QUEUED, "reason": reason}
            row["detail"] = why and exclusion_detail(why)
            count += not reason
        url_queue.insert_rows(connection, owner.id, rows, depth=depth, **shared)
        change(connection, sites, owner.id, url_count=count)


def exclusion_detail(objection: str) -> str:
    """Return what reports say of a URL that a site's scope objects to."""
    return f"It is left out: {objection}"


def add_target(
    connection: Connection, site: SiteRow, source: UrlRow, target: str, redirects: int = 0
) -> None:
    """Queue the URL that another redirects to or names as canonical, at the same depth."""
    link = {
        "link_text": source.link_text,
        "link_from": source.link_from,
        "embedded": source.embedded,
    }
    rows = {url_id(target): {"url": target, **link}}
    inherited: Values = {"redirects": redirects, "role": source.role, "barren": source.barren}
    inherited |= {"nesting": source.nesting, "baseline": source.baseline}
    admit(connection, site, keep_new(connection, rows, source.depth), source.depth, **inherited)


def lift_caps(connection: Connection, site_id: int, traps_too: bool) -> None:
    """Queue what a site's limits, as they are now, no longer keep out."""
    site = one(connection, sites, site_id)
    reasons = ["max-depth", "max-pages", *(["trap"] if traps_too else [])]
    capped = select(urls.c.id).filter_by(site_id=site.id, state=State.CAPPED)
    capped = capped.where(urls.c.reason.in_(reasons), urls.c.depth <= site.max_depth)
    room = max(0, site.max_pages - site.url_count)
    ids = connection.scalars(capped.order_by(urls.c.depth).limit(room)).all()
    for key in ids:
        change(connection, urls, key, state=State.QUEUED, reason=None, detail=None, baseline=True)
    change(connection, sites, site.id, url_count=site.url_count + len(ids))


def lower_below(connection: Connection, start_id: int) -> None:
    """Count depths from a site's start page, along the links that are known."""
    _lower(connection, list(url_queue.known(connection, [start_id])), 0)


def readdress(connection: Connection, row: UrlRow, **address: Any) -> None:
    """Have a URL fetched at its latest address, and at once if the last may have expired."""
    change(connection, urls, row.id, **address)
    fetching = select(leases.c.id).filter_by(url_id=row.id, kind="page")
    if row.state == State.LEASED and connection.scalar(fetching):
        url_queue.disown_leases(connection, row.id)
        change(connection, urls, row.id, **url_queue.REQUEUED)
    elif row.state == State.FAILED:
        url_queue.make_due(connection, urls.c.id == row.id)


def _expires(url: str) -> bool:
    return is_signed(url) or bool(SESSION_IN_PATH.search(url) and is_document(duplicate_key(url)))


def _lower(connection: Connection, rows: list[UrlRow], depth: int) -> None:
    """Move URLs up to a depth, and with them all that their pages lead to."""
    uncapped = set[int]()
    while rows:
        targets: set[int] = set()
        while rows:
            row = rows.pop()
            change(connection, urls, row.id, depth=depth)
            if row.reason == "max-depth":
                uncapped.add(row.site_id)
            if row.reason == "redirect" and row.alias_of:  # Where it leads is no deeper than it.
                rows += [r for r in url_queue.known(connection, [row.alias_of]) if r.depth > depth]
            if row.fetched_at and (page := get(connection, links, row.id)):
                targets.update(unpack(page.targets))
        depth += 1
        rows = [row for row in url_queue.known(connection, targets) if row.depth > depth]
        rows = [row for row in rows if row.role != "image"]
    for site_id in uncapped:
        lift_caps(connection, site_id, traps_too=False)
