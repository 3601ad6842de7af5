"""What the operator and their programs may do. The routes for sites are in `sites`."""

from pydantic import Field

from hushfind.hub.api import captures, sites
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.hub import Hub
from hushfind.wire import Request
from hushfind.wire.documents import DocumentList, DocumentQuery, Push, PushResult, StoredDocument
from hushfind.wire.sites import Activity, Status

MAX_PUSH_BYTES = 256_000_000
MIN_PUSHED_PER_SECOND = 200  # Waiting for the index never slows an import below this.

endpoints = Endpoints([*sites.endpoints, *captures.endpoints])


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
    await hub.pipeline.flush()


@endpoints.add("POST /index/rebuild", "admin")
async def reindex(hub: Hub) -> None:
    """Start building the index again from the documents. Searches go on meanwhile."""
    await hub.indexer.rebuild()


@endpoints.add("GET /documents", "admin")
async def list_documents(hub: Hub, query: ListQuery) -> DocumentList:
    """List documents."""
    if query.site:
        await hub.sites.require(query.site)
    return await hub.doc_store.page(query.site or None, query.after, query.limit)


@endpoints.add("POST /documents", "admin", MAX_PUSH_BYTES)
async def push_documents(hub: Hub, body: Push) -> PushResult:
    """Store documents. They are on disk when this answers."""
    result = await hub.importer.store(body.documents)
    hub.indexer.wake()
    await hub.indexer.pace(len(body.documents) / MIN_PUSHED_PER_SECOND)
    return result


@endpoints.add("GET /document", "admin")
async def read_document(hub: Hub, query: DocumentQuery) -> StoredDocument:
    """Read a document."""
    return await hub.doc_store.read(query.url)


@endpoints.add("DELETE /document", "admin")
async def delete_document(hub: Hub, query: DocumentQuery) -> None:
    """Take a document out of search. A crawled one returns when its page is next fetched."""
    await hub.sites.delete_document(query.url)
    hub.indexer.wake()
