"""All that a site's crawl has found, each URL with one outcome: counted, listed and as CSV.

The counts and the list come from the same queries, so they add up. They leave out what a site's
`Progress` does: fetched images, a sitemap that was only guessed at, and a folder itself.
"""

from collections import Counter, defaultdict
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Connection, Select, case, exists, func, select

from hushfind import spreadsheet
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import unfollowed_links
from hushfind.hub.crawl.sites.progress import NO_SITEMAP, detail
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import SiteRow, UnfollowedRow, UrlRow, unfollowed, urls
from hushfind.wire.coverage import Coverage, FoundUrl, FoundUrls, Outcome

CSV_HEADER = ("site", "url", "path", "outcome", "reason", "detail", "linked_from")

_HOLDER = urls.alias()


class _Url(UrlRow):
    outcome: Outcome
    linked_from: str | None


class _Link(UnfollowedRow):
    linked_from: str | None


def count(
    connection: Connection, site: SiteRow, now: float
) -> tuple[Coverage, dict[str, Counter[Outcome]]]:
    """Return the totals, and for each reason how many URLs with it have each outcome."""
    found = _urls(site, now).filter_by(site_id=site.id).subquery()
    groups = select(found.c.reason, found.c.outcome, func.count())
    reasons = defaultdict[str, Counter[Outcome]](Counter)
    for reason, outcome, number in connection.execute(groups.group_by("reason", "outcome")):
        reasons[reason or ""][outcome] += number
    links = _links(site).with_only_columns(unfollowed.c.reason, func.count())
    for reason, number in connection.execute(links.group_by(unfollowed.c.reason)):
        reasons[reason]["unfollowed"] += number
    totals = sum(reasons.values(), Counter[Outcome]())
    named = {reason: counts for reason, counts in reasons.items() if reason not in ("", NO_SITEMAP)}
    return Coverage.model_validate({"found": totals.total(), **totals}), named


def page(
    connection: Connection, site: SiteRow, reason: str | None, after: int, limit: int, now: float
) -> FoundUrls:
    """Return a page of all that was found, or of what has one reason."""
    own = _urls(site, now).where(urls.c.id > after).order_by(urls.c.id)
    links = _links(site).where(unfollowed.c.id > after).order_by(unfollowed.c.id)
    if reason:
        own = own.where(urls.c.site_id == site.id, urls.c.reason == reason)
        links = links.where(unfollowed.c.reason == reason)
    else:  # The sum keeps SQL from the site's index, which it would sort again for every page.
        own = own.where(urls.c.site_id + 0 == site.id)
    own = own.add_columns(_address(urls.c.link_from)).limit(limit + 1)
    links = links.add_columns(_address(unfollowed.c.page_id)).limit(limit + 1)
    found = {row.id: _found_url(site, row) for row in fetch_all(connection, own, _Url)}
    found |= {row.id: _found_link(row) for row in fetch_all(connection, links, _Link)}
    keys = sorted(found)
    following = str(keys[limit - 1]) if len(keys) > limit else None
    return FoundUrls(urls=[found[key] for key in keys[:limit]], next=following)


def csv_lines(label: str, found: list[FoundUrl]) -> str:
    """Return a line for each URL."""
    cell, address = spreadsheet.cell, spreadsheet.address
    return spreadsheet.lines(
        (
            cell(label),
            address(each.url),
            cell(each.path or ""),
            each.outcome,
            cell(each.reason),
            cell(each.detail),
            address(each.linked_from or ""),
        )
        for each in found
    )


def _urls(site: SiteRow, now: float) -> Select[*tuple[Any, ...]]:
    state, reason = urls.c.state, func.coalesce(urls.c.reason, "")
    is_due = urls.c.revisit_order <= now
    outcome = case(
        (is_due, "pending"),
        ((state == State.DONE) & (reason == ""), "read"),
        (state == State.DONE, "partial"),
        (state.in_([State.SKIPPED, State.CAPPED]), "skipped"),
        (state == State.FAILED, "failed"),
        else_="pending",
    )
    is_aside = (urls.c.role == "image") | ((state == State.SKIPPED) & (reason == NO_SITEMAP))
    if site.kind == "folder":
        is_aside |= (urls.c.depth == 0) & (state == State.DONE)
    rests = state.in_([State.DONE, State.SKIPPED, State.FAILED]) & ~is_due
    columns = urls.c["id", "url", "state", "reason", "detail"]
    return select(*columns, outcome.label("outcome")).where(~(is_aside & rests))


def _links(site: SiteRow) -> Select[*tuple[Any, ...]]:
    is_known = exists().where(urls.c.id == unfollowed.c.id)
    return select(unfollowed).where(unfollowed.c.site_id == site.id, ~is_known)


def _address(key: Any) -> Any:
    return select(_HOLDER.c.url).where(_HOLDER.c.id == key).scalar_subquery().label("linked_from")


def _found_url(site: SiteRow, row: _Url) -> FoundUrl:
    within = unquote(row.url.removeprefix(site.scope))
    return FoundUrl(
        url=row.url,
        path=str(PurePath(site.source, within)) if site.kind == "folder" else None,
        site=site.id,
        state=row.state,
        outcome=row.outcome,
        reason=row.reason or "",
        detail=detail(row),
        linked_from=row.linked_from,
    )


def _found_link(row: _Link) -> FoundUrl:
    return FoundUrl(
        url=row.url,
        site=row.site_id,
        state="unfollowed",
        outcome="unfollowed",
        reason=row.reason,
        detail=unfollowed_links.detail(row),
        linked_from=row.linked_from,
    )
