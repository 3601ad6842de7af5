"""One site's coverage by reason, and its broken links with the pages that hold them."""

from collections import defaultdict

from sqlalchemy import Connection, select

from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ownership import sites_on
from hushfind.hub.links.outlinks import unpack
from hushfind.hub.monitoring import coverage
from hushfind.hub.storage.database import fetch_all, one
from hushfind.sql.tables import UrlRow, links, sites, urls
from hushfind.urls import origin
from hushfind.wire.sites import BrokenLink, Reason, Site, SiteReport

EXAMPLES = 5
MAX_BROKEN = 1000
MAX_PAGES = 100
BROKEN = ["http-400", "http-404", "http-410", "http-500", "soft-404"]
BROKEN += ["redirect-loop", "bad-redirect"]


def site_report(connection: Connection, site: Site, now: float) -> SiteReport:
    """Return the report."""
    row = one(connection, sites, site.id)
    totals, by_reason = coverage.count(connection, row, now)
    reasons = [
        Reason(
            reason=reason,
            count=outcomes.total(),
            outcomes=dict(outcomes.most_common()),
            examples=coverage.page(connection, row, reason, 0, EXAMPLES, now).urls,
        )
        for reason, outcomes in by_reason.items()
    ]
    reasons.sort(key=lambda each: (-each.count, each.reason))
    broken = _broken_links(connection, site)
    return SiteReport(site=site, coverage=totals, reasons=reasons, broken_links=broken)


def _broken_links(connection: Connection, site: Site) -> list[BrokenLink]:
    failed = select(urls).filter_by(site_id=site.id, state=State.FAILED, role="page")
    query = failed.where(urls.c.reason.in_(BROKEN)).limit(MAX_BROKEN)
    if not (broken := fetch_all(connection, query, UrlRow)):
        return []
    ends = _with_redirects(connection, broken)
    holders: defaultdict[int, list[str]] = defaultdict(list)
    on_host = {site.id, *(each.id for each in sites_on(connection, origin(site.scope)))}
    pages = select(urls.c.url, links.c.targets).where(
        links.c.site_id.in_(on_host), urls.c.id == links.c.id
    )
    for page in connection.execute(pages.where(urls.c.state != State.FAILED)):
        for target in ends.keys() & unpack(page.targets):
            if len(holders[target]) < MAX_PAGES:
                holders[target].append(page.url)
    found = [
        BrokenLink(
            url=url,
            leads_to=None if key == end.id else end.url,
            reason=end.reason or "",
            pages=sorted(holders[key]),
        )
        for key, (url, end) in ends.items()
        if key in holders
    ]
    return sorted(found, key=lambda each: each.url)[:MAX_BROKEN]


def _with_redirects(connection: Connection, broken: list[UrlRow]) -> dict[int, tuple[str, UrlRow]]:
    """Return, by id, each URL that is broken or redirects to one that is, with that one."""
    ends = {row.id: (row.url, row) for row in broken}
    redirects = select(*urls.c["id", "url", "alias_of"]).filter_by(reason="redirect")
    reached = list(ends)
    while reached:
        rows = connection.execute(redirects.where(urls.c.alias_of.in_(reached)))
        earlier = {row.id: (row.url, ends[row.alias_of][1]) for row in rows if row.id not in ends}
        ends, reached = ends | earlier, list(earlier)
    return ends
