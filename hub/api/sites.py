"""Adding, changing and removing sites, and the reports that explain their crawls."""

from collections.abc import AsyncIterator

from pydantic import Field
from starlette.responses import Response, StreamingResponse

from hushfind import spreadsheet
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.hub import Hub
from hushfind.hub.monitoring import coverage
from hushfind.hub.monitoring import site_report as reports
from hushfind.hub.monitoring.why import explain
from hushfind.wire import Request, shaped
from hushfind.wire.coverage import FoundUrls
from hushfind.wire.site_options import NewSite, Preview, SiteOptions
from hushfind.wire.sites import Site, SiteReport, Sites, Why

MAX_URL_ID = 2**63 - 1
URLS_AT_ONCE = 1000

endpoints = Endpoints()


class WhyQuery(Request):
    """Names a page as people type it, or a folder's file by its path."""

    url: str = Field(min_length=1, max_length=4096)


class UrlsQuery(Request):
    """A page of a site's URLs."""

    reason: str | None = Field(default=None, min_length=1, max_length=32)
    """Only those with this reason, as the site's report gives it."""
    after: str = shaped(r"^[0-9]{1,19}$", "Give the `next` of the page before.", default="0")
    limit: int = Field(default=URLS_AT_ONCE, ge=1, le=URLS_AT_ONCE)


class CoverageQuery(Request):
    """Which sites."""

    site: int = Field(default=0, ge=0, lt=10**9)
    """One site's id. All by default."""


@endpoints.add("GET /sites", "admin")
async def list_sites(hub: Hub) -> Sites:
    """List the sites."""
    return Sites(sites=await hub.sites.all())


@endpoints.add("POST /sites", "admin")
async def add_site(hub: Hub, body: NewSite) -> Site:
    """Add a site and start crawling it."""
    site = await hub.sites.add(body)
    await hub.sites_changed()
    return site


@endpoints.add("POST /previews", "admin")
async def preview_new_site(hub: Hub, body: NewSite) -> Preview:
    """Say what adding a site would remove, without adding it."""
    return await hub.sites.preview_add(body)


@endpoints.add("POST /sites/{site_id}/preview", "admin")
async def preview_change(hub: Hub, site_id: int, body: SiteOptions) -> Preview:
    """Say what a change of a site's options would remove, without making it."""
    return await hub.sites.preview_change(site_id, body)


@endpoints.add("GET /sites/{site_id}", "admin")
async def get_site(hub: Hub, site_id: int) -> Site:
    """Read one site."""
    return await hub.sites.get(site_id)


@endpoints.add("PATCH /sites/{site_id}", "admin")
async def change_site(hub: Hub, site_id: int, body: SiteOptions) -> Site:
    """Change a site's options."""
    site = await hub.sites.change(site_id, body)
    await hub.sites_changed()
    return site


@endpoints.add("DELETE /sites/{site_id}", "admin")
async def remove_site(hub: Hub, site_id: int) -> None:
    """Delete a site with its documents and their versions."""
    await hub.sites.remove(site_id)
    await hub.sites_changed()
    await hub.change_detector.catch_up()
    await hub.indexer.compact()  # Its text is hidden already; this takes it off the disk.
    await hub.announcer.announce()


@endpoints.add("POST /sites/{site_id}/recrawl", "admin")
async def recrawl_site(hub: Hub, site_id: int) -> Site:
    """Make every URL of a site due now."""
    site = await hub.sites.recrawl(site_id)
    hub.leasing.wake()
    return site


@endpoints.add("GET /sites/{site_id}/report", "admin")
async def site_report(hub: Hub, site_id: int) -> SiteReport:
    """Give a site's health, what was read and what was not, and its broken links."""
    return await hub.database.read(reports.site_report, await hub.sites.get(site_id), hub.clock())


@endpoints.add("GET /sites/{site_id}/urls", "admin")
async def site_urls(hub: Hub, site_id: int, query: UrlsQuery) -> FoundUrls:
    """List all of a site's URLs or files, each with what became of it."""
    site, after = await hub.sites.require(site_id), min(int(query.after), MAX_URL_ID)
    return await hub.database.read(
        coverage.page, site, query.reason, after, query.limit, hub.clock()
    )


@endpoints.add("GET /coverage.csv", "admin")
async def coverage_table(hub: Hub, query: CoverageQuery) -> Response:
    """Download every URL or file that was found, with what became of it, for a spreadsheet."""
    ids = [query.site] if query.site else [site.id for site in await hub.sites.all()]
    sites = [await hub.sites.require(key) for key in ids]

    async def lines() -> AsyncIterator[str]:
        yield spreadsheet.header(coverage.CSV_HEADER)
        for site in sites:
            after: str | None = "0"
            while after is not None:
                page = await site_urls(hub, site.id, UrlsQuery(after=after))
                yield coverage.csv_lines(site.label, page.urls)
                after = page.next

    headers = {"content-disposition": 'attachment; filename="coverage.csv"'}
    return StreamingResponse(lines(), headers=headers, media_type="text/csv")


@endpoints.add("GET /why", "admin")
async def why(hub: Hub, query: WhyQuery) -> Why:
    """Say why a page is or is not in the index."""
    return await hub.database.read(explain, query.url)
