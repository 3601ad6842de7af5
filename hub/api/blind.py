"""What a blind client asks. Every answer but that to a read is the same for everyone."""

from contextlib import closing

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from hushfind.blind.pir import read_bytes
from hushfind.blind.rounds import round_sizes
from hushfind.errors import InputError
from hushfind.hub.api.bodies import received
from hushfind.hub.api.endpoints import Endpoints
from hushfind.hub.api.fair_queue import FairQueue
from hushfind.hub.api.files import BINARY
from hushfind.hub.api.spools import UPLOADS
from hushfind.hub.node import Node
from hushfind.hub.snapshot.rounds import THREADS
from hushfind.wire.snapshot import FORMAT, MAX_PAGES, READS_PER_ROUND, Manifest, ManifestQuery

endpoints = Endpoints()
_rounds = FairQueue(THREADS)


@endpoints.add("GET /snapshot", "public", queued=False)
async def snapshot(hub: Node, query: ManifestQuery) -> Manifest:
    """Return the manifest of the current snapshot."""
    if query.format != FORMAT:
        remedy = "Upgrade this client" if query.format < FORMAT else "Ask the operator to upgrade"
        raise InputError(
            f"This client reads snapshot format {query.format}, and the site has format {FORMAT}. "
            f"{remedy}."
        )
    return await hub.snapshots.manifest()


@endpoints.add("GET /snapshot/files/{name}", "public")
async def snapshot_file(hub: Node, name: str) -> Response:
    """Download a file that a manifest names."""
    # Clients keep these themselves. A shared cache would go on serving a removed site.
    return FileResponse(hub.snapshots.file(name), media_type=BINARY)


@endpoints.add(
    "POST /snapshot/tables/{name}/reads",
    "public",
    READS_PER_ROUND * read_bytes([MAX_PAGES, MAX_PAGES]),
    queued=False,
    requestBody={
        "required": True,
        "content": {BINARY: {"schema": {"type": "string", "format": "binary"}}},
    },
)
async def read_blindly(hub: Node, name: str, request: Request) -> Response:
    """Answer a round of twelve blind reads, each a query for each table and then a key.

    `name` is the names of a snapshot's tables of one kind, joined by a hyphen.
    """
    tables = hub.snapshots.tables(name)
    size, _ = round_sizes(tables)
    if request.headers.get("content-length") != str(size):
        raise InputError(f"A round of this table has exactly {size:,} bytes. State that length.")
    with closing(await received(request, UPLOADS)) as queries:
        async with _rounds.turn():
            answers = await hub.rounds.answer(tables, hub.snapshots.folder, queries.read())
    return Response(answers, media_type=BINARY)
