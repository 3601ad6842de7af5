"""When a URL is fetched again: sooner after it has changed, later after it has not."""

from typing import Any

from hushfind.sql.tables import SiteRow, UrlRow
from hushfind.wire.work import Report

HOUR = 3600
FIRST_INTERVAL_SECONDS = 72 * HOUR
DAILY_SECONDS = 18 * HOUR  # Short of a day, so that what it links to is fetched within one too.
WATCHED_SECONDS = 21 * 24 * HOUR  # After a page has gained a link.
GROWTH, SHRINKAGE = 2, 3


def next_visit(
    site: SiteRow, url: UrlRow, changed: bool, daily: bool, now: float
) -> dict[str, Any]:
    """Return the columns that plan a URL's next fetch, after one that went well."""
    before = url.interval_seconds
    interval = (before / SHRINKAGE if changed else before * GROWTH) or FIRST_INTERVAL_SECONDS
    if daily or url.url == site.start or (url.gained_at and now - url.gained_at < WATCHED_SECONDS):
        interval = min(interval, DAILY_SECONDS)
    # Pages that were found together must not come due together for ever.
    spread = interval * (0.8 + 0.2 * (url.id % 1000) / 1000)
    shortest, longest = site.min_recrawl_hours * HOUR, site.max_recrawl_hours * HOUR
    return {
        "interval_seconds": max(shortest, min(interval, longest)),
        "revisit_at": now + max(shortest, min(spread, longest * spread / interval)),
        "fetched_at": now,
        "attempts": 0,
        "baseline": False,
        "lastmod_changes": 0 if changed else url.lastmod_changes,
    }


def validators(report: Report) -> dict[str, Any]:
    """Return the columns that make the next request conditional."""
    headers = {} if report.rendered else report.headers
    return {
        "etag": headers.get("etag"),
        "last_modified": headers.get("last-modified"),
        "redirects": 0,
    }
