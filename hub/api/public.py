"""What anyone may ask. Nothing here takes a word, and nothing here is logged."""

import numpy as np

from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.node import Node
from hushfind.index.catalogue import KINDS
from hushfind.wire.documents import DocumentQuery
from hushfind.wire.reading import Excerpt, ReadRequest
from hushfind.wire.results import Collection, Outline, SearchResult
from hushfind.wire.search import SearchRequest

endpoints = Endpoints()


@endpoints.add("POST /search", "public")
async def search(hub: Node, body: SearchRequest) -> SearchResult:
    """Search by term hashes. The hub's operator can work out the words from them."""
    return await hub.searcher.search(body)


@endpoints.add("POST /outline", "public")
async def outline(hub: Node, body: DocumentQuery) -> Outline:
    """Give a document's table of contents. Asking tells the hub which document."""
    return await hub.searcher.outline(body.url)


@endpoints.add("POST /excerpt", "public")
async def excerpt(hub: Node, body: ReadRequest) -> Excerpt:
    """Give some passages of a document. Asking tells the hub which document, and where in it."""
    return await hub.searcher.excerpt(body)


@endpoints.add("GET /collection", "public")
async def collection(hub: Node) -> Collection:
    """Say what there is to search."""
    catalogue, crawling = hub.searcher.reader().catalogue, await hub.is_crawling()
    return Collection(
        documents=catalogue.text_count,
        sites=await hub.summaries.sites(catalogue),
        tabs={tab: int(np.count_nonzero(catalogue.of_kind(tab))) for tab in KINDS},
        crawling=crawling,
        history=not hub.settings.private_history,
    )
