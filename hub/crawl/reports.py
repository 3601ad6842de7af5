"""One site's failures by reason, and its broken links with the pages that hold them."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.outlinks import unpack
from hushfind.hub.crawl.progress import trouble
from hushfind.sql.tables import links, urls
from hushfind.wire.sites import BrokenLink, Reason, Site, SiteReport

EXAMPLES = 5
MAX_BROKEN = 1000
MAX_PAGES = 100
BROKEN = (
    "http-404",
    "http-410",
    "soft-404",
    "redirect-loop",
    "bad-redirect",
    "http-400",
    "http-500",
)


def site_report(connection: Connection, site: Site) -> SiteReport:
    """Return the report."""
    own = select(urls).filter_by(site_id=site.id).where(urls.c.role != "image")
    counts = own.with_only_columns(urls.c.reason, func.count()).where(urls.c.reason.is_not(None))
    reasons = [
        Reason(
            reason=reason,
            count=count,
            examples=list(
                map(trouble, connection.execute(own.filter_by(reason=reason).limit(EXAMPLES)))
            ),
        )
        for reason, count in connection.execute(counts.group_by(urls.c.reason)).all()
    ]
    reasons.sort(key=lambda each: -each.count)
    return SiteReport(site=site, reasons=reasons, broken_links=_broken_links(connection, site.id))


def _broken_links(connection: Connection, site_id: int) -> list[BrokenLink]:
    failed = select(urls).filter_by(site_id=site_id, state=State.FAILED, role="page")
    broken = connection.execute(failed.where(urls.c.reason.in_(BROKEN)).limit(MAX_BROKEN)).all()
    if not broken:
        return []
    # A link to a redirect that ends nowhere is broken too.
    ends = {row.id: row.id for row in broken}
    leading = select(urls.c.id, urls.c.alias_of).where(
        urls.c.alias_of.in_(ends), urls.c.reason == "redirect"
    )
    ends |= {row.id: row.alias_of for row in connection.execute(leading)}
    holders: defaultdict[int, list[str]] = defaultdict(list)
    pages = select(urls.c.url, links.c.targets).where(
        links.c.site_id == site_id, urls.c.id == links.c.id
    )
    for page in connection.execute(pages.where(urls.c.state != State.FAILED)):
        for target in ends.keys() & unpack(page.targets):
            if len(holders[ends[target]]) < MAX_PAGES:
                holders[ends[target]].append(page.url)
    found = [
        BrokenLink(url=r.url, reason=r.reason, pages=sorted(holders[r.id]))
        for r in broken
        if r.id in holders
    ]
    return sorted(found, key=lambda each: each.url)
