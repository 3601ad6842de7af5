"""Running the hub: workers, progress, health, checks, backups and purges."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.hub import Hub
from hushfind.hub.monitoring.metrics import exposition
from hushfind.hub.node import Node
from hushfind.wire.operating import (
    Check,
    Health,
    Holdings,
    IssuedWorker,
    NewWorker,
    Overview,
    Purged,
    PurgeQuery,
    Workers,
)

endpoints = Endpoints()


@endpoints.add("GET /health", "anyone")
async def health(hub: Node) -> Health:
    """Answer 200 while the hub works, and 503 while it does not. The status says why."""
    return await hub.health()


@endpoints.add("GET /metrics", "admin")
async def metrics(hub: Hub) -> Response:
    """Give the hub's state to Prometheus."""
    text = exposition(await hub.status(), await hub.monitor.overview())
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@endpoints.add("GET /overview", "admin")
async def overview(hub: Hub) -> Overview:
    """Say how the crawl is getting on, and whether more workers would help."""
    return await hub.monitor.overview()


@endpoints.add("GET /sites/{site_id}/holdings", "admin")
async def holdings(hub: Hub, site_id: int) -> Holdings:
    """Say what is stored for a site, all of which goes if it is removed."""
    return await hub.monitor.holdings(site_id)


@endpoints.add("GET /workers", "admin")
async def list_workers(hub: Hub) -> Workers:
    """List the workers."""
    return Workers(workers=await hub.workers.all())


@endpoints.add("POST /workers", "admin")
async def add_worker(hub: Hub, body: NewWorker, request: Request) -> IssuedWorker:
    """Issue a token for a worker."""
    return await hub.workers.issue(body.name, body.address or str(request.base_url))


@endpoints.add("DELETE /workers/{worker_id}", "admin")
async def revoke_worker(hub: Hub, worker_id: int) -> None:
    """Revoke a worker's token. Its leases go back to the queue."""
    await hub.workers.revoke(worker_id)


@endpoints.add("POST /check", "admin")
async def check(hub: Hub) -> Check:
    """Compare tables, files and index, and repair what can be rebuilt. It reads everything."""
    return await hub.checker.check()


@endpoints.add("GET /backup", "admin")
async def download_backup(hub: Hub) -> Response:
    """Download a backup, as a tar file."""
    chunks = await hub.backup()
    return _Download(await anext(chunks), chunks)


@endpoints.add("POST /purged", "admin")
async def purge(hub: Hub, body: PurgeQuery) -> Purged:
    """Erase a document with its history, and keep its URL out. This rebuilds the index."""
    return await hub.purger.purge(body.url)


@endpoints.add("DELETE /purged", "admin")
async def unpurge(hub: Hub, query: PurgeQuery) -> None:
    """Let a purged URL be fetched or imported again."""
    await hub.purger.let_back_in(query.url)


class _Download(StreamingResponse):
    """The first piece is made beforehand, so that a failure to dump can still be explained."""

    def __init__(self, first: bytes, rest: AsyncGenerator[bytes]) -> None:
        async def pieces() -> AsyncGenerator[bytes]:
            yield first
            async for piece in rest:
                yield piece

        super().__init__(pieces(), media_type="application/x-tar")
        self._rest = rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._rest):  # Also if the client leaves, as this holds a lock.
            await super().__call__(scope, receive, send)
