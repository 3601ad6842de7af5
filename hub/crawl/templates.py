"""Keeps, for each template of a site's pages, whether its scripts add anything.

Workers report what their samples show, and leases carry the verdicts. One page that gains settles
a template; it takes `SAMPLES` that gain nothing. A verdict lapses, and is then found again.

A page that was read without a browser changes over in two fetches. The first is plain, and is
compared as ever. The second is rendered, and what it adds was there all along, so it is no news.

These functions work inside the caller's transaction.
"""

from typing import NamedTuple

from sqlalchemy import Connection

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.storage.database import change
from hushfind.sql.tables import SiteRow, UrlRow, sites, urls
from hushfind.wire.work import SAMPLES, Failure, Lease, Report

DAY_SECONDS = 86_400
PLAIN_SECONDS = 7 * DAY_SECONDS
RENDERED_SECONDS = 90 * DAY_SECONDS  # From its last gain. Pages may be a month between visits.
LISTING_RETRIES = 3
MAX_TEMPLATES = 200  # Of a site. The one that was looked at longest ago is forgotten.


class _Verdict(NamedTuple):
    needs_browser: bool
    samples: int
    found_at: float


def inform(lease: Lease, site: SiteRow, url: UrlRow, has_browser: bool, now: float) -> None:
    """Put the verdicts in a page's lease. One that may go to the browser must be sent whole."""
    if site.render != "auto":
        return
    verdicts = _current(site, now)
    lease.templates = {
        name: verdict.needs_browser
        for name, verdict in verdicts.items()
        if verdict.needs_browser or verdict.samples >= SAMPLES
    }
    lease.was_rendered, lease.plain_template = url.rendered, None if url.rendered else url.template
    known = verdicts.get(url.template or "")
    if url.template and (known.needs_browser if known else has_browser):
        lease.etag = lease.last_modified = None


def is_worth_a_retry(url: UrlRow, note: Failure) -> bool:
    """A listing that a passing fault has cut short would seem to have lost its other rows."""
    return note.retry and url.rendered and url.attempts < LISTING_RETRIES


def take(connection: Connection, site: SiteRow, url: UrlRow, report: Report, now: float) -> None:
    """Learn from the report of a page, once that has been dealt with."""
    if (report.template, report.rendered) != (url.template, url.rendered):
        change(connection, urls, url.id, template=report.template, rendered=report.rendered)
    if not (name := report.template):
        return
    verdicts = _current(site, now)
    before = verdicts.get(name)
    if (after := _weigh(before, report.scripts_add, now)) and after != before:
        latest = sorted((verdicts | {name: after}).items(), key=lambda each: each[1].found_at)
        kept = {key: list(verdict) for key, verdict in latest[-MAX_TEMPLATES:]}
        change(connection, sites, site.id, templates=kept)
    if not (after and after.needs_browser):
        return
    if not (before and before.needs_browser):
        alike = (urls.c.site_id == site.id) & (urls.c.template == name)
        url_queue.make_due(connection, alike, ~urls.c.rendered)
    if not (report.rendered or url.rendered):
        url_queue.make_due(connection, urls.c.id == url.id, rendered=True, **url_queue.AFRESH)


def _current(site: SiteRow, now: float) -> dict[str, _Verdict]:
    verdicts = {name: _Verdict(*each) for name, each in site.templates.items()}
    return {
        name: each
        for name, each in verdicts.items()
        if abs(now - each.found_at) < (RENDERED_SECONDS if each.needs_browser else PLAIN_SECONDS)
    }


def _weigh(before: _Verdict | None, scripts_add: bool | None, now: float) -> _Verdict | None:
    if before and before.needs_browser:
        is_renewed = scripts_add and now - before.found_at > DAY_SECONDS
        return before._replace(found_at=now) if is_renewed else before
    if scripts_add is None:
        return before
    return _Verdict(scripts_add, before.samples + 1 if before else 1, now)
