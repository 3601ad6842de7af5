"""What anyone may ask. Nothing here takes a word, and nothing here is logged."""

from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.hub import Hub
from hushfind.wire.search import Collection, SearchRequest, SearchResult

endpoints = Endpoints()


@endpoints.add("POST /search", "public")
async def search(hub: Hub, body: SearchRequest) -> SearchResult:
    """Search by term hashes. The hub's operator can work out the words from them."""
    return await hub.search(body)


@endpoints.add("GET /collection", "public")
async def collection(hub: Hub) -> Collection:
    """Say what there is to search."""
    return await hub.collection()
