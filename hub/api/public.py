"""What anyone may ask. Nothing here takes a word, and nothing here is logged."""

from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.monitoring.status import describe_collection
from hushfind.hub.node import Node
from hushfind.wire.search import Collection, SearchRequest, SearchResult

endpoints = Endpoints()


@endpoints.add("POST /search", "public")
async def search(hub: Node, body: SearchRequest) -> SearchResult:
    """Search by term hashes. The hub's operator can work out the words from them."""
    return await hub.searcher.search(body)


@endpoints.add("GET /collection", "public")
async def collection(hub: Node) -> Collection:
    """Say what there is to search."""
    catalogue, history = hub.searcher.reader().catalogue, not hub.settings.private_history
    return await describe_collection(catalogue, hub.summaries, await hub.is_crawling(), history)
