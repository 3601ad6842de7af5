"""One site's failures by reason, and its broken links with the pages that hold them."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ownership import sites_on
from hushfind.hub.crawl.sites.progress import NO_SITEMAP, trouble
from hushfind.hub.links.outlinks import unpack
from hushfind.hub.storage.database import fetch_all
from hushfind.sql.tables import UrlRow, links, urls
from hushfind.urls import origin
from hushfind.wire.sites import BrokenLink, Reason, Site, SiteReport, Troubles

EXAMPLES = 5
MAX_BROKEN = 1000
MAX_PAGES = 100
BROKEN = ["http-400", "http-404", "http-410", "http-500", "soft-404"]
BROKEN += ["redirect-loop", "bad-redirect"]

_REPORTED = select(urls).where(
    (urls.c.role != "image") | (urls.c.state == State.CAPPED), urls.c.reason != NO_SITEMAP
)


def site_report(connection: Connection, site: Site) -> SiteReport:
    """Return the report."""
    counts = _REPORTED.filter_by(site_id=site.id).with_only_columns(urls.c.reason, func.count())
    reasons = [
        Reason(
            reason=reason,
            count=count,
            examples=with_reason(connection, site.id, reason, 0, EXAMPLES).urls,
        )
        for reason, count in connection.execute(counts.group_by(urls.c.reason)).all()
    ]
    reasons.sort(key=lambda each: -each.count)
    return SiteReport(site=site, reasons=reasons, broken_links=_broken_links(connection, site))


def with_reason(
    connection: Connection, site_id: int, reason: str, after: int, limit: int
) -> Troubles:
    """Return a page of the URLs that a site's report counts under one reason."""
    query = _REPORTED.filter_by(site_id=site_id, reason=reason).where(urls.c.id > after)
    rows = fetch_all(connection, query.order_by(urls.c.id).limit(limit + 1), UrlRow)
    following = str(rows[limit - 1].id) if len(rows) > limit else None
    return Troubles(urls=list(map(trouble, rows[:limit])), next=following)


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
