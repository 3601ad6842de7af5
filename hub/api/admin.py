"""What the operator and their programs may do."""

import asyncio

from pydantic import Field

from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.crawl import reports
from hushfind.hub.crawl.explanation import explain
from hushfind.hub.hub import Hub
from hushfind.wire import Request
from hushfind.wire.documents import (
    DocumentList,
    DocumentQuery,
    Push,
    PushResult,
    StoredDocument,
)
from hushfind.wire.sites import Activity, NewSite, Site, SiteOptions, SiteReport, Sites, Status, Why

MAX_PUSH_BYTES = 256_000_000
LEAST_PUSHED_A_SECOND = 200  # Waiting for the index never slows an import below this.

endpoints = Endpoints()


class WhyQuery(Request):
    """Names a page as people type it, or a folder's file by its path."""

    url: str = Field(min_length=1, max_length=4096)


class ListQuery(Request):
    """A page of documents."""

    site: int = Field(default=0, ge=0, le=10**9)
    """Only those of this site; 0 is all."""
    after: int = Field(default=0, ge=0, le=10**15)
    limit: int = Field(default=100, ge=1, le=1000)


@endpoints.add("GET /status", "admin")
async def status(hub: Hub) -> Status:
    """Say what the hub holds and is doing."""
    return await hub.status()


@endpoints.add("GET /activity", "admin")
async def activity(hub: Hub) -> Activity:
    """Say whether any URL is due or leased. Cheap enough to ask often."""
    return Activity(crawling=await hub.leasing.is_busy())


@endpoints.add("POST /index/flush", "admin")
async def flush(hub: Hub) -> None:
    """Answer once all that is stored can be found, in both modes, and its changes are logged."""
    is_import = await hub.pushes.end_imports()
    await hub.links.catch_up()
    await hub.meaning.catch_up()
    await asyncio.gather(hub.publisher.flush(), *[hub.historian.pack()] if is_import else [])
    await hub.historian.catch_up()
    await hub.herald.announce()


@endpoints.add("POST /index/rebuild", "admin")
async def reindex(hub: Hub) -> None:
    """Start building the index again from the documents. Searches go on meanwhile."""
    await hub.indexer.rebuild()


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
    await hub.historian.catch_up()
    await hub.indexer.rebuild()  # Its text is hidden already; this takes it off the disk.
    await hub.herald.announce()


@endpoints.add("POST /sites/{site_id}/recrawl", "admin")
async def recrawl_site(hub: Hub, site_id: int) -> Site:
    """Make every URL of a site due now."""
    site = await hub.sites.recrawl(site_id)
    hub.leasing.wake()
    return site


@endpoints.add("GET /sites/{site_id}/report", "admin")
async def site_report(hub: Hub, site_id: int) -> SiteReport:
    """Give a site's health, its failures by reason, and its broken links."""
    return await hub.database.read(reports.site_report, await hub.sites.get(site_id))


@endpoints.add("GET /why", "admin")
async def why(hub: Hub, query: WhyQuery) -> Why:
    """Say why a page is or is not in the index."""
    return await hub.database.read(explain, query.url)


@endpoints.add("GET /documents", "admin")
async def list_documents(hub: Hub, query: ListQuery) -> DocumentList:
    """List documents."""
    return await hub.library.page(query.site or None, query.after, query.limit)


@endpoints.add("POST /documents", "admin", MAX_PUSH_BYTES)
async def push_documents(hub: Hub, body: Push) -> PushResult:
    """Store documents. They are on disk when this answers."""
    result = await hub.pushes.store(body.documents)
    hub.indexer.wake()
    await hub.indexer.pace(len(body.documents) / LEAST_PUSHED_A_SECOND)
    return result


@endpoints.add("GET /document", "admin")
async def read_document(hub: Hub, query: DocumentQuery) -> StoredDocument:
    """Read a document."""
    return await hub.library.read(query.url)


@endpoints.add("DELETE /document", "admin")
async def delete_document(hub: Hub, query: DocumentQuery) -> None:
    """Take a document out of search. A crawled one returns when its page is next fetched."""
    await hub.library.delete(query.url)
    hub.indexer.wake()
